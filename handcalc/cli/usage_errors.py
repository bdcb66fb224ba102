"""Messages for command lines that have a value in the wrong position."""

import os
import re
from collections.abc import Sequence

import click

from handcalc.errors import InputError
from handcalc.options.declaration import is_misspelling

VALUE_PATTERN = re.compile(r"[-+]?[\d.,]*\d[,%]?|[<>=]+|[^=/\\]*=[^=]*")
QUOTING_ADVICE = 'put a value that has spaces in quotes, as in --x "1 2 3" or --given "n=10, p=0.3"'


class ProblemCommand(click.Command):
    """A command with the argument PROBLEM. Its usage errors say where a misplaced value belongs."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        ctx.allow_extra_args = True  # so that they are reported below
        try:
            extra_arguments = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            name, option_names = error.option_name.lstrip("-"), [str(item.name) for item in self.params]
            if "given" not in option_names or is_misspelling(name, option_names):
                raise
            advice = f"If it is a summary figure, write --given {name}=VALUE."
            raise click.UsageError(f"No such option '{error.option_name}'. {advice}", ctx) from None
        _validate_arguments(ctx, extra_arguments)
        return extra_arguments


def _validate_arguments(ctx: click.Context, extra_arguments: Sequence[str]) -> None:
    arguments = [
        ctx.params[parameter.name]
        for parameter in ctx.command.params
        if isinstance(parameter, click.Argument) and parameter.name and ctx.params[parameter.name]
    ]
    for argument in map(str, [*arguments, *extra_arguments]):
        is_count = "count" in ctx.params and argument.isdecimal()  # as in `practice 30`
        if argument == "-" or is_count or os.path.lexists(argument):
            continue
        if VALUE_PATTERN.fullmatch(argument):
            raise InputError(f"There is no file '{argument}': {QUOTING_ADVICE}.")
        if "." not in argument and _is_topic_name(argument):
            raise InputError(
                f"There is no file '{argument}': to choose that topic, write --topic {argument}."
            )
    if extra_arguments:
        message = f"Got unexpected extra arguments ({' '.join(extra_arguments)})"
        raise click.UsageError(f"{message}: name one file, and {QUOTING_ADVICE}.", ctx)


def _is_topic_name(text: str) -> bool:
    from handcalc.api.problems import list_topics

    return any(topic.name == text.lower() for topic in list_topics())
