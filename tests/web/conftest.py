import os
import pickle
import shutil

import pytest
from web.helpers import TIMEOUT_SECONDS, start_server

from handcalc.web.app import create_app

BROWSER_FLAGS = """--no-sandbox --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""


class InProcessWorkers:
    """Runs a job in the test's process, pickling it and its result as WorkerManager does."""

    def run_job(self, pool_name, job, is_abandoned):
        return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))()))


@pytest.fixture(scope="session")
def client():
    return create_app(InProcessWorkers()).test_client()


@pytest.fixture(scope="session")
def public_client():
    return create_app(InProcessWorkers(), local_only=False).test_client()


@pytest.fixture(scope="session")
def port():
    with start_server() as process:
        yield process.port


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if chromium is None:
        abort_test = pytest.fail if os.environ.get("HANDCALC_REQUIRE_BROWSER") == "1" else pytest.skip
        abort_test("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=TIMEOUT_SECONDS * 250)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS.split())


@pytest.fixture
def open_page(browser, port):
    """Opens a path in a new browser context. A console error or a cross-site request fails the test."""
    origin, contexts, errors = f"http://127.0.0.1:{port}", [], []

    def open_page(path="/", **options):
        context = browser.new_context(
            base_url=origin, permissions=["clipboard-read", "clipboard-write"], **options
        )
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request",
            lambda request: request.url.startswith((origin, "data:", "blob:")) or errors.append(request.url),
        )
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
