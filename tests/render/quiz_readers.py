"""Reads and grades exported quizzes by the servers' rules. It shares no code with the printers."""

import html
import io
import re
import zipfile
from decimal import Decimal
from typing import NamedTuple

import lxml.etree
import lxml.html

GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?:(?<!&amp;)#(.*))?", re.DOTALL)
NUMBER_AND_TOLERANCE = re.compile(r"(-?\d+(?:\.\d+)?(?:e[-+]\d+)?):(\d+(?:\.\d+)?(?:e[-+]\d+)?)")


class Alternative(NamedTuple):
    is_correct: bool
    answer: str
    feedback: str

    @property
    def value_and_tolerance(self):
        return tuple(map(Decimal, NUMBER_AND_TOLERANCE.fullmatch(self.answer).groups()))


class ClozeGap(NamedTuple):
    weight: int
    kind: str
    alternatives: list

    def find_match(self, text):
        """Moodle grades by the first alternative whose interval holds the response."""
        for alternative in self.alternatives:
            value, tolerance = alternative.value_and_tolerance
            if abs(Decimal(text) - value) <= tolerance:
                return alternative
        return Alternative(False, "", "")


class MoodleQuestion(NamedTuple):
    category: str
    kind: str
    name: str
    markup: str
    marks: int
    gaps: list
    element: object


def to_visible_text(markup):
    return lxml.html.fromstring(f"<div>{markup}</div>").text_content()


def parse_gaps(markup):
    gaps = []
    for weight, kind, body in GAP.findall(markup):
        matches = [ALTERNATIVE.fullmatch(source) for source in body.split("~")]
        alternatives = [
            Alternative(
                match[1] == "=", *(to_visible_text(html.unescape(text)) for text in match.groups("")[1:])
            )
            for match in matches
        ]
        gaps.append(ClozeGap(int(weight), kind, alternatives))
    return gaps


def read_moodle(result):
    questions, category = [], None
    for element in lxml.etree.fromstring(result.export("moodle")):
        if element.get("type") == "category":
            category = element.findtext("category/text")
            continue
        markup, name = element.findtext("questiontext/text"), element.findtext("name/text")
        marks = int(element.findtext("defaultgrade"))
        questions.append(
            MoodleQuestion(category, element.get("type"), name, markup, marks, parse_gaps(markup), element)
        )
    return questions


class CanvasItem(NamedTuple):
    kind: str
    points: Decimal
    markup: str
    feedback: dict
    element: object

    def accepts_number(self, text):
        """Canvas rounds the response to 4 decimals, and counts every listed range as correct."""
        number = round(Decimal(text), 4)
        limits = zip(self.element.iter("{*}vargte"), self.element.iter("{*}varlte"), strict=True)
        return any(Decimal(low.text) <= number <= Decimal(high.text) for low, high in limits)


def parse_item(element):
    metadata = {label.text: entry.text for label, entry in element.iter("{*}qtimetadatafield")}
    feedback = {each.get("ident"): each.findtext(".//{*}mattext") for each in element.iter("{*}itemfeedback")}
    markup = element.findtext("{*}presentation/{*}material/{*}mattext")
    return CanvasItem(
        metadata["question_type"], Decimal(metadata["points_possible"]), markup, feedback, element
    )


def read_canvas(result):
    """Return the archive, and each assessment that its manifest lists with the items of that assessment."""
    archive = zipfile.ZipFile(io.BytesIO(result.export("canvas")))
    manifest = lxml.etree.fromstring(archive.read("imsmanifest.xml"))
    assert {file.get("href") for file in manifest.iter("{*}file")} == {*archive.namelist()} - {
        "imsmanifest.xml"
    }
    resources = manifest.iterfind(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
    assessments = [lxml.etree.fromstring(archive.read(file.get("href")))[0] for file in resources]
    return archive, [(each, list(map(parse_item, each.iter("{*}item")))) for each in assessments]
