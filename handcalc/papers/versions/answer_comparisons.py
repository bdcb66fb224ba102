"""The order of the numbers in a model answer, on which its words may depend: "{z} is above 1.96"."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

from handcalc.engine.layout_nodes import Number
from handcalc.errors import InputError
from handcalc.papers.model import SolvedQuestion
from handcalc.papers.placeholders import resolve_placeholder
from handcalc.papers.user_text import list_placeholders
from handcalc.papers.versions.text_numbers import list_digit_numbers


def list_answer_comparisons(question: SolvedQuestion) -> list[int]:
    """Compare each placeholder, as printed, with the other placeholders and plain numbers of its answer."""
    contexts, comparisons = [question.context] if question.context else [], list[int]()
    for part in question.parts:
        if part.working:
            contexts.insert(0, part.working.context)
        text, values = part.spec.keys.get("answer", ""), []
        for placeholder in dict.fromkeys(list_placeholders(text)):
            with suppress(InputError):  # an option of a part without working
                if isinstance(node := resolve_placeholder(placeholder, contexts), Number):
                    values.append(Fraction(node.value))
        sizes = sorted(list_digit_numbers(text))
        pairs = [*combinations(values, 2), *product(map(abs, values), sizes)]
        comparisons += ((first > second) - (first < second) for first, second in pairs)
    return comparisons
