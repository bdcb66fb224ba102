"""Rewrites a paper so that it needs no other file, and has the same marks whatever its numbers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from handcalc.generation.variation.figures import list_varied_options
from handcalc.inputs.loader import TopicLookup, merge_options
from handcalc.inputs.model import Problem
from handcalc.inputs.papers import PaperSpec, PartSpec, QuestionSpec
from handcalc.inputs.problem_files import ProblemSpec
from handcalc.inputs.serialization import build_givens_value, build_problem_table
from handcalc.inputs.value_lists import split_givens
from handcalc.papers.derived_givens import is_derived
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion
from handcalc.papers.problems import QuestionProblems

# They state the data, or say how to read them from a file.
SOURCE_KEYS = frozenset({"x", "y", "probability", "freq", "expected", "by", "sheet"})


def build_standalone_paper(paper: SolvedPaper, flags: Mapping[str, Any], get_topic: TopicLookup) -> PaperSpec:
    """Each question gets its data and givens as typed values. The style options `flags` become keys."""
    style_flags = {name: value for name, value in flags.items() if name != "title"}
    shared_options = merge_options(_inline_topic(paper.spec.shared.options, get_topic), style_flags)
    shared = {name: value for name, value in shared_options.items() if name not in {*SOURCE_KEYS, "given"}}
    questions = tuple(
        _build_question(
            question, QuestionProblems(paper.spec.shared, question.spec, {}, get_topic), style_flags
        )
        for question in paper.questions
    )
    title = flags.get("title", paper.spec.title)
    return replace(paper.spec, title=title, shared=ProblemSpec(shared, None), questions=questions)


def _build_question(
    question: SolvedQuestion, problems: QuestionProblems, flags: dict[str, Any]
) -> QuestionSpec:
    own_options = _inline_topic(question.spec.problem.options, problems.get_topic)
    options = {name: value for name, value in own_options.items() if name not in SOURCE_KEYS}
    if problem := problems.base_problem:
        for name, value in build_problem_table(problem).items():
            is_shared = name in problems.shared.options and name not in {*SOURCE_KEYS, "given", *own_options}
            if not is_shared and name not in ("find", "left_out"):
                options[name] = value
    parts = tuple(_build_part(part, problems, flags) for part in question.parts)
    return replace(question.spec, problem=ProblemSpec(_apply_flags(options, flags), None), parts=parts)


def _build_part(part: SolvedPart, problems: QuestionProblems, flags: dict[str, Any]) -> PartSpec:
    options = _inline_topic(part.spec.options, problems.get_topic)
    if problem := build_own_problem(part.spec, problems):
        options |= select_part_numbers(part.spec, problem)
    return PartSpec(part.spec.letter, {**part.spec.keys, "marks": part.marks}, _apply_flags(options, flags))


def build_own_problem(part: PartSpec, problems: QuestionProblems) -> Problem | None:
    """Return the problem with the part's options, or None if they hold no number that can vary."""
    if part.options.keys().isdisjoint(["given", *list_varied_options()]):
        return None
    formulas = find_given_formulas(part)
    pairs = split_givens(part.options.get("given"))
    givens = {label: text for label, text in pairs if label not in formulas}
    return problems.build_part_problem({**part.options, "given": givens or None})


def find_given_formulas(part: PartSpec) -> dict[str, str]:
    """Return by label the givens that follow from placeholders, as "2*{mu}" does."""
    return {label: text for label, text in split_givens(part.options.get("given")) if is_derived(text)}


def select_part_numbers(part: PartSpec, problem: Problem) -> dict[str, Any]:
    """Return the numbers of `problem` for the options that `part` sets."""
    table = build_problem_table(replace(problem, data=None))
    options = {name: table[name] for name in list_varied_options() if name in part.options and name in table}
    if labels := [label for label, _ in split_givens(part.options.get("given"))]:
        texts = dict(split_givens(table.get("given"))) | find_given_formulas(part)
        options["given"] = build_givens_value({label: texts[label] for label in labels})
    return options


def _inline_topic(options: Mapping[str, Any], get_topic: TopicLookup) -> dict[str, Any]:
    topic = {"topic": get_topic(options["topic"]).option_value} if options.get("topic") else {}
    return {**options, **topic}


def _apply_flags(options: dict[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    """Remove the options that `flags` override. A false one stays, since it may cancel an inherited key."""
    merged = merge_options(options, flags)
    return {n: value for n, value in options.items() if n not in flags and (n in merged or value is False)}
