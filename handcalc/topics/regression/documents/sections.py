"""Groups the steps of a solution into numbered sections."""

from collections.abc import Collection
from itertools import pairwise

from handcalc.core.name_resolution import split_index
from handcalc.documents.records import Section
from handcalc.engine.steps import Step
from handcalc.topics.regression.name_resolution import INTERVAL_PART_NAME
from handcalc.topics.regression.rules.levels import split_level
from handcalc.topics.regression.rules.sums import RAW_SUM_METHODS, has_product_table
from handcalc.topics.regression.solver import RegressionResult
from handcalc.topics.regression.variant import RegressionVariant

# The correlation method gives each mean and each standard deviation its own section.
CORRELATION_METHOD_SECTIONS = {
    **dict.fromkeys(("n", "fx", "flog_x", "sum_x", "mean_x"), "mean-x"),
    **dict.fromkeys(("fy", "flog_y", "sum_y", "mean_y"), "mean-y"),
    **dict.fromkeys(("dx", "dy", "dxdy", "dx2", "dy2", "sxx", "syy", "sxy", "r"), "r-from-table"),
    **dict.fromkeys(("fdxdy", "fdx2", "fdy2"), "r-from-table"),
    "sd_x": "sd-x",
    "sd_y": "sd-y",
}
NORMAL_EQUATION_SECTIONS = ("slope-by-elimination", "normal-solution")


# With one predictor, a full solution works out the slope's test and interval. Tables summarize these.
SUMMARIZED_NAMES = frozenset(
    {"se_b0", "t_b0", "p_b0", "b0_margin", "b0_low", "b0_high", "t_r", "p_r", "r_crit"}
    | {"ssr", "msr", "f", "p_f", "f_crit"}
)


def is_inference_summarized(result: RegressionResult) -> bool:
    """Return whether the solution leaves out the working of SUMMARIZED_NAMES."""
    model = result.model
    is_full_solution = model.problem.data is not None and not result.requested_names
    return is_full_solution and model.variant.slope_count == 1 and {"p_b1", "p_f"} <= result.steps.keys()


def list_solution_sections(result: RegressionResult) -> list[Section]:
    if not is_inference_summarized(result):
        return group_into_sections(result)
    printed_steps = (step for step in result.steps.values() if step.name not in SUMMARIZED_NAMES)
    used_names = {name for step in printed_steps if step.name != "adj_r2" for name in step.inputs}
    return group_into_sections(result, (SUMMARIZED_NAMES | {"sst"}) - used_names)


def group_into_sections(result: RegressionResult, omitted_names: Collection[str] = ()) -> list[Section]:
    model, steps = result.model, result.steps
    variant, lines = model.variant, model.problem.parsed_options["line"]
    sections = []
    if model.problem.data is not None and not has_product_table(variant):
        sections.append(Section("data"))
    if len(lines) == 2:
        sections.append(Section("which-line"))
    elif lines and not variant.solved_for:
        sections.append(Section("given-line"))

    coefficients = [name for name in steps if name in variant.coefficient_names and steps[name].rule]
    has_full_equation = (variant.has_reference_line or not lines) and all(
        name in steps or name in model.known for name in variant.coefficient_names
    )
    for step in steps.values():
        section_name = _get_section_name(step, result)
        if section_name is None or step.name in omitted_names:
            continue
        if section_name in NORMAL_EQUATION_SECTIONS and not (sections and sections[-1].name == section_name):
            sections.append(Section("normal-equations"))
        subject = _get_section_subject(step, section_name, variant)
        if not sections or (sections[-1].name, sections[-1].subject) != (section_name, subject):
            sections.append(Section(section_name, [], subject))
        sections[-1].steps.append(step)
        if has_full_equation and [step.name] == coefficients[-1:]:
            sections.append(Section("line"))
    return _insert_given_tests(sections, result)


def _insert_given_tests(sections: list[Section], result: RegressionResult) -> list[Section]:
    """A slope whose p-value is given has a test with hypotheses and a conclusion, but no steps."""
    if result.requested_names:
        return sections
    tested_names = {section.subject for section in sections if section.name == "t-test"}
    tests = [
        Section("t-test", [], name)
        for name in result.model.variant.coefficient_names
        if name != "b0" and name not in tested_names and f"p_{name}" in result.model.givens
    ]
    later_names = ("interval-t", "intervals", "response")
    index = next((i for i, section in enumerate(sections) if section.name in later_names), len(sections))
    return [*sections[:index], *tests, *sections[index:]]


def _get_section_name(step: Step, result: RegressionResult) -> str | None:
    """Return the section of `step`, or None if it is not printed."""
    model = result.model
    if step.rule is None or step.name == "minimum" or _is_unrequested_extra(step.name, result):
        return None
    section_name = step.rule.section
    if section_name == "matrices" and "xtx_inverse" not in result.steps:
        return None
    if section_name == "critical" and not any(
        name.startswith(("t_b", "t_r", "r_crit")) for name in result.steps
    ):
        return "interval-t" if any(map(INTERVAL_PART_NAME.fullmatch, result.steps)) else section_name
    if step.name == "df" and section_name == "s" and not _is_followed_by_mse(result):
        return "df"
    if model.problem.data is None:
        return "means-only" if section_name == "means" else section_name
    if model.method == "correlation" and section_name != "corrected" and "r" in result.steps:
        return CORRELATION_METHOD_SECTIONS.get(step.name, section_name)
    if model.method in RAW_SUM_METHODS and section_name in ("means", "raw-sums"):
        if step.name.startswith("mean_"):
            return "means-only"
        has_product_steps = any(
            other.rule and other.rule.section == "products" for other in result.steps.values()
        )
        return "products" if has_product_steps else "raw-sums"
    if step.name == "n" and not any(name.startswith("mean_") for name in result.steps):
        return "n"
    return "products" if section_name == "raw-sums" and has_product_table(model.variant) else section_name


def _is_unrequested_extra(name: str, result: RegressionResult) -> bool:
    """Return whether `name` is in the JSON output, but is printed only if --find asks for it."""
    is_extra = name == "pred_diff" or (name == "adj_r2" and result.model.variant.slope_count == 1)
    return is_extra and name not in result.requested_names


def _is_followed_by_mse(result: RegressionResult) -> bool:
    return ("df", "mse") in pairwise(name for name, step in result.steps.items() if step.rule)


def _get_section_subject(step: Step, section_name: str, variant: RegressionVariant) -> str:
    base, index = split_index(step.name)
    if section_name == "rearranged":
        return step.name
    if section_name == "other-level":
        return str(split_level(step.name, variant)[1])
    if section_name in ("point", "point-influence"):
        return f"point[{index}]" if index else "point"
    if section_name == "t-test":
        return base.partition("_")[2]
    if section_name == "intervals":
        return base.partition("_")[0]
    if section_name in ("prediction", "response"):
        return f"pred[{index}]" if index else "pred"
    return ""
