"""A QTI 1.2 package for Canvas, in which each gap is a question of its own.

Canvas's importer gives full marks to every listed numerical answer, so slips go into the feedback instead.
"""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple
from xml.etree.ElementTree import Element

from handcalc.checking.answer_ranges import AnswerRange, build_single_value
from handcalc.core.blocks import Block, Bullets, Sentence, Text
from handcalc.engine.real import UNLIMITED_CONTEXT
from handcalc.render.pictures import Picture
from handcalc.render.plain_text import to_plain_text
from handcalc.render.quiz.markup import QuizHtmlPrinter, add_element, format_decimal, serialize_xml
from handcalc.render.quiz.model import ChoiceGap, Gap, NumericGap, Quiz, QuizPart, QuizQuestion, QuizVersion
from handcalc.render.symbols import sanitize_text

UNITS_PER_POINT = 100  # Canvas displays points to two decimals
INPUT_RESOLUTION = Decimal("0.0001")  # Canvas rounds what a student types to this
MAX_TITLE_LENGTH = 250
SCREEN_DPI = 180
RESPONSE_ID = "response1"
_QTI_NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_MANIFEST_NAMESPACE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_SETTINGS_NAMESPACE = "http://canvas.instructure.com/xsd/cccv1p0"
_SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


class _Item(NamedTuple):
    title: str
    version: QuizVersion
    part: QuizPart
    gap: Gap | None  # None for an essay
    points: Fraction


def render_canvas(quiz: Quiz) -> bytes:
    return _CanvasPrinter(quiz).render_package()


class _CanvasPrinter:
    def __init__(self, quiz: Quiz) -> None:
        self._quiz, self._messages = quiz, quiz.messages
        self._html = QuizHtmlPrinter(quiz.style, self._store_picture, has_outlines=True)
        self._files: dict[str, str | bytes] = {}
        self._markup_by_id: dict[int, str] = {}
        self._manifest = Element("manifest", identifier="manifest", xmlns=_MANIFEST_NAMESPACE)
        metadata = add_element(self._manifest, "metadata")
        add_element(metadata, "schema", "IMS Content")
        add_element(metadata, "schemaversion", "1.1.3")
        add_element(self._manifest, "organizations")
        self._resources = add_element(self._manifest, "resources")

    def render_package(self) -> bytes:
        """Groups draw independently, so they serve only if no question has two items that share data."""
        quiz = self._quiz
        item_lists = [
            [list(self._iter_items(question, version)) for version in question.versions]
            for question in quiz.questions
        ]
        if all(map(_fits_group, item_lists)):
            self._add_assessment(quiz.title, [[items[0] for items in lists] for lists in item_lists])
        else:
            for index, version in enumerate(quiz.questions[0].versions):
                title = quiz.format_version_title(quiz.title, version)
                if version.student:
                    title = self._messages.format_plain(
                        "quiz.title.student", title=title, name=version.student
                    )
                self._add_assessment(title, [[item] for lists in item_lists for item in lists[index]])
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for path, content in {"imsmanifest.xml": serialize_xml(self._manifest), **self._files}.items():
                entry = zipfile.ZipInfo(path)  # has a fixed date, so equal quizzes give equal files
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return stream.getvalue()

    def _iter_items(self, question: QuizQuestion, version: QuizVersion) -> Iterator[_Item]:
        for part in version.parts:
            title = self._quiz.format_version_title(f"{question.title} {part.label}".strip(), version)
            weights = part.allocate_weights(UNITS_PER_POINT)
            for gap in part.gaps:
                yield _Item(title, version, part, self._scale_small_value(gap), weights[gap.name])
            if part.essay_marks is not None:
                yield _Item(title, version, part, None, Fraction(part.essay_marks))

    def _scale_small_value(self, gap: Gap) -> Gap:
        """Ask for a power of ten times the value, if the input field would cut off its required digits."""
        if isinstance(gap, ChoiceGap) or gap.shown.adjusted() >= 0 or _accepts_rounded_input(gap):
            return gap
        exponent = -gap.shown.adjusted()
        power = self._messages.lay_out_math("10**exponent", exponent=exponent)
        prompt = self._messages.format_message("quiz.scaled", symbol=gap.prompt, power=power)
        return replace(gap.scale_by_power(exponent), prompt=prompt, note=())

    def _store_picture(self, picture: Picture) -> str:
        identifier = _compute_identifier(picture.svg)
        path = f"images/{identifier}.png"
        if path not in self._files:
            self._add_resource(identifier, "webcontent", path, picture.to_png(SCREEN_DPI)).set("href", path)
        return f"%24IMS-CC-FILEBASE%24/{path}"

    def _add_resource(self, identifier: str, resource_type: str, path: str, content: str | bytes) -> Element:
        self._files[path] = content
        resource = add_element(self._resources, "resource", identifier=identifier, type=resource_type)
        add_element(resource, "file", href=path)
        return resource

    def _add_assessment(self, title: str, groups: Sequence[Sequence[_Item]]) -> None:
        """Each student gets one item of each of `groups`."""
        # An import replaces any earlier quiz with the same identifier.
        prompts = [self._render_prompt(item) for items in groups for item in items]
        identifier = _compute_identifier("".join([title, *prompts]))
        root = Element("questestinterop", xmlns=_QTI_NAMESPACE)
        assessment = add_element(root, "assessment", ident=identifier, title=_format_title(title))
        root_section = add_element(assessment, "section", ident="root_section")
        for group_number, items in enumerate(groups, 1):
            section, group_id = root_section, f"{identifier}_{group_number}"
            if len(items) > 1:
                group_title = _format_title(self._quiz.questions[group_number - 1].title)
                section = add_element(root_section, "section", ident=group_id, title=group_title)
                selection = add_element(section, "selection_ordering/selection")
                add_element(selection, "selection_number", "1")
                add_element(selection, "selection_extension/points_per_item", _format_points(items[0].points))
            for item_number, item in enumerate(items, 1):
                self._add_item(section, f"{group_id}_{item_number}", item)
        settings = Element("quiz", identifier=identifier, xmlns=_SETTINGS_NAMESPACE)
        add_element(settings, "title", _format_title(title))
        add_element(settings, "description", self._html.render_paragraphs(self._quiz.instructions))
        add_element(settings, "shuffle_answers", "false")
        add_element(settings, "quiz_type", "assignment")
        add_element(
            settings, "points_possible", _format_points(sum((g[0].points for g in groups), Fraction()))
        )
        add_element(settings, "show_correct_answers", "true")
        add_element(settings, "available", "false")
        settings_id, settings_path = f"{identifier}_settings", f"{identifier}/assessment_meta.xml"
        path = f"{identifier}/{identifier}.xml"
        resource = self._add_resource(identifier, "imsqti_xmlv1p2", path, serialize_xml(root))
        add_element(resource, "dependency", identifierref=settings_id)
        resource = self._add_resource(settings_id, _SETTINGS_TYPE, settings_path, serialize_xml(settings))
        resource.set("href", settings_path)

    def _add_item(self, section: Element, identifier: str, item: _Item) -> None:
        gap, html = item.gap, self._html
        element = add_element(section, "item", ident=identifier, title=_format_title(item.title))
        question_type = "multiple_choice" if isinstance(gap, ChoiceGap) else "numerical" if gap else "essay"
        metadata = add_element(element, "itemmetadata/qtimetadata")
        for label, entry in (
            ("question_type", f"{question_type}_question"),
            ("points_possible", _format_points(item.points)),
        ):
            field = add_element(metadata, "qtimetadatafield")
            add_element(field, "fieldlabel", label)
            add_element(field, "fieldentry", entry)
        presentation = add_element(element, "presentation")
        _add_material(presentation, self._render_prompt(item))
        processing = add_element(element, "resprocessing")
        add_element(
            processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"
        )
        solution = self._render_shared_blocks(item.part.solution)
        if item.part is item.version.parts[-1]:
            solution += self._render_shared_blocks(item.version.appendix)
        _add_feedback(element, processing, "general_fb", solution)
        if isinstance(gap, ChoiceGap):
            response = add_element(presentation, "response_lid", ident=RESPONSE_ID, rcardinality="Single")
            choices = add_element(response, "render_choice")
            for index, choice in enumerate(gap.choices):
                option = add_element(choices, "response_label", ident=f"choice{index + 1}")
                add_element(option, "material/mattext", to_plain_text(choice), texttype="text/plain")
            correct_id = f"choice{gap.correct_index + 1}"
            add_element(_add_scoring_condition(processing), "varequal", correct_id, respident=RESPONSE_ID)
            _add_feedback(element, processing, "general_incorrect_fb", html.render_paragraphs([gap.feedback]))
            return
        response = add_element(presentation, "response_str", ident=RESPONSE_ID, rcardinality="Single")
        field = add_element(response, "render_fib", fibtype="Decimal" if gap else "String")
        add_element(field, "response_label", ident="answer1")
        if gap:
            for accepted in _list_accepted_ranges(gap):
                _add_range(_add_scoring_condition(processing), accepted)
            _add_feedback(element, processing, "general_incorrect_fb", self._render_slips(gap))

    def _render_shared_blocks(self, blocks: Sequence[Block]) -> str:
        """Render `blocks` of the quiz once, however many items repeat them."""
        if id(blocks) not in self._markup_by_id:
            self._markup_by_id[id(blocks)] = self._html.render_blocks(blocks)
        return self._markup_by_id[id(blocks)]

    def _render_prompt(self, item: _Item) -> str:
        """Every item repeats the data, since Canvas may show one at a time."""
        closing: list[Text] = [self._messages.format_message("quiz.essay.only")] if item.part.answers else []
        if isinstance(item.gap, ChoiceGap):
            closing = [item.gap.prompt]
        elif item.gap:
            value = item.gap.prompt
            if item.gap.note:
                value = self._messages.format_message("quiz.noted", value=value, note=item.gap.note)
            closing = [self._messages.format_message("quiz.enter", value=value)]
            closing[0] += (" ", *item.version.instructions)
        html, part = self._html, item.part
        pieces = [
            self._render_shared_blocks(item.version.statement),
            html.render_paragraphs(part.paragraphs, part.label),
            self._render_shared_blocks(part.hints) if item.gap else "",
            html.render_paragraphs(closing),
        ]
        return "\n".join(filter(None, pieces))

    def _render_slips(self, gap: NumericGap) -> str:
        if not gap.wrong:
            return ""
        items = tuple(
            self._messages.format_message("quiz.slip.listed", value=wrong.value, feedback=feedback)
            for wrong, feedback in gap.wrong
        )
        return self._html.render_blocks(
            [Sentence(self._messages.format_message("quiz.slip.heading")), Bullets(items)]
        )


def _fits_group(item_lists: Sequence[Sequence[_Item]]) -> bool:
    """Return whether every version is one item, and all have the same points."""
    return all(len(items) == 1 and items[0].points == item_lists[0][0].points for items in item_lists)


def _list_accepted_ranges(gap: NumericGap) -> list[AnswerRange]:
    """Return the accepted ranges, and the right answer as Canvas's input field rounds it."""
    ranges = [response.range for response in gap.accepted]
    if not _accepts_rounded_input(gap):
        ranges.append(build_single_value(_round_input(gap.shown)))
    return ranges


def _round_input(number: Decimal) -> Decimal:
    return number.quantize(INPUT_RESOLUTION, ROUND_HALF_UP, UNLIMITED_CONTEXT)


def _accepts_rounded_input(gap: NumericGap) -> bool:
    return any(_round_input(gap.shown) in response.range for response in gap.accepted)


def _add_range(condition: Element, accepted: AnswerRange) -> None:
    if accepted.low == accepted.high:
        condition = add_element(condition, "or")
        add_element(condition, "varequal", format_decimal(accepted.low), respident=RESPONSE_ID)
        condition = add_element(condition, "and")
    add_element(condition, "vargte", format_decimal(accepted.low), respident=RESPONSE_ID)
    add_element(condition, "varlte", format_decimal(accepted.high), respident=RESPONSE_ID)


def _add_scoring_condition(processing: Element) -> Element:
    """Return the empty test of a new condition that gives full marks."""
    condition = add_element(processing, "respcondition", **{"continue": "No"})
    test = add_element(condition, "conditionvar")
    add_element(condition, "setvar", "100", action="Set", varname="SCORE")
    return test


def _add_feedback(item: Element, processing: Element, identifier: str, markup: str) -> None:
    """Show `markup` for any response that no earlier condition has scored."""
    if markup:
        condition = add_element(processing, "respcondition", **{"continue": "Yes"})
        add_element(condition, "conditionvar/other")
        add_element(condition, "displayfeedback", feedbacktype="Response", linkrefid=identifier)
        _add_material(add_element(add_element(item, "itemfeedback", ident=identifier), "flow_mat"), markup)


def _add_material(parent: Element, markup: str) -> None:
    add_element(parent, "material/mattext", f"<div>{markup}</div>", texttype="text/html")


def _compute_identifier(content: str) -> str:
    return f"h{hashlib.sha256(content.encode(errors='replace')).hexdigest()[:24]}"


def _format_points(points: Fraction) -> str:
    return format_decimal(Decimal(points.numerator) / points.denominator)


def _format_title(title: str) -> str:
    return sanitize_text(title)[:MAX_TITLE_LENGTH]
