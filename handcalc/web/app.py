"""The Flask application: it runs each request's job in a worker and renders the result."""

from collections.abc import Callable
from functools import cache, partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import TypeVar

from flask import Flask, Response, abort, request, send_file, url_for
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.options.output import FORMATS
from handcalc.render.formats import build_stylesheet
from handcalc.web import security
from handcalc.web.limits import MAX_FIELDS, MAX_REQUEST_BYTES
from handcalc.web.page import PAGE_LEVEL_OPTION, Page
from handcalc.web.templating import TEMPLATE_DIRECTORY, render_template
from handcalc.web.views import DOWNLOADS, TOO_LARGE_MESSAGE, VIEWS, render_page
from handcalc.web.workers import WorkerManager

ResultT = TypeVar("ResultT")
# Windows keeps media types in its registry, where they are often wrong.
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".toml": "application/toml",
} | {output_format.suffix: output_format.media_type for output_format in FORMATS.values()}
INTERNAL_ERROR_MESSAGE = "handcalc had an internal error; the window where it was started has the details."


def create_app(workers: WorkerManager, local_only: bool = True) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.request_class = security.InMemoryRequest
    max_body_bytes = MAX_REQUEST_BYTES + 200 * MAX_FIELDS  # each field has multipart headers
    app.config.update(
        MAX_CONTENT_LENGTH=max_body_bytes, MAX_FORM_MEMORY_SIZE=max_body_bytes, MAX_FORM_PARTS=MAX_FIELDS
    )
    if local_only:
        app.before_request(security.validate_host_header)
    app.before_request(security.validate_request_origin)
    app.after_request(security.add_security_headers)
    app.register_error_handler(HTTPException, _build_error_response)

    def handle_request(
        view: str,
        pool_name: str,
        job: Callable[[Page], ResultT],
        build_response: Callable[[ResultT], Response],
    ) -> Response:
        """Run `job`. After any error, return the form as it was submitted."""
        page, status = _parse_request(), 422
        try:
            return build_response(
                workers.run_job(
                    pool_name, partial(job, page), request.environ.get("waitress.client_disconnected", bool)
                )
            )
        except InputError as error:
            page.error = error
        except HTTPException as error:
            page.error, status = InputError(str(error.description), PAGE_LEVEL_OPTION), error.code or 500
        except Exception:
            app.logger.exception("%s failed", request.path)
            page.error, status = InputError(INTERNAL_ERROR_MESSAGE, PAGE_LEVEL_OPTION), 500
        return _build_page_response(view, page, status)

    def show_view(name: str) -> Response:
        pool_name = VIEWS[name].pool_name if request.method == "POST" else "page"  # a link is small
        return handle_request(name, pool_name, VIEWS[name].job, partial(_build_page_response, name))

    for name, view in VIEWS.items():
        app.add_url_rule(view.path, name, partial(show_view, name), methods=["GET", "POST"])

    @app.post("/download/<name>", endpoint="download")
    def download_file(name: str) -> Response:
        route = DOWNLOADS.get(name) or abort(404)
        return handle_request(
            route.view_name,
            route.pool_name,
            route.job,
            lambda download: send_file(
                BytesIO(download.content), _get_media_type(download.name), True, download.name
            ),
        )

    @app.get("/assets/<name>", endpoint="asset")
    def get_asset(name: str) -> Response:
        response = Response(_load_assets().get(name) or abort(404), mimetype=_get_media_type(name))
        response.add_etag()
        response.make_conditional(request)
        return response

    return app


def _parse_request() -> Page:
    fields = request.form if request.method == "POST" else request.args
    form = MultiDict([(name, text.replace("\r\n", "\n")) for name, text in fields.items(multi=True)])
    return Page(
        form,
        {name: Upload(file.read(), file.filename) for name, file in request.files.items() if file.filename},
        is_link=request.method != "POST",
        download_format=request.args.get("format", "pdf"),
    )


def _build_page_response(view: str, page: Page, status: int = 422) -> Response:
    """Invalid input in a link or from page.js gets status 200, since browsers log any other."""
    is_typing = request.method != "POST" or "Handcalc-Live" in request.headers
    is_success = page.error is None or (status == 422 and is_typing)
    return Response(render_page(view, page), 200 if is_success else status)


def _build_error_response(error: HTTPException) -> Response:
    message = TOO_LARGE_MESSAGE if isinstance(error, RequestEntityTooLarge) else error.description
    html = render_template("http_error", url_for=url_for, title=error.name.capitalize(), message=message)
    return Response(html, error.code, error.get_headers())


def _get_media_type(name: str) -> str:
    return MEDIA_TYPES[PurePosixPath(name).suffix]


@cache
def _load_assets() -> dict[str, str]:
    files = {
        path.name: path.read_text("utf-8")
        for path in TEMPLATE_DIRECTORY.iterdir()
        if path.suffix in (".css", ".js")
    }
    return files | {"sheet.css": build_stylesheet(), "icon.svg": render_template("icon.svg")}
