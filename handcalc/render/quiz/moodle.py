"""Moodle XML: a category of cloze questions for each question, and essays for what the teacher reads."""

import base64
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache, partial
from xml.etree.ElementTree import Element

from handcalc.checking.answer_ranges import AnswerRange
from handcalc.core.blocks import Heading, Sentence, Text
from handcalc.engine.real import UNLIMITED_CONTEXT
from handcalc.parallel_map import map_in_parallel
from handcalc.render.pictures import Picture
from handcalc.render.plain_text import to_plain_text
from handcalc.render.quiz.markup import (
    QuizHtmlPrinter,
    add_element,
    escape_text,
    format_decimal,
    serialize_xml,
)
from handcalc.render.quiz.model import (
    ChoiceGap,
    Gap,
    NumericGap,
    Quiz,
    QuizPart,
    QuizQuestion,
    QuizVersion,
    find_units_per_mark,
)
from handcalc.render.symbols import sanitize_text

MAX_CATEGORY_NAME_LENGTH = 200  # the database column holds 255 characters
ESSAY_LINE_COUNT = 5
_HALF = Decimal("0.5")
_CLOZE_SPECIAL_CHARACTER = re.compile(r"[\\{}~]|(?<!&)#")


def render_moodle(quiz: Quiz) -> str:
    return _MoodlePrinter(quiz).render_file()


class _MoodlePrinter:
    def __init__(self, quiz: Quiz) -> None:
        self._quiz, self._messages, self._root = quiz, quiz.messages, Element("quiz")
        self._pending_files: dict[str, str] = {}  # the pictures of the field that is being rendered
        self._html = QuizHtmlPrinter(quiz.style, self._store_picture, has_outlines=False)
        # A cloze question's mark is the sum of its weights, which are integers. One factor for the whole
        # file keeps the questions in proportion.
        versions = [version for question in quiz.questions for version in question.versions]
        self._units_per_mark = find_units_per_mark([part for version in versions for part in version.parts])
        self._has_random_draw = any(version.number is not None for version in versions)

    def render_file(self) -> str:
        quiz = self._quiz
        if quiz.instructions:
            self._add_category(quiz.title)
            name = self._messages.format_plain("quiz.title.instructions")
            markup = self._html.render_paragraphs(quiz.instructions)
            self._root.append(self._build_question("description", name, markup, 0))
        for question in quiz.questions:
            self._add_category(quiz.title, question.title)
            self._root.extend(map_in_parallel(partial(self._build_version, question), question.versions))
            self._add_essays(question)
        return serialize_xml(self._root)

    def _store_picture(self, picture: Picture) -> str:
        name = f"plot{len(self._pending_files) + 1}.svg"
        self._pending_files[name] = picture.svg
        return f"@@PLUGINFILE@@/{name}"

    def _add_field(self, question: Element, tag: str, markup: str) -> None:
        field = add_element(question, tag, format="html")
        add_element(field, "text", markup)
        for name, svg in self._pending_files.items():
            content = base64.b64encode(svg.encode()).decode()
            add_element(field, "file", content, name=name, path="/", encoding="base64")
        self._pending_files.clear()

    def _add_category(self, *names: str) -> None:
        """A slash in a name is doubled, and a space keeps it apart from a separator."""
        names = tuple(_escape_name(name)[:MAX_CATEGORY_NAME_LENGTH].replace("/", "//") for name in names)
        path = "/".join(["$course$", "top", *(re.sub("^(?=/)|(?<=/)$", " ", name) for name in names)])
        add_element(add_element(self._root, "question", type="category"), "category/text", path)

    def _build_question(self, question_type: str, name: str, markup: str, marks: int) -> Element:
        # The teacher enters the mark of a random question, so the essays beside it keep the paper's marks.
        if marks and self._units_per_mark > 1 and (question_type == "cloze" or not self._has_random_draw):
            name = self._messages.format_plain("quiz.title.marks", title=name, marks=marks)
            marks *= self._units_per_mark
        question = Element("question", type=question_type)
        add_element(question, "name/text", _escape_name(name))
        self._add_field(question, "questiontext", markup)
        add_element(question, "defaultgrade", str(marks))
        if question_type == "essay":
            add_element(question, "responseformat", "editor")
            add_element(question, "responsefieldlines", str(ESSAY_LINE_COUNT))
            # A drawing can be handed in as a file, with no text.
            add_element(question, "responserequired", "0")
            add_element(question, "attachments", "1")
        return question

    def _build_version(self, question: QuizQuestion, version: QuizVersion) -> Element:
        html, name = self._html, self._quiz.format_version_title(question.title, version)
        is_cloze = _has_gaps(version)
        pieces = [html.render_blocks(version.statement), html.render_paragraphs([version.instructions])]
        for part in version.parts:
            pieces.append(html.render_paragraphs(part.paragraphs, part.label))
            pieces.append(html.render_blocks(part.hints))
            weights = {
                name: int(marks * self._units_per_mark)
                for name, marks in part.allocate_weights(self._units_per_mark).items()
            }
            gap_markup = {gap.name: self._format_gap(gap, weights[gap.name]) for gap in part.gaps}
            pieces.append(html.render_form(part.form, gap_markup))
            if is_cloze and part.essay_marks is not None:
                note = self._messages.format_message("quiz.essay.elsewhere")
                pieces.append(html.render_blocks([Sentence(note, small=True)]))
        if version.number is not None:  # tells the teacher which model answer applies to an essay
            pieces.append(html.render_blocks([Sentence(self._format_version_label(version), small=True)]))
        marks = sum(part.marks if is_cloze else part.essay_marks or 0 for part in version.parts)
        element = self._build_question("cloze" if is_cloze else "essay", name, _join_markup(pieces), marks)
        solution = [self._render_solutions(version.parts), html.render_blocks(version.appendix)]
        self._add_field(element, "generalfeedback", _join_markup(solution))
        if not is_cloze:
            self._add_field(element, "graderinfo", self._render_solutions(version.parts))
        return element

    def _format_version_label(self, version: QuizVersion) -> Text:
        return self._messages.format_message("quiz.version", number=version.number)

    def _render_solutions(self, parts: Sequence[QuizPart]) -> str:
        pieces = []
        for part in parts:
            pieces.append(self._html.render_paragraphs(part.paragraphs, part.label))
            pieces.append(self._html.render_blocks(part.solution))
        return _join_markup(pieces)

    def _add_essays(self, question: QuizQuestion) -> None:
        """Add one essay for all versions of a part, since a second random draw would have other data."""
        versions = list(filter(_has_gaps, question.versions))
        part_lists = [
            [part for part in version.parts if part.essay_marks is not None] for version in versions
        ]
        if not any(part_lists):
            return
        title = self._messages.format_plain("quiz.title.essays", title=question.title)
        self._add_category(self._quiz.title, title)
        if len({tuple(part.label for part in parts) for parts in part_lists}) > 1:
            self._add_essay(title, versions, part_lists)
            return
        for parts in zip(*part_lists, strict=True):
            name = f"{question.title} {parts[0].label}" if parts[0].label else title
            self._add_essay(name, versions, [[part] for part in parts])

    def _add_essay(
        self, name: str, versions: Sequence[QuizVersion], part_lists: Sequence[Sequence[QuizPart]]
    ) -> None:
        """`part_lists` has the parts that the essay answers in each of `versions`."""
        html, parts = self._html, part_lists[0]
        pieces = [html.render_paragraphs([self._messages.format_message("quiz.essay.here", title=name)])]
        if all(version.statement == versions[0].statement for version in versions):
            pieces.append(html.render_blocks(versions[0].statement))
        prompts = [[(part.label, part.paragraphs) for part in others] for others in part_lists]
        if all(prompt == prompts[0] for prompt in prompts):
            pieces += (html.render_paragraphs(part.paragraphs, part.label) for part in parts)
        marks = max(sum(part.essay_marks or 0 for part in others) for others in part_lists)
        element = self._build_question("essay", name, _join_markup(pieces), marks)
        pieces = []
        for version, others in zip(versions, part_lists, strict=True):
            if version.number is not None:
                pieces.append(html.render_blocks([Heading(self._format_version_label(version))]))
            pieces += (html.render_blocks(part.solution) for part in others)
        self._add_field(element, "graderinfo", _join_markup(pieces))
        self._root.append(element)

    def _format_gap(self, gap: Gap, weight: int) -> str:
        if isinstance(gap, ChoiceGap):
            alternatives = [
                f"={self._escape_cloze(choice)}"
                if index == gap.correct_index
                else f"%0%{self._escape_cloze(choice)}{self._format_feedback(gap.feedback)}"
                for index, choice in enumerate(gap.choices)
            ]
            return f"{{{weight}:MULTICHOICE:{'~'.join(alternatives)}}}"
        return f"{{{weight}:NUMERICAL:{'~'.join(dict.fromkeys(self._iter_alternatives(gap)))}}}"

    def _iter_alternatives(self, gap: NumericGap) -> Iterator[str]:
        """Moodle takes the first match, and displays the first accepted number as the right answer."""
        own_range = gap.accepted[0].range
        tolerance = max(min(gap.shown - own_range.low, own_range.high - gap.shown), Decimal(0))
        yield f"={format_decimal(gap.shown)}:{format_decimal(tolerance.normalize())}"
        for accepted, feedback in gap.accepted:
            if (accepted.low, accepted.high) != (gap.shown - tolerance, gap.shown + tolerance):
                yield f"={_format_range(accepted)}{self._format_feedback(feedback)}"
        for wrong, feedback in gap.wrong:
            yield f"%0%{_format_range(wrong)}{self._format_feedback(feedback)}"

    def _format_feedback(self, feedback: Text) -> str:
        return f"#{self._escape_cloze(feedback)}" if feedback else ""

    def _escape_cloze(self, text: Text) -> str:
        return _escape_cloze(text, self._quiz.style.decimal_comma)


@lru_cache(maxsize=1024)
def _escape_cloze(text: Text, decimal_comma: bool) -> str:
    """Use plain text, which a menu can show. The importer decodes entities once, so escape them twice."""
    markup = escape_text(to_plain_text(text, decimal_comma))
    return _CLOZE_SPECIAL_CHARACTER.sub(lambda match: f"&#{ord(match[0])};", markup).replace("&", "&amp;")


def _format_range(answer_range: AnswerRange) -> str:
    context, low = UNLIMITED_CONTEXT, answer_range.low
    tolerance = context.multiply(context.subtract(answer_range.high, low), _HALF)
    center = context.normalize(context.add(low, tolerance))
    return f"{format_decimal(center)}:{format_decimal(context.normalize(tolerance))}"


def _has_gaps(version: QuizVersion) -> bool:
    return any(part.answers for part in version.parts)


def _join_markup(pieces: Sequence[str]) -> str:
    return "\n".join(filter(None, pieces))


def _escape_name(name: str) -> str:
    """Moodle strips tags from a name, and displays it as HTML."""
    return " ".join(sanitize_text(name).split()).replace("<", "&lt;").replace(">", "&gt;")
