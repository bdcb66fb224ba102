"""The download menus, which follow the table of formats."""

import io
import re

import docx
import pytest
from web.helpers import build_table_fields

PROBLEM = build_table_fields([1, 2, 3], [2, 4, 7])


@pytest.mark.parametrize(
    ("path", "name", "fields", "stem"),
    [
        ("/", "solution", PROBLEM, "solution"),
        ("/check", "worksheet", PROBLEM, "worksheet"),
        ("/worksheets", "keys", {"count": "1", "seed": "7"}, "keys-"),
    ],
)
def test_menu_downloads_word(client, path, name, fields, stem):
    url = f"/download/{name}?format=word"
    assert f'formaction="{url}"' in client.get(path).text
    response = client.post(url, data=fields)
    assert re.search(rf"filename={stem}[\w-]*\.docx", response.headers["Content-Disposition"])
    assert response.mimetype.endswith("wordprocessingml.document")
    assert docx.Document(io.BytesIO(response.data)).paragraphs[0].style.name == "Title"


@pytest.mark.parametrize(
    ("format", "expected"), [("csv", "CSV output is only for"), ("odt", "There is no format")]
)
def test_unavailable_format_is_refused(client, format, expected):
    response = client.post(f"/download/solution?format={format}", data=PROBLEM)
    assert response.status_code == 422
    assert expected in response.text
