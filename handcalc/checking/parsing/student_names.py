"""Matches the name that a student typed to the names of a pack."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

_ACCENT = re.compile("[\u0300-\u036f]")  # the vowel signs of Indic scripts are outside this block
_STROKED_LETTERS = str.maketrans({"đ": "d\u0335", "ł": "l\u0335", "ø": "o\u0335", "ı": "i\u0335"})


class MatchQuality(IntEnum):
    NONE = 0
    PARTIAL = 1  # a first name alone, an extra middle name, or an email address
    LOOSE = 2  # the same words in another order, or with accents left out
    EXACT = 3  # the same words in the same order, in any case


@dataclass(frozen=True)
class NameMatch:
    """`sheets` has several items if the name fits several students equally well."""

    quality: MatchQuality = MatchQuality.NONE
    sheets: tuple[int, ...] = ()


@lru_cache(maxsize=16_384)
def split_name(name: str) -> tuple[str, ...]:
    """Return the case-folded words of `name`, with their combining marks. `Li, Wei` is ("wei", "li")."""
    text = re.sub("['’\u200c\u200d]", "", unicodedata.normalize("NFKD", name.casefold()))
    if text.count(",") == 1:
        text = " ".join(reversed(text.split(",")))
    characters = (character if unicodedata.category(character)[0] in "LMN" else " " for character in text)
    return tuple("".join(characters).translate(_STROKED_LETTERS).split())


def get_loose_key(name: str) -> tuple[str, ...]:
    """Return the words of `name` without accents, sorted."""
    return tuple(sorted(_ACCENT.sub("", word) for word in split_name(name)))


def have_compatible_accents(first_name: str, second_name: str) -> bool:
    """Return whether one name only omits accents of the other: Hung fits Hùng, but Hưng does not."""
    first, second = (
        Counter(_ACCENT.findall("".join(split_name(name)))) for name in (first_name, second_name)
    )
    return first <= second or second <= first


class RosterIndex:
    def __init__(self, students: Iterable[str]) -> None:
        """`students` has one name for each sheet, which is empty for a spare sheet."""
        self.students = {sheet: name for sheet, name in enumerate(students, 1) if name}
        self._sheets_by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._sheets_by_words: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        for sheet, name in self.students.items():
            self._sheets_by_words[split_name(name)].append(sheet)
            for word in get_loose_key(name):
                self._sheets_by_word[word].add(sheet)

    def match_name(self, name: str) -> NameMatch:
        words, key = split_name(name), get_loose_key(name)
        if words and words in self._sheets_by_words:
            return NameMatch(MatchQuality.EXACT, tuple(self._sheets_by_words[words]))
        overlapping = {sheet for word in key for sheet in self._sheets_by_word.get(word, ())}
        keys = {sheet: get_loose_key(self.students[sheet]) for sheet in sorted(overlapping)}
        loose = self._filter_accents(name, (sheet for sheet in keys if keys[sheet] == key))
        if loose:
            unaccented = _ACCENT.sub("", " ".join(words))
            same_order = tuple(
                sheet
                for sheet in loose
                if _ACCENT.sub("", " ".join(split_name(self.students[sheet]))) == unaccented
            )
            return NameMatch(MatchQuality.LOOSE, same_order or loose)
        partial = self._filter_accents(
            name, (sheet for sheet in keys if set(key) < set(keys[sheet]) or set(keys[sheet]) < set(key))
        )
        return NameMatch(MatchQuality.PARTIAL, partial) if partial else NameMatch()

    def match_email(self, email: str) -> NameMatch:
        """Match the local part of `email`. Siblings can share an address, so the match is only partial."""
        match = self.match_name(email)
        if match.quality < MatchQuality.EXACT:
            match = self.match_name(email.partition("@")[0])
        return (
            NameMatch(MatchQuality.PARTIAL, match.sheets)
            if match.quality >= MatchQuality.LOOSE
            else NameMatch()
        )

    def _filter_accents(self, name: str, sheets: Iterable[int]) -> tuple[int, ...]:
        return tuple(sheet for sheet in sheets if have_compatible_accents(name, self.students[sheet]))
