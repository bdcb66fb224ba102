from fractions import Fraction
from types import SimpleNamespace

import pytest

from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import Upload


def _list_values(variable):
    return [Fraction(numerator, variable.denominator) for numerator in variable.numerators]


def _read_data(source=None, /, **options):
    if isinstance(source, str | bytes):
        source = Upload(source.encode() if isinstance(source, str) else source)
    data = load_problem(source, options).data
    variables = data.variables
    return SimpleNamespace(
        x=_list_values(data.inputs["x"][0]),
        xs=list(map(_list_values, data.inputs["x"])),
        y=_list_values(data.inputs["y"][0]),
        names=[variable.name for variable in variables],
        units=[variable.unit for variable in variables],
        excluded_rows=[(row.location, row.reason) for row in data.excluded_rows],
    )


@pytest.fixture(scope="session")
def read_data():
    """The data of a source, as Fractions. A text or bytes is a file's content."""
    return _read_data


@pytest.fixture(scope="session")
def get_error_message():
    """The message with which `read` refuses."""

    def capture_message(source=None, /, **options):
        with pytest.raises(InputError) as error_info:
            _read_data(source, **options)
        return str(error_info.value)

    return capture_message
