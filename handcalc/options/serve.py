"""The options of the web server."""

from typing import Annotated, TypedDict

from handcalc.options.declaration import Option


class ServeOptions(TypedDict, total=False):
    host: Annotated[
        str, Option("The address to listen on; 0.0.0.0 lets other computers in.", "ADDRESS", "127.0.0.1")
    ]
    port: Annotated[int, Option("The port; 0 takes any free one.", "N", default=8000, bounds=(0, 65535))]
    no_browser: Annotated[bool, Option("Do not open the page in a browser.")]
