"""The order and the completeness of each command's help."""

import re
from importlib import import_module

import pytest
from click.testing import CliRunner

from handcalc.cli import handcalc
from handcalc.cli.grouped_help import OPTION_NAMES_BY_HEADING

COMMAND_NAMES = ("solve", "check", "worksheet", "practice")


def list_flags(help_text):
    return re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", help_text)


def list_options(command_name):
    parameters = import_module(f"handcalc.cli.{command_name}").command.params
    return [parameter for parameter in parameters if parameter.param_type_name == "option"]


@pytest.mark.parametrize("command_name", COMMAND_NAMES)
def test_help_lists_every_option_once(command_name):
    help_text = CliRunner().invoke(handcalc, [command_name, "--help"]).output
    expected_flags = ["--help", *(option.opts[-1] for option in list_options(command_name))]
    assert sorted(list_flags(help_text)) == sorted(expected_flags)


@pytest.mark.parametrize(
    ("command_name", "first_flag"),
    [("solve", "--topic"), ("check", "--work"), ("worksheet", "--output"), ("practice", "--topic")],
)
def test_few_options_precede_the_examples(command_name, first_flag):
    help_text = CliRunner().invoke(handcalc, [command_name, "--help"]).output
    main_flags = list_flags(help_text.partition("Examples:")[0])
    assert main_flags[0] == first_flag
    assert len(main_flags) <= 12


def test_headings_name_only_existing_options():
    option_names = {option.name for name in COMMAND_NAMES for option in list_options(name)}
    assert set(" ".join(OPTION_NAMES_BY_HEADING.values()).split()) <= option_names
