"""Builds a Problem from a source and options."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from handcalc.errors import InputError, MissingTopicError
from handcalc.inputs.class_intervals import is_class
from handcalc.inputs.dataset_loader import choose_input_columns, load_dataset, load_table
from handcalc.inputs.model import InputSpec, Pack, PackEntry, Problem
from handcalc.inputs.option_values import parse_alpha, parse_option_values
from handcalc.inputs.printout_source import read_printout_options
from handcalc.inputs.problem_files import (
    ProblemFile,
    ProblemSpec,
    is_formula_sheet_path,
    open_source,
    validate_given_keys,
)
from handcalc.inputs.sources import Source, get_source_path
from handcalc.inputs.tables.table import Table
from handcalc.inputs.value_lists import parse_givens, split_givens
from handcalc.options.common import SINGLE_VARIABLE_TOPIC, ProblemOptions, StyleOptions
from handcalc.options.declaration import (
    apply_defaults,
    format_flag,
    get_declared_options,
    to_list,
    validate_options,
)

__all__ = ["Source", "choose_input_columns", "load_pack", "load_problem", "preview_table"]

if TYPE_CHECKING:
    from handcalc.core.topic import Topic

TopicLookup: TypeAlias = "Callable[[str | None], Topic]"
COMMON_OPTIONS = {
    "topic",
    "sheet",
    "decimal_mark",
    "given",
    "find",
    "story",
    *get_declared_options(StyleOptions),
} - {"notation"}

OPTIONS_BY_INPUT_KIND = {
    "groups": {"by", "group_name"},
    "counts": {"category", "expected"},
    "count-table": {"by", "by_name", "category", "group_name"},
}


def load_problem(data: Source | None, options: Mapping[str, object], get_topic: TopicLookup) -> Problem:
    """Return the problem that `data` and `options` state. `options` override those of a problem file."""
    flags = validate_explicit_options(options)
    return build_problem(_load_spec(data, flags.pop("pick", None)), flags, get_source_path(data), get_topic)


def preview_table(
    data: Source, options: Mapping[str, object], input_specs: Sequence[InputSpec] = ()
) -> Table | None:
    """Return the table before its columns are chosen, or None for a problem file without a table.

    Without `input_specs`, it is read as paired columns. `Table.labels` are the values that select a column.
    """
    flags = validate_explicit_options(options)
    spec = _load_spec(data, flags.pop("pick", None))
    explicit_options = merge_options(validate_explicit_options(spec.options), flags)
    return None if spec.data is None else load_table(spec.data, explicit_options, input_specs)


def load_pack(data: Source, options: Mapping[str, object], get_topic: TopicLookup) -> Pack | None:
    """Return every problem of a pack with `options` applied, or None if `data` is not a pack.

    Standard input can be read only once: to try this and then `load_problem`, pass both `load_bytes("-")`.
    """
    flags = validate_explicit_options(options)
    source = open_source(data)
    if not isinstance(source, ProblemFile) or not source.is_pack:
        return None
    if "pick" in flags:
        raise InputError("--pick chooses one problem, but here the whole pack is used: leave it out.", "pick")
    entries = []
    for number, spec in enumerate(source.specs, 1):
        try:
            entries.append(
                PackEntry(
                    build_problem(spec, flags, get_source_path(data), get_topic), spec.student, spec.work
                )
            )
        except InputError as error:
            raise InputError(f"Problem {number} of the pack: {error}", error.option) from None
    return Pack(tuple(entries), source.seed)


def _load_spec(data: Source | None, pick: int | None) -> ProblemSpec:
    source = None if data is None else open_source(data)
    if isinstance(source, ProblemFile):
        return source.select_spec(pick)
    if pick is not None:
        raise InputError("--pick chooses a problem from a pack, and no pack is given: leave it out.", "pick")
    return ProblemSpec({}, source)


def validate_explicit_options(options: Mapping[str, object]) -> dict[str, Any]:
    """A command line has () for an option that was not repeated, and a form has "" for an empty field."""
    return validate_options(
        ProblemOptions, {name: None if _is_blank(value) else value for name, value in options.items()}
    )


def _is_blank(value: object) -> bool:
    if isinstance(value, tuple) or (isinstance(value, list) and value):
        return all(isinstance(item, str) and not item.strip() for item in value)
    return isinstance(value, str) and not value.strip()


def merge_options(file: dict[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    if flags.keys() & {"decimals", "figures"}:
        file = {name: value for name, value in file.items() if name not in ("decimals", "figures")}
    for flag, overridden in ("exact", "round_steps"), ("round_steps", "exact"):
        if flags.get(flag):
            file = {name: value for name, value in file.items() if name != overridden}
    merged = file | flags
    if "given" in file and "given" in flags:
        new = split_givens(flags["given"])
        replaced = {name.casefold() for name, _ in new}
        kept = [pair for pair in split_givens(file["given"]) if pair[0].casefold() not in replaced]
        merged["given"] = [{name: text} for name, text in kept + new]
    return {name: value for name, value in merged.items() if value is not False}


def _merge_printout_options(
    printout_options: dict[str, Any], options: dict[str, Any], topic: Topic
) -> dict[str, Any]:
    """The blank cells of a printout are found in addition to --find."""
    for input_spec in topic.inputs:
        if input_spec.name in options:
            message = f"The file is a printout, which has no column for {format_flag(input_spec.name)}"
            raise InputError(f"{message}: leave it out.", input_spec.name)
    merged = merge_options(printout_options, options)
    merged.pop("sheet", None)
    if "find" in printout_options:
        merged["find"] = [*printout_options["find"], *to_list(options.get("find"))]
    return merged


def build_problem(
    spec: ProblemSpec,
    flags: dict[str, Any],
    path: Path | None,
    get_topic: TopicLookup,
    table_by_topic: dict[str, Table] | None = None,
) -> Problem:
    """`table_by_topic` holds the tables already parsed from `spec.data`, when the topic is inferred."""
    tables = table_by_topic or {}

    def get_table(topic: Topic) -> Table:
        assert spec.data is not None
        if topic.name not in tables:
            tables[topic.name] = load_table(spec.data, explicit_options, topic.inputs)
        return tables[topic.name]

    explicit_options = merge_options(validate_explicit_options(spec.options), flags)
    if "decimals" in explicit_options and "figures" in explicit_options:
        raise InputError("--decimals and --figures both set the rounding: keep one of them.", "figures")
    if "exact" in explicit_options and "round_steps" in explicit_options:
        raise InputError("--exact cannot be combined with --round-steps; leave one of them out.", "exact")
    topic = get_topic(explicit_options.get("topic"))
    validate_given_keys(spec, list_accepted_options(topic))
    data_path = get_source_path(spec.data)
    if printout_options := read_printout_options(spec.data, topic, explicit_options):
        explicit_options = _merge_printout_options(printout_options, explicit_options, topic)
        spec = replace(spec, data=None)
    options = apply_defaults(ProblemOptions, explicit_options)
    try:
        _validate_topic_options(topic, explicit_options)
        data, table = load_dataset(spec, options, topic, get_table)
    except InputError as error:
        if "topic" in explicit_options:
            raise
        if not _has_single_variable(
            spec, explicit_options, get_topic(SINGLE_VARIABLE_TOPIC), topic, get_table
        ):
            has_source = spec.data is not None
            if not accepts_options(topic, explicit_options.keys(), has_source):
                raise MissingTopicError(str(error), error.option, explicit_options, has_source) from None
            raise
        return build_problem(spec, flags | {"topic": SINGLE_VARIABLE_TOPIC}, path, get_topic, tables)
    topic_name = explicit_options.get("topic", "")
    topic_path = Path(topic_name) if is_formula_sheet_path(topic_name) else None
    parsed_options = parse_option_values(options, data, table)
    confidence, *other_levels = parsed_options["confidence"]
    if other_levels and not topic.accepts_several_levels:
        raise InputError(f"--topic {topic.name} takes one --confidence level at a time.", "confidence")
    if data:
        options |= data.implied_options
        explicit_options |= data.implied_options
    return Problem(
        topic=topic,
        options=options,
        explicit_options=frozenset(explicit_options),
        data=data,
        givens=parse_givens(options.get("given"), options.get("decimal_mark")),
        parsed_options=parsed_options,
        confidence=confidence,
        alpha=parse_alpha(options["alpha"]),
        stored_options=frozenset(explicit_options.keys() - flags.keys()),
        source_paths=tuple(filter(None, (path, data_path, topic_path))),
    )


def _has_single_variable(
    spec: ProblemSpec,
    options: Mapping[str, Any],
    topic: Topic,
    default_topic: Topic,
    get_table: Callable[[Topic], Table],
) -> bool:
    """Return whether the problem is one column of numbers for `topic`, with any frequencies, and no more."""
    if not options.keys() <= list_accepted_options(topic) or (
        "given" in options and "unknown" not in options
    ):
        return False
    if spec.data is None:
        values = to_list(options.get("x"))
        texts = (str(value).strip() for value in values)
        return len(values) == 1 or all(" " not in text or is_class(text) for text in texts)
    try:
        table = get_table(topic)
        used_indexes = set(chain(*choose_input_columns(table, topic.inputs, options).values()))
        default_table = get_table(default_topic)
    except InputError:
        return False
    # A column with any digits may be a second variable that is mistyped, and 1,5 may be a pair.
    is_one_line = all(len(column.cells) <= 1 for column in default_table.columns)
    return all(
        sum(
            any(map(str.isdigit, "".join(column.cells[:20])))
            and not (column.is_index and index not in used_indexes)
            for index, column in enumerate(candidate.columns)
        )
        <= len(used_indexes)
        for candidate in ([table] if is_one_line else [table, default_table])
    )


def list_accepted_options(topic: Topic) -> set[str]:
    names = COMMON_OPTIONS | topic.option_names
    for input_spec in topic.inputs:
        names |= {input_spec.name, f"{input_spec.name}_name", f"{input_spec.name}_unit"}
        names |= OPTIONS_BY_INPUT_KIND.get(input_spec.kind, set())
        if input_spec.has_counts:
            names.remove(f"{input_spec.name}_unit")
        if input_spec.is_probability or input_spec.is_frequency:
            names -= {f"{input_spec.name}_name", f"{input_spec.name}_unit"}
    return names


def accepts_options(topic: Topic, option_names: Set[str], has_source: bool) -> bool:
    """Return whether `topic` takes all `option_names`, and they have all or none of its typed inputs."""
    required_names = {spec.name for spec in topic.inputs if not spec.is_optional}
    if has_source:
        has_inputs = bool(topic.inputs)
    else:
        has_inputs = required_names <= option_names or required_names.isdisjoint(option_names)
    return has_inputs and option_names <= list_accepted_options(topic)


def _validate_topic_options(topic: Topic, explicit_options: Mapping[str, object]) -> None:
    accepted_names = list_accepted_options(topic)
    for name in explicit_options:
        if name not in accepted_names:
            advice = "leave it out" if "topic" in explicit_options else "set --topic, or leave it out"
            if name == "y" and any(spec.kind == "groups" for spec in topic.inputs):
                advice = "give each group as its own --x, or name a column of group labels with --by"
            raise InputError(f"{format_flag(name)} does not apply to --topic {topic.name}: {advice}.", name)
