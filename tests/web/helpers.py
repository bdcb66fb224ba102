"""Starts `handcalc serve`, sends requests and parses the responses."""

import re
import subprocess
import sys
from contextlib import contextmanager
from decimal import ROUND_HALF_UP, Decimal
from html.parser import HTMLParser
from http.client import HTTPConnection
from io import BytesIO
from unicodedata import normalize
from urllib.parse import urlencode

from pypdf import PdfReader
from support import compute_textbook_line

SERVE_COMMAND = [sys.executable, "-c", "from handcalc.cli import main; main()", "serve", "--no-browser"]
TIMEOUT_SECONDS = 120  # only a hang takes this long


@contextmanager
def start_server(**popen_options):
    """Yield the server's process, with a `port` attribute."""
    with subprocess.Popen(
        [*SERVE_COMMAND, "--port", "0"], stderr=subprocess.PIPE, text=True, **popen_options
    ) as process:
        try:
            line = process.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", line)
            assert address, line + process.stderr.read()
            process.port = int(address[1])
            yield process
        finally:
            process.terminate()


def send_request(port, path, fields):
    """Return the connection, without reading the response."""
    connection = HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
    connection.request("POST", path, urlencode(fields), {"Content-Type": "application/x-www-form-urlencoded"})
    return connection


def read_response(connection):
    try:
        response = connection.getresponse()
        assert response.status == 200
        return HtmlPage(response.read().decode())
    finally:
        connection.close()


class HtmlPage(HTMLParser):
    """`elements` has each tag with its attributes; `page["id"]` is the text in that element."""

    def __init__(self, markup):
        super().__init__()
        self.elements, self._texts, self._open = [], {}, []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag not in ("input", "meta", "link", "wbr", "br"):
            self._open.append(self._texts.setdefault(dict(attributes).get("id"), []))

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        for texts in self._open:
            texts.append(data)

    def __getitem__(self, id):
        return "".join(self._texts[id]).strip()

    def get_attributes(self, id):
        return next(attributes for _, attributes in self.elements if attributes.get("id") == id)

    @property
    def summary(self):
        return normalize("NFC", self.get_attributes("form")["data-summary"])


def build_table_fields(xs, ys, heading="x,y"):
    return {"source": "table", "data": "\n".join([heading, *map("{},{}".format, xs, ys)])}


def format_rounded(fraction, decimal_count=4):
    exact = Decimal(fraction.numerator) / fraction.denominator
    return str(exact.quantize(Decimal(10) ** -decimal_count, ROUND_HALF_UP))


def matches_fitted_line(summary, xs, ys):
    """Return whether the equation in `summary` has the textbook's coefficients, to 4 decimals."""
    printed = re.fullmatch(r"ŷ = (\S+) ([+-]) (\S+)x", normalize("NFC", summary).replace("−", "-"))
    expected = [Decimal(format_rounded(value)) for value in compute_textbook_line(xs, ys)]
    return bool(printed) and [Decimal(printed[1]), Decimal(printed[2] + printed[3])] == expected


def extract_pdf_text(content):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages).split())
