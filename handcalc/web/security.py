"""Request validation and response headers."""

from io import BytesIO
from ipaddress import ip_address
from typing import IO, Any
from urllib.parse import urlsplit

from flask import Request, Response, request
from werkzeug.exceptions import Forbidden, MisdirectedRequest

SECURITY_HEADERS = {
    # The fonts are part of the stylesheet.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; font-src data:; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with no-referrer, our own forms would send "Origin: null"
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "private, no-cache",
}


class InMemoryRequest(Request):
    """Werkzeug would put a large upload in a temporary file."""

    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        return BytesIO()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def validate_host_header() -> None:
    """Reject a Host that is not loopback, which prevents DNS rebinding."""
    try:
        hostname = urlsplit(f"//{request.host}").hostname or ""
    except ValueError:
        hostname = ""
    if not is_loopback(hostname):
        raise MisdirectedRequest(
            "This page answers only to localhost: use the address that handcalc printed."
        )


def validate_request_origin() -> None:
    """Reject cross-site requests other than navigation by GET."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.origin
    if site:
        is_cross_site = site not in ("same-origin", "none")
    else:  # browsers send that header only to localhost and over HTTPS
        is_cross_site = origin is not None and origin.partition("://")[2] != request.host
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    if is_cross_site and not is_link:
        raise Forbidden(
            "This request came from another site: open handcalc's own page and send it from there."
        )


def add_security_headers(response: Response) -> Response:
    response.headers.update(SECURITY_HEADERS)
    return response
