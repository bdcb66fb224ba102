"""Submits the Solve form as a browser does, and builds files to open with it."""

from io import BytesIO

import openpyxl
from web.helpers import HtmlPage
from werkzeug.datastructures import MultiDict


class FormPage(HtmlPage):
    """A response, with the `fields` that a browser would submit from it."""

    def __init__(self, client, markup):
        super().__init__(markup)
        self.client, self.markup, self.fields = client, markup, MultiDict()
        for tag, attributes in self.elements:
            name, input_type = attributes.get("name"), attributes.get("type")
            if tag == "select":
                select_name = name
            elif tag == "option" and "selected" in attributes:
                self.fields[select_name] = attributes["value"]
            elif tag == "textarea":
                self.fields[name] = "".join(self._texts[name]).removeprefix("\n")
            elif input_type in ("checkbox", "radio"):
                if "checked" in attributes:
                    self.fields.add(name, attributes.get("value", "on"))
            elif tag == "input" and input_type != "file":
                self.fields.add(name, attributes["value"])

    def submit(self, changes=None, path="/"):
        fields = self.fields.copy()
        for name, value in (changes or {}).items():
            fields.setlist(name, value if isinstance(value, list) else [value])
        return FormPage(self.client, self.client.post(path, data=fields).text)

    def open_file(self, name, content, **changes):
        content = content.encode() if isinstance(content, str) else content
        return self.submit({"file": (BytesIO(content), name), **changes})


def get_page(client, path="/"):
    return FormPage(client, client.get(path).text)


def build_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(content := BytesIO())
    return content.getvalue()
