"""Whole numbers below 100 as English words: `twelve`, `twenty-five`."""

import re
from fractions import Fraction

_SMALL_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS_WORDS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUE_BY_WORD = {word: value for value, word in enumerate(_SMALL_WORDS)} | {
    word: 10 * tens for tens, word in enumerate(_TENS_WORDS, 2)
}
_COMPOUND_PATTERN = f"(?:{'|'.join(_TENS_WORDS)})[- ](?:{'|'.join(_SMALL_WORDS[1:10])})"
NUMBER_WORD_PATTERN = rf"\b(?:{_COMPOUND_PATTERN}|{'|'.join(_VALUE_BY_WORD)})\b"


def parse_number_word(text: str) -> Fraction:
    """`text` matches NUMBER_WORD_PATTERN, in any case."""
    return Fraction(sum(_VALUE_BY_WORD[word] for word in re.split("[- ]", text.lower())))
