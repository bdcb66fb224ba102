"""The workers' first jobs, which import the libraries before any request needs them."""

import gc

from werkzeug.datastructures import MultiDict

from handcalc.web.page import Page


def warm_up_page_worker() -> None:
    from handcalc.web import views

    pages = {name: views.VIEWS[name].job(Page(MultiDict())) for name in ("solve", "check", "worksheets")}
    box = min(pages["check"].template_values["boxes"])
    views.VIEWS["check"].job(Page(MultiDict({box: "6"})))
    gc.freeze()


def warm_up_file_worker() -> None:
    from handcalc.web import solve_view

    solve_view.export_solution(Page(MultiDict()))
    gc.freeze()
