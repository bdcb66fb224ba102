import logging
import signal

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores SIGINT, and the commands that the Ctrl-C tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def no_weasyprint_warning(caplog):
    """WeasyPrint only logs what it cannot lay out or fetch."""
    yield
    logged = [record for record in caplog.get_records("call") if record.name == "weasyprint"]
    assert not [record.getMessage() for record in logged if record.levelno >= logging.WARNING]
