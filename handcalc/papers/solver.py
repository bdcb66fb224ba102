"""Solves a paper: each question's parts in order, each using what the earlier ones found."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from handcalc.core.blocks import Plot, Style, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.core.model import Model
from handcalc.documents.context import DocumentContext
from handcalc.errors import InputError, PaperError, format_list
from handcalc.inputs.loader import TopicLookup, merge_options, validate_explicit_options
from handcalc.inputs.model import Problem
from handcalc.inputs.papers import PaperSpec, PartSpec, locate_errors
from handcalc.options.common import StyleOptions
from handcalc.options.declaration import (
    apply_defaults,
    format_flag,
    get_declared_options,
    split_options,
    to_list,
)
from handcalc.papers.derived_givens import resolve_givens
from handcalc.papers.model import SolvedPaper, SolvedPart, SolvedQuestion, Working
from handcalc.papers.paper_warnings import list_warnings
from handcalc.papers.placeholders import resolve_placeholder
from handcalc.papers.problems import QuestionProblems
from handcalc.papers.user_text import DATA_PLACEHOLDER, format_user_text, split_paragraphs
from handcalc.papers.wording import describe_explanation_task, describe_task, list_explanations
from handcalc.papers.working import WorkingLog, resolve_request


def solve_paper(
    spec: PaperSpec,
    options: Mapping[str, object],
    get_topic: TopicLookup,
    template_directory: Path | None = None,
) -> SolvedPaper:
    """`options` are style options, which override the file's. Raise PaperError for a fault in the file."""
    flags = validate_explicit_options(options)
    for name in flags.keys() - get_declared_options(StyleOptions).keys():
        raise InputError(f"{format_flag(name)} does not apply to a whole paper: set it in the file.", name)
    messages = MessageCatalog(None, template_directory)
    title = flags.pop("title", spec.title) or messages.format_plain("paper.title")
    with locate_errors():
        shared_options = merge_options(validate_explicit_options(spec.shared.options), flags)
    with locate_errors(key="instructions"):
        instructions = _format_paragraphs(spec.instructions, [])
    questions = [
        solve_question(QuestionProblems(spec.shared, question, flags, get_topic), template_directory)
        for question in spec.questions
    ]
    problems = [model.problem for question in questions for model in question.models]
    _validate_shared_options(spec, problems)
    style_options = apply_defaults(StyleOptions, split_options(StyleOptions, shared_options)[0])
    return SolvedPaper(
        spec,
        title,
        instructions,
        questions,
        Style(style_options["paper"], style_options["decimal_comma"], template_directory),
        messages,
        list_warnings(questions, messages),
        tuple(dict.fromkeys(path for problem in problems for path in problem.source_paths)),
    )


def solve_question(problems: QuestionProblems, template_directory: Path | None) -> SolvedQuestion:
    return _QuestionSolver(problems, template_directory).solve()


def _validate_shared_options(spec: PaperSpec, problems: Sequence[Problem]) -> None:
    used_names = {name for problem in problems for name in problem.explicit_options}
    for name, value in spec.shared.options.items():
        if name not in used_names and name not in get_declared_options(StyleOptions) and value is not False:
            raise PaperError("No question's topic takes it: leave it out.", name)


def _format_paragraphs(source: str, contexts: Sequence[DocumentContext]) -> list[Text]:
    resolve = partial(resolve_placeholder, contexts=contexts)
    return [
        () if paragraph == DATA_PLACEHOLDER else format_user_text(paragraph, resolve)
        for paragraph in split_paragraphs(source)
    ]


class _QuestionSolver:
    def __init__(self, problems: QuestionProblems, template_directory: Path | None) -> None:
        self._problems, self._spec, self._template_directory = problems, problems.question, template_directory
        self._log = WorkingLog(template_directory)
        self._workings: list[Working] = []  # the latest first
        self._context: DocumentContext | None = None

    def solve(self) -> SolvedQuestion:
        with locate_errors(self._spec.number):
            self._context = self._create_question_context()
        parts = []
        for part in self._spec.parts:
            with locate_errors(self._spec.number, part.letter):
                parts.append(self._solve_part(part))
        with locate_errors(self._spec.number, key="story"):
            contexts = [*self._list_question_contexts(), *(item.context for item in reversed(self._workings))]
            paragraphs = _format_paragraphs(self._spec.story, contexts)
        return SolvedQuestion(self._spec, self._context, paragraphs, parts)

    def _list_question_contexts(self) -> list[DocumentContext]:
        return [self._context] if self._context else []

    def _create_question_context(self) -> DocumentContext | None:
        problem = self._problems.base_problem
        if problem is None:
            return None
        try:
            model = problem.topic.build_model(problem)
        except InputError as error:
            # The first part may complete the problem, as an event does for a given probability.
            try:
                first_problem = self._problems.build_part_problem(_omit_find_option(self._spec.parts[0]))
                model = first_problem.topic.build_model(first_problem)
            except InputError:
                raise error from None
        return self._create_unsolved_context(model)

    def _create_unsolved_context(self, model: Model) -> DocumentContext:
        result = model.topic.create_empty_result(model)
        steps = {name: result.calculation.steps[name] for name in model.givens}
        return model.topic.create_context(replace(result, steps=steps), self._template_directory)

    def _solve_part(self, spec: PartSpec) -> SolvedPart:
        keys, label = spec.keys, f"{self._spec.number}{spec.letter}"
        explained_words = list(map(str, to_list(keys.get("explain"))))
        if self._context is None:
            if key := next((key for key in ("explain", "plot") if keys.get(key)), None):
                raise InputError("The question has no data or figures.", key)
            return self._format_texts(SolvedPart(spec, label, []), [], [])
        earlier_contexts = [self._context, *(item.context for item in self._workings)]
        options, derivations = resolve_givens(_omit_find_option(spec), earlier_contexts)
        model = self._build_part_model(options, explained_words)
        asked_words = self._select_asked_words(spec, model)
        working, task_texts, explanations, plot = None, [], list[Text](), None
        if asked_words or explained_words:
            working = self._log.solve_part(model, spec.letter, asked_words, explained_words)
            self._validate_part_options(spec, working)
            self._workings.insert(0, working)
        if working and asked_words and "text" not in keys:
            task_texts.append(describe_task(asked_words, working.context))
        for word in explained_words:
            with locate_errors(self._spec.number, spec.letter, "explain"):
                is_alone = working and working.words == [word]
                context = working.context if working and is_alone else self._log.solve_requests(model, [word])
                explanations += list_explanations(word, context)
                task_texts.append(describe_explanation_task(word, context))
        if keys.get("plot"):
            text, plot = self._solve_plot(model, keys["plot"])
            task_texts.append(text)
        contexts = [
            working.context if working else self._create_unsolved_context(model),
            *(item.context for item in self._workings),
        ]
        lines = [derivation.lay_out(contexts[0]) for derivation in derivations]
        part = SolvedPart(spec, label, [], working, explanations, plot=plot, derivations=lines)
        return self._format_texts(part, task_texts, contexts)

    def _format_texts(
        self, part: SolvedPart, task_texts: Sequence[Text], contexts: Sequence[DocumentContext]
    ) -> SolvedPart:
        spec = part.spec
        with locate_errors(self._spec.number, spec.letter, "text"):
            paragraphs = _format_paragraphs(spec.keys.get("text", ""), contexts)
            if not paragraphs and not task_texts and (spec.letter or not self._spec.story):
                raise InputError("Nothing says what is asked: give it a text, or a quantity to find.")
        with locate_errors(self._spec.number, spec.letter, "answer"):
            model_answer = _format_paragraphs(spec.keys.get("answer", ""), contexts)
        paragraphs = paragraphs or ([join_texts(task_texts)] if task_texts else [])
        return replace(part, paragraphs=paragraphs, model_answer=model_answer)

    def _build_part_model(self, options: Mapping[str, Any], explained_words: Sequence[str]) -> Model:
        assert self._context
        if explained_words and not options:
            # An explanation is of what an earlier part found, with that part's options.
            for working in self._workings:
                model = working.context.model
                names = resolve_request(explained_words[0], model).names
                if model.name_index.resolve_name(names[0]) in working.answers:
                    return model
        if not options:
            return self._context.model
        problem = self._problems.build_part_problem(options)
        return problem.topic.build_model(problem)

    def _select_asked_words(self, spec: PartSpec, model: Model) -> list[str]:
        hooks = model.topic.paper_hooks
        if words := list(map(str, to_list(spec.options.get("find")))):
            return words
        if "explain" in spec.keys or spec.keys.get("plot"):
            return []
        if words := hooks.list_implied_requests(model, spec.options.keys()):
            return words
        is_for_teacher = "answer" in spec.keys or ("text" in spec.keys and spec.letter)
        has_options = spec.options.keys() - get_declared_options(StyleOptions).keys()
        if is_for_teacher and not has_options:
            return []
        question_options = self._spec.problem.options.keys()
        return hooks.list_implied_requests(model, question_options) or hooks.list_main_requests(model)

    @staticmethod
    def _validate_part_options(spec: PartSpec, working: Working) -> None:
        model, hooks = working.context.model, working.context.model.topic.paper_hooks
        for option in spec.options:
            implied_names = set(hooks.list_implied_requests(model, [option])).intersection(model.names)
            is_unused = implied_names and implied_names.isdisjoint(working.context.steps)
            if is_unused or option in working.context.result.unused_options:
                raise InputError("Nothing that this part finds depends on it: leave it out.", option)

    def _solve_plot(self, model: Model, choice: bool | str) -> tuple[Text, Plot]:
        problem = replace(model.problem, options={**model.problem.options, "find": []})
        context = model.topic.create_solved_context(problem, self._template_directory)
        tasks = model.topic.paper_hooks.list_plot_tasks(context)
        if not tasks:
            raise InputError("This question has nothing to plot.", "plot")
        task = tasks.get(next(iter(tasks)) if choice is True else str(choice).strip().lower())
        if task is None:
            raise InputError(f"It takes {format_list(['true', *tasks], 'or')} here.", "plot")
        return task.text, task.build_plot()


def _omit_find_option(spec: PartSpec) -> dict[str, Any]:
    return {name: value for name, value in spec.options.items() if name != "find"}
