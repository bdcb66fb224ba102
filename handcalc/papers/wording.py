"""The built-in wording of a part, and the built-in sentences that answer `explain`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from handcalc.core.blocks import Sentence, Text
from handcalc.core.messages import join_texts
from handcalc.core.model import Model
from handcalc.documents.context import DocumentContext
from handcalc.documents.questions import describe_names
from handcalc.documents.sections import build_part
from handcalc.engine.rounding import to_exact_formula
from handcalc.errors import InputError
from handcalc.papers.working import parse_labels, resolve_request

NULL_OPTIONS = ("null", "null_slope")


def describe_task(words: Sequence[str], context: DocumentContext) -> Text:
    """Return a sentence for each word that has one, and "Find …" for each run of the others."""
    sentences: list[Text] = []
    own_sentences = {word: _find_own_sentence(word, context) for word in words}
    for has_own, run in groupby(words, lambda word: bool(own_sentences[word])):
        if has_own:
            sentences += (own_sentences[word] for word in run)
        else:
            names = [name for word in run for name in resolve_request(word, context.model).names]
            sentences.append(
                context.format_message("worksheet.ask.find", wanted=describe_labels(names, context))
            )
            sentences += _describe_settings(names, context)
    return join_texts(dict.fromkeys(sentences))


def _describe_settings(labels: Sequence[str], context: DocumentContext) -> Iterator[Text]:
    """Yield the levels and hypotheses on which the values of `labels` depend."""
    model, problem = context.model, context.model.problem
    targets = [name for name, _ in parse_labels(labels, model)]
    names = {step.name for step in context.result.calculation.list_required_steps(targets)}
    nulls = [value for option in NULL_OPTIONS if (value := problem.parsed_options[option])]
    for test in model.sheet.tests:
        if test.statistic in names and nulls:
            yield context.format_message("paper.ask.null", null=to_exact_formula(nulls[0]))
        if not names.isdisjoint({test.p_value, test.critical_value}) and not _has_interval(names, model):
            yield context.format_message(f"paper.ask.tail-{test.tail}", level=to_exact_formula(problem.alpha))
    test_names = {test.critical_value for test in model.sheet.tests}
    critical_names = {name for name in names if model.sheet.get_quantity(name).role == "critical-value"}
    if critical_names and (_has_interval(names, model) or critical_names - test_names):
        level = context.format_message("units.percent", number=to_exact_formula(100 * problem.confidence))
        yield context.format_message("paper.ask.confidence", confidence=level)


def _has_interval(names: Collection[str], model: Model) -> bool:
    return not model.sheet.interval_by_part.keys().isdisjoint(names)


def describe_labels(labels: Sequence[str], context: DocumentContext) -> Text:
    phrases: list[Text] = []
    for name, row_number in parse_labels(labels, context.model):
        if row_number:
            phrases.append(context.describe_cells(name, [row_number]))
        elif context.model.sheet.get_quantity(name).rounding_class == "total":
            phrases.append((context.notation.lay_out_formula(name),))
        else:
            phrases += describe_names([name], context)
    return context.messages.format_list(phrases)


def _find_own_sentence(word: str, context: DocumentContext) -> Text:
    model = context.model
    request = resolve_request(word, model)
    is_name = request.names == [word]
    key = parse_labels([word], model)[0][0] if is_name else word.strip().lower()
    if sentence := model.topic.paper_hooks.describe_request(key, context):
        return sentence
    questions = [] if is_name else context.list_questions()
    # A test or an interval is asked as on a worksheet.
    texts = (
        question.text
        for question in questions
        if any(step.name == request.names[-1] for section in question.sections for step in section.steps)
    )
    return next(texts, ())


def describe_explanation_task(word: str, context: DocumentContext) -> Text:
    request = resolve_request(word, context.model)
    if request.names == [word]:
        return context.format_message("paper.ask.explain", wanted=describe_labels([word], context))
    is_interval = request.names[0] in context.model.sheet.interval_by_part
    key = "test" if request.test else "interval" if is_interval else "other"
    return context.format_message(f"paper.ask.explain-{key}")


def list_explanations(word: str, context: DocumentContext) -> Sequence[Text]:
    """Return what a solution for `word` alone says that it means, or else its working's last sentence."""
    for test in context.model.sheet.tests:
        if context.result.requested_names == [test.p_value] and test.statistic in context.steps:
            statistic, p_value = (
                context.lay_out_result(context.steps[n]) for n in (test.statistic, test.p_value)
            )
            key = "paper.p-value." + test.tail
            return [context.format_message(key, statistic=statistic, p_value=p_value)]
    if interpretations := context.list_interpretations():
        return interpretations
    if sentence := find_closing_sentence(context):
        return [sentence]
    raise InputError(f"There is no built-in sentence for {word}: write your own as answer.", "explain")


def find_closing_sentence(context: DocumentContext) -> Text:
    """Return the sentence that ends the working of the requested values, or () if a value ends it."""
    names = context.result.requested_names
    for section in reversed(context.list_sections()):
        if any(step.name in names for step in section.steps):
            blocks = [
                block
                for block in build_part(section, "", context).blocks
                if not (isinstance(block, Sentence) and block.small)
            ]
            if isinstance(blocks[-1], Sentence):
                return blocks[-1].text
    return ()
