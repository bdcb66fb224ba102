"""Help that lists a command's main options first, and the others under headings."""

from collections.abc import Sequence
from typing import Any

import click

from handcalc.cli.usage_errors import ProblemCommand

OPTION_NAMES_BY_HEADING = {
    "Data": "x y given freq by probability unknown sheet decimal_mark pick",
    "Generated problems": "kind points direction strength tidy outlier",
    "What to find": "find event percentile",
    "Your book's conventions": "divisor quartiles tables notation",
    "Tests and intervals": "null tail alpha confidence pooled plus_four expected yates",
    "Regression": (
        "method model degree no_intercept log_base line code predict predict_x point remove_point "
        "add_point drop inference null_slope"
    ),
    "Names and text": (
        "title story x_name y_name x_unit y_unit x_letter y_letter category by_name group_name"
    ),
    "Rounding": "decimals figures exact round_steps decimal_comma",
    "Output": "format paper duplex all_rows templates",
}


class GroupedHelpCommand(ProblemCommand):
    """Lists `main_options` first, then any option that OPTION_NAMES_BY_HEADING omits, then the groups."""

    def __init__(self, *arguments: Any, main_options: Sequence[str], **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.main_options = main_options

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {
            str(parameter.name): record
            for parameter in self.get_params(ctx)
            if (record := parameter.get_help_record(ctx))
        }
        main_records = [records.pop(name) for name in self.main_options]
        groups = {
            heading: [records.pop(name) for name in names.split() if name in records]
            for heading, names in OPTION_NAMES_BY_HEADING.items()
        }
        with formatter.section("Main options"):
            formatter.write_dl([*main_records, *records.values()])
        super().format_epilog(ctx, formatter)
        for heading, group_records in groups.items():
            if group_records:
                with formatter.section(heading):
                    formatter.write_dl(group_records)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write nothing: `format_options` writes the examples below the main options."""
