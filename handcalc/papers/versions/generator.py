"""Generates the versions of a paper: the same questions with other numbers."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.errors import InputError, PaperError, format_list
from handcalc.generation.rng import PortableRandom
from handcalc.generation.variation.figures import Substitution, get_column_key, list_varied_options
from handcalc.generation.variation.invariants import Target
from handcalc.generation.variation.spec import KeptNumbers
from handcalc.generation.variation.variator import Variator
from handcalc.inputs.loader import TopicLookup, validate_explicit_options
from handcalc.inputs.paper_packs import Overrides, PaperPack, Version, apply_overrides
from handcalc.inputs.serialization import build_problem_table
from handcalc.papers.model import SolvedPaper, SolvedQuestion
from handcalc.papers.pack_solver import label_version
from handcalc.papers.problems import QuestionProblems
from handcalc.papers.solver import solve_paper, solve_question
from handcalc.papers.versions.answer_comparisons import list_answer_comparisons
from handcalc.papers.versions.kept_numbers import (
    add_fixed_numbers,
    add_stated_number,
    describe_stated_number,
    is_number_changed,
    validate_fixed_names,
)
from handcalc.papers.versions.standalone import (
    SOURCE_KEYS,
    build_own_problem,
    build_standalone_paper,
    find_given_formulas,
    select_part_numbers,
)
from handcalc.papers.versions.stated_numbers import iter_stated_numbers

PROBE_COUNT = 8  # proposals that show whether a stated number would vary
MAX_REJECTED_SOLUTIONS = 60  # for one version


@dataclass(frozen=True)
class _Variant:
    """A group of questions with one set of numbers."""

    overrides: Overrides
    questions: Sequence[SolvedQuestion]


def generate_versions(
    original: SolvedPaper,
    flags: Mapping[str, object],
    get_topic: TopicLookup,
    students: Sequence[str],
    seed: int,
    mixes_conclusions: bool = False,
) -> tuple[PaperPack, list[SolvedPaper]]:
    """Return the pack and a version for each of `students`. `original` was solved with `flags`."""
    spec = build_standalone_paper(original, validate_explicit_options(flags), get_topic)
    paper = solve_paper(spec, {}, get_topic, original.style.templates)
    validate_fixed_names(paper.questions)
    variators = [
        _GroupVariator(paper, [paper.questions[number - 1] for number in numbers], get_topic)
        for numbers in _group_questions(original)
    ]
    # Each group has its own sequence, so that editing one question leaves the others' numbers alone.
    variants_by_group = [
        variator.generate_variants(
            len(students), PortableRandom(seed * 100 + variator.number), mixes_conclusions
        )
        for variator in variators
    ]
    warnings = [warning for variator in variators for warning in variator.warnings]
    if any(variator.has_failed for variator in variators) and not any(v.has_varied for v in variators):
        raise InputError("\n".join([*warnings, "No question has other numbers, so no versions were made."]))
    versions, papers = [], []
    paper = replace(paper, warnings=[*original.warnings, *warnings], source_paths=original.source_paths)
    for student, *variants in zip(students, *variants_by_group, strict=True):
        versions.append(
            Version(student, {k: v for variant in variants for k, v in variant.overrides.items()})
        )
        questions = sorted((q for variant in variants for q in variant.questions), key=lambda q: q.number)
        papers.append(replace(paper, questions=questions))
    pack = PaperPack(spec, versions, seed)
    code = pack.code
    return pack, [label_version(item, pack, number, code) for number, item in enumerate(papers, 1)]


def _group_questions(paper: SolvedPaper) -> list[list[int]]:
    """Return the numbers of the questions that share data or givens, and so vary together."""
    groups: dict[Hashable, list[int]] = {}
    shared = paper.spec.shared
    for question in paper.questions:
        key: Hashable = question.number
        if question.context:
            problem, own = question.context.model.problem, question.spec.problem
            has_own_data = own.data is not None or not SOURCE_KEYS.isdisjoint(own.options)
            if problem.data and has_own_data:
                key = tuple(map(get_column_key, problem.data.variables))
            elif problem.data or "given" in shared.options:
                key = "shared"
        groups.setdefault(key, []).append(question.number)
    return list(groups.values())


class _GroupVariator:
    def __init__(
        self, paper: SolvedPaper, questions: Sequence[SolvedQuestion], get_topic: TopicLookup
    ) -> None:
        self._paper, self._questions, self.number = paper, questions, questions[0].number
        self._problems = [QuestionProblems(paper.spec.shared, q.spec, {}, get_topic) for q in questions]
        self._targets = _list_targets(questions)
        self._part_problems = [
            (f"{problems.question.number}{part.letter}", part, problem)
            for problems in self._problems
            for part in problems.question.parts
            if (problem := build_own_problem(part, problems))
        ]
        self._answer_forms, self._note_kinds = _describe_structure(questions)
        self._has_formulas = any(find_given_formulas(part) for _, part, _ in self._part_problems)
        self._fingerprints = {_list_answers(questions)}
        self._repeated_variants: list[_Variant] = []  # other numbers, but answers that a version has
        self.warnings: list[str] = []
        self.has_varied = self.has_failed = False

    def _add_warning(self, key: str, **parameters: Any) -> None:
        numbers = format_list(question.number for question in self._questions)
        location = f"Questions {numbers}" if self._questions[1:] else f"Question {numbers}"
        self.warnings.append(
            self._paper.messages.format_plain(f"paper.warning.{key}", location=location, **parameters)
        )

    def generate_variants(self, count: int, rng: PortableRandom, mixes_conclusions: bool) -> list[_Variant]:
        fixed_flags = [question.spec.fixed is True for question in self._questions]
        if any(fixed_flags) and not all(fixed_flags):
            self._add_warning("fixed-together")
        if any(fixed_flags) or not self._targets:
            return [_Variant({}, self._questions)] * count
        variator = Variator(self._targets, self._collect_kept_numbers())
        can_reverse = mixes_conclusions and variator.has_test
        if can_reverse and any(part.model_answer for question in self._questions for part in question.parts):
            can_reverse = False
            self._add_warning("answer-keeps-conclusion")
        variants: list[_Variant] = []
        reversals: list[bool] = []
        while len(variants) < count:
            reversals = reversals or rng.shuffle_items([False, True])  # so that half of the versions differ
            variant = None
            if reversals.pop() and can_reverse:
                variant = self._find_variant(variator, rng, reverses_conclusion=True)
                if not (can_reverse := variant is not None):
                    self._add_warning("same-conclusion")
            if not (variant := variant or self._find_variant(variator, rng, reverses_conclusion=False)):
                break
            variants.append(variant)
        distinct_count = len(variants)
        variants += self._repeated_variants
        self.has_varied, self.has_failed = bool(variants), not variants
        if distinct_count < count:
            self._add_warning("few-variants" if variants else "no-variants", count=max(distinct_count, 1))
        variants = variants or [_Variant({}, self._questions)]
        return [variants[index % len(variants)] for index in range(count)]

    def _collect_kept_numbers(self) -> KeptNumbers:
        """Warn of each stated number that would otherwise vary."""
        kept = KeptNumbers(set(list_varied_options()).intersection(self._paper.spec.shared.options))
        for question in self._questions:
            add_fixed_numbers(question, kept)
        stated_numbers = [(q.number, item) for q in self._questions for item in iter_stated_numbers(q)]
        if not stated_numbers:
            return kept
        models = [target.model for target in self._targets]
        substitutions = Variator(self._targets, kept).iter_substitutions(PortableRandom(0))
        probes = [
            [model.topic.build_model(substitution.apply_to(model.problem)) for model in models]
            for substitution in islice(substitutions, PROBE_COUNT)
        ]
        reported: set[Hashable] = set()
        for question_number, number in stated_numbers:
            add_stated_number(number, kept)
            # One warning for each number of a text is enough, though it may match several values.
            keys = {(number.source, abs(number.value)), (number.source, number.name, number.value)}
            if keys.isdisjoint(reported) and any(
                is_number_changed(number, models, probe) for probe in probes
            ):
                reported |= keys
                self.warnings.append(describe_stated_number(number, question_number, self._paper.messages))
        return kept

    def _find_variant(
        self, variator: Variator, rng: PortableRandom, reverses_conclusion: bool
    ) -> _Variant | None:
        substitutions = variator.iter_substitutions(rng, reverses_conclusion)
        for substitution in islice(substitutions, MAX_REJECTED_SOLUTIONS):
            if not (overrides := dict(self._iter_overrides(substitution))):
                continue
            try:
                questions = [
                    solve_question(
                        replace(problems, question=apply_overrides(problems.question, overrides)),
                        self._paper.style.templates,
                    )
                    for problems in self._problems
                ]
            except PaperError:
                continue
            fingerprint = _list_answers(questions)
            answer_forms, note_kinds = _describe_structure(questions)
            if answer_forms != self._answer_forms or not (
                reverses_conclusion or note_kinds == self._note_kinds
            ):
                continue
            if self._has_formulas and not self._keeps_invariants(variator, questions, reverses_conclusion):
                continue
            if fingerprint and fingerprint in self._fingerprints:
                self._repeated_variants.append(_Variant(overrides, questions))
                continue
            self._fingerprints.add(fingerprint)
            return _Variant(overrides, questions)
        return None

    def _keeps_invariants(
        self, variator: Variator, questions: Sequence[SolvedQuestion], reverses_conclusion: bool
    ) -> bool:
        """A given that is a formula has its value only once the question is solved."""
        models = [target.model for target in _list_targets(questions)]
        return len(models) == len(self._targets) and variator.are_invariants_kept(models, reverses_conclusion)

    def _iter_overrides(self, substitution: Substitution) -> Iterator[tuple[str, dict[str, Any]]]:
        """Yield by label the options that differ from the paper's."""
        tables = [
            (str(problems.question.number), problems.question.problem.options, build_problem_table(varied))
            for problems in self._problems
            if problems.base_problem and (varied := substitution.apply_to(problems.base_problem))
        ]
        tables += (
            (label, part.options, select_part_numbers(part, substitution.apply_to(problem)))
            for label, part, problem in self._part_problems
        )
        for label, options, table in tables:
            if changes := {
                name: table[name] for name in options if table.get(name, options[name]) != options[name]
            }:
                yield label, changes


def _list_targets(questions: Sequence[SolvedQuestion]) -> list[Target]:
    """Return each distinct problem of `questions`, with all that its parts ask."""
    targets: list[Target] = []
    for question in questions:
        workings = [None, *(part.working for part in question.parts if part.working)]
        for model, working in zip(question.models, workings, strict=False):
            options: Any = {name: value for name, value in model.problem.options.items() if name != "find"}
            explicit_options = model.problem.explicit_options - {"find"}
            problem = replace(
                model.problem, options=options, explicit_options=explicit_options, prior_names=()
            )
            target = next((item for item in targets if item.model.problem == problem), None)
            if target is None:
                targets.append(target := Target(replace(model, problem=problem), [], set()))
            if working:
                target.answer_labels.extend([*working.answers, *working.context.result.requested_names])
                target.step_names.update(working.context.steps)
    return targets


def _describe_structure(questions: Sequence[SolvedQuestion]) -> tuple[object, object]:
    """Return the labels and comparisons of the answers, and the kinds of note, such as an extrapolation."""
    parts = [part for question in questions for part in question.parts]
    note_kinds = []
    for context in (context for question in questions for context in question.part_contexts):
        chance_kinds = context.model.topic.create_variation_spec(context.model).chance_note_kinds
        note_kinds.append([note.kind for note in context.list_notes() if note.kind not in chance_kinds])
    labels = [list(part.answers) for part in parts]
    return (labels, list(map(list_answer_comparisons, questions))), list(map(Counter, note_kinds))


def _list_answers(questions: Sequence[SolvedQuestion]) -> tuple[Hashable, ...]:
    def format_answer(step: Step) -> Hashable:
        if isinstance(step.value, Column):
            return tuple(step.round_cells_for_display())
        return step.display_value if isinstance(step.value, Real) else repr(step.value)

    steps = (step for question in questions for part in question.parts for step in part.answers.values())
    return tuple(map(format_answer, steps))
