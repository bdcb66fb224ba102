"""The short code that identifies a pack on its sheets, keys, gradebook and file names."""

import hashlib
from collections.abc import Iterable
from fractions import Fraction

from handcalc.inputs.model import PackEntry, Problem
from handcalc.inputs.option_values import list_options_of_kind, parse_alpha, parse_confidence
from handcalc.options.common import DEFAULT_TOPIC, ProblemOptions
from handcalc.options.declaration import apply_defaults

# Without digits or vowels, a code is never a sheet number, a spreadsheet number or a word.
CODE_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 4


def hash_problem(entry: PackEntry) -> str:
    """Return a digest of the topic, numbers and hypotheses of `entry`, but not of its style or method."""
    problem, data = entry.problem, entry.problem.data
    variables = data.variables if data else ()
    fields = [
        *(
            " ".join(str(Fraction(numerator, variable.denominator)) for numerator in variable.numerators)
            for variable in variables
        ),
        *sorted(f"{name}={given.value}" for name, given in problem.givens.items()),
        *(
            equation.text
            for option in list_options_of_kind("equations")
            for equation in problem.parsed_options[option.name]
        ),
        *_list_question_settings(problem),
        *sorted(f"{name}={text}" for name, text in entry.work.items()),
    ]
    return hashlib.sha256("\n".join(fields).encode()).hexdigest()


def _list_question_settings(problem: Problem) -> list[str]:
    """Return `name=value` for each setting that changes the answers and differs from its default."""
    defaults = apply_defaults(ProblemOptions, {})
    settings: dict[str, tuple[object, object]] = {
        "topic": (problem.topic.name, DEFAULT_TOPIC),
        "tail": (problem.options["tail"], defaults["tail"]),
        "alpha": (problem.alpha, parse_alpha(defaults["alpha"])),
        "confidence": (problem.confidence, parse_confidence(defaults["confidence"])),
    }
    for option in list_options_of_kind("number"):
        default = Fraction(defaults[option.name]) if option.name in defaults else None
        settings[option.name] = (problem.parsed_options[option.name], default)
    return [f"{name}={value}" for name, (value, default) in settings.items() if value != default]


def compute_pack_code(entries: Iterable[PackEntry]) -> str:
    """Return a code that depends on the problems, their order and their students, but not on the seed."""
    return encode_pack_code("\n".join(f"{hash_problem(entry)} {entry.student}" for entry in entries))


def encode_pack_code(text: str) -> str:
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return "".join(CODE_ALPHABET[byte % len(CODE_ALPHABET)] for byte in digest[:CODE_LENGTH])
