"""A given line in logarithms, such as ln(wage) = 0.584 + 0.083 educ, as a transformed model."""

from dataclasses import replace

from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Problem
from handcalc.options.common import ModelType
from handcalc.topics.regression.input_equations import GivenLines
from handcalc.topics.regression.variant import RegressionVariant

BASE_BY_FUNCTION = {"ln": "e", "log10": "10"}


def apply_logarithms(problem: Problem, variant: RegressionVariant, lines: GivenLines) -> RegressionVariant:
    """Return `variant` with the model and the base that the logarithms of `lines` imply."""
    equation = next((equation for equation in lines.equations if equation.logarithms), None)
    if equation is None:
        return variant
    text = quote_text(equation.text)
    if problem.data is not None or len(lines.equations) > 1 or problem.parsed_options["code"]:
        raise InputError(
            f"--line {text} has a logarithm, so it cannot be combined with data, --code or a second line. "
            "To fit such a line to data, use --model.",
            "line",
        )
    if equation.subject is None:
        raise InputError(f"--line {text} needs the response alone on one side, as in ln(y) = 1 + 3x.", "line")
    bases = {BASE_BY_FUNCTION[name] for name in equation.logarithms.values() if name in BASE_BY_FUNCTION}
    if "log_base" in problem.explicit_options:
        bases.add(variant.log_base)
    if not bases:
        raise InputError(
            f"In --line {text}, log could be to base e (as in economics) or to base 10. "
            "Write ln or log10, or set --log-base.",
            "line",
        )
    if len(bases) > 1:
        raise InputError(f"--line {text} and --log-base must use one base, but use both e and 10.", "line")
    variables = zip((*variant.predictor_names, "y"), lines.letters, strict=True)
    logged_variables = tuple(variable for variable, letter in variables if letter in equation.logarithms)
    model_type: ModelType = "logarithmic"
    if "y" in logged_variables:
        model_type = "power" if len(logged_variables) > 1 else "exponential"
    return replace(variant, model_type=model_type, log_base=bases.pop(), logged_variables=logged_variables)
