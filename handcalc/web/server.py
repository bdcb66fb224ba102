"""Running the page under waitress."""

import errno
import logging
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from ipaddress import ip_address

import ifaddr
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from handcalc.errors import InputError
from handcalc.options.serve import ServeOptions
from handcalc.web import warmup
from handcalc.web.limits import MAX_REQUEST_BYTES, WORKER_POOLS
from handcalc.web.security import is_loopback
from handcalc.web.workers import WorkerManager

EXTRA_THREAD_COUNT = 8  # for stylesheets and error pages while every pool is full


def run_server(options: ServeOptions, print_message: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM."""
    with open_listener(options["host"], options["port"]) as listener, closing(WorkerManager()) as workers:
        host, port = listener.getsockname()[:2]

        def handle_interrupt(*_: object) -> None:
            _set_stop_handler(signal.SIG_IGN)
            workers.close()  # first, since waitress waits for the requests that wait for them
            raise KeyboardInterrupt

        def start_workers(pool_name: str, first_job: Callable[[], None]) -> None:
            # Processes inherit this, and so print no traceback for a Ctrl-C while they are starting.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            workers.start_pool(pool_name, first_job)
            _set_stop_handler(handle_interrupt)

        with suppress(KeyboardInterrupt):
            start_workers("page", warmup.warm_up_page_worker)
            server = _create_wsgi_server(listener, workers, is_loopback(host))
            start_workers("file", warmup.warm_up_file_worker)
            url = format_url(host, port)
            print_message(f"handcalc is at {url}\nKeep this window open while you use it. Ctrl-C stops it.")
            if ip_address(host).is_unspecified:
                print_message(describe_network_addresses(host, port))
            if not is_loopback(host):
                print_message(f"Anyone who can reach port {port} of this computer can use the page.")
            if not options["no_browser"]:  # a browser in the terminal would not return
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            server.run()
    print_message("handcalc has stopped.")


def _set_stop_handler(handler: Callable[..., None] | signal.Handlers) -> None:
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, handler)


def _create_wsgi_server(
    listener: socket.socket, workers: WorkerManager, local_only: bool
) -> BaseWSGIServer | MultiSocketServer:
    from handcalc.web.app import create_app  # slow, so it loads while the workers do

    app = create_app(workers, local_only)
    for path in ("/assets/sheet.css", "/"):  # loads the fonts and templates before the first request
        app.test_client().get(path)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Waitress accepts more than MAX_REQUEST_BYTES, so that the application reports a large upload.
    max_body_bytes = 4 * MAX_REQUEST_BYTES
    return create_server(
        app,
        sockets=[listener],
        ident="handcalc",
        threads=sum(config.max_requests for config in WORKER_POOLS.values()) + EXTRA_THREAD_COUNT,
        connection_limit=400,
        channel_request_lookahead=1,  # detects a disconnected client
        max_request_body_size=max_body_bytes,
        inbuf_overflow=max_body_bytes + 1,  # neither buffer may spill into a temporary file
        outbuf_overflow=sys.maxsize,
    )


def open_listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host or "127.0.0.1", port), family=family)
    except (OSError, TypeError) as error:
        code = error.errno if isinstance(error, OSError) else None
        if code == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another handcalc: stop that, or choose another port, "
                f"as in --port {port % 65535 + 1}.",
                "port",
            ) from None
        if code == errno.EACCES:
            raise InputError(f"Port {port} is reserved: choose another, as in --port 8000.", "port") from None
        raise InputError(f"'{host}' is no address of this computer: check --host.", "host") from None


def format_url(host: str, port: int) -> str:
    """Return the URL of the page for a browser on this computer."""
    if ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def describe_network_addresses(host: str, port: int) -> str:
    """Return the URLs at which other computers reach a server bound to `host`, which is 0.0.0.0 or ::.

    The addresses come from the operating system's interface table, so nothing is sent.
    """
    lines = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            address = ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            if address.version == ip_address(host).version and not (
                address.is_loopback or address.is_link_local
            ):
                lines.append(f"  {format_url(str(address), port)}  ({adapter.nice_name})")
    if not lines:
        return "This computer has no network address, so no other computer can open the page."
    return "\n".join(["On other computers, open:", *lines])
