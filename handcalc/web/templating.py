"""The templates of the web page. They are autoescaped, and --templates does not override them."""

from functools import cache

import jinja2
from markupsafe import Markup

from handcalc.render.templating import BUILT_IN_DIRECTORY

TEMPLATE_DIRECTORY = BUILT_IN_DIRECTORY / "web"


@cache
def _get_environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATE_DIRECTORY)
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def render_template(name: str, /, **values: object) -> Markup:
    return Markup(_get_environment().get_template(f"{name}.jinja").render(values))
