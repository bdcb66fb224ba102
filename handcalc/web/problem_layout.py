"""The fields of the problem form, which Solve and Check my work share."""

from dataclasses import dataclass
from functools import lru_cache

from handcalc.core.topic import Topic
from handcalc.inputs.loader import list_accepted_options
from handcalc.inputs.model import InputSpec
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options
from handcalc.web.fields import Field, format_label
from handcalc.web.form_layout import FormLayout
from handcalc.web.page import Form
from handcalc.web.topic_selection import get_form_topic

GIVEN_PREFIX = "given."
UNKNOWN_GIVEN_FIELD = "unknown_given"  # the figure that determines an unknown letter in the data
FILE_MENU_FIELDS = ("sheet", "pick")


@dataclass(frozen=True)
class ColumnField:
    """The menu, or the checkboxes, that assign columns of a pasted table to the option `name`."""

    name: str
    label: str
    symbol: str = ""
    prompt: str = "Which column holds the values?"
    is_multiple: bool = False
    empty_label: str = ""  # set for an optional column, which may also hold text


def get_list_field_name(input_spec: InputSpec) -> str:
    return f"{input_spec.name}_values"


def has_list_per_line(input_spec: InputSpec) -> bool:
    """Return whether each typed line is a list of its own, such as a group or a row of counts."""
    return input_spec.kind not in ("column", "columns", "counts")


class ProblemLayout(FormLayout):
    """A problem has one of three sources: a table, typed lists or summary figures."""

    def __init__(self, topic: Topic) -> None:
        accepted_names = {*list_accepted_options(topic), *FILE_MENU_FIELDS}
        declared_options = get_declared_options(ProblemOptions)
        super().__init__(
            topic,
            "problem",
            {name: option for name, option in declared_options.items() if name in accepted_names},
        )
        self.column_fields = self._build_column_fields()
        # An option that names a column also takes typed values, unless it is declared as text.
        input_names = {spec.name for spec in topic.inputs}
        self.list_specs = [*topic.inputs] + [
            InputSpec(name, "column")
            for name in self.column_fields
            if name not in input_names and self.options[name].kind != "text"
        ]
        self.label_names = self._add_label_fields()
        self.givens = [given for given in topic.form.givens if not given.applies_with_data]
        for given in topic.form.givens:
            name, label = GIVEN_PREFIX + given.name, f"{given.description}, {given.symbol.replace('_', ' ')}"
            self.add_field(name, label=label, placeholder="If it is known", is_wide=True)
        if "unknown" in self.options:
            self.add_field(UNKNOWN_GIVEN_FIELD, option="given", sources=("table", "lists"))
        # The fields that hold the numbers. Only those of the selected source count.
        self.data_names: dict[str, list[str]] = {}
        if topic.inputs:
            self.add_field("data")
            self.data_names = {
                "table": ["data"],
                "lists": [self._add_list_field(spec) for spec in self.list_specs],
            }
        box_names = [GIVEN_PREFIX + given.name for given in self.givens]
        self.data_names["summary"] = [*box_names, *self.form_config["summary"]]
        self.arrange_options(
            [*self.column_fields, *self.label_names, *self.data_names["summary"], *FILE_MENU_FIELDS],
            [GIVEN_PREFIX + given.name for given in topic.form.givens if given.applies_with_data],
        )

    def _get_kind_wording(self, input_spec: InputSpec, control: str) -> dict[str, object]:
        return dict(self.form_config["input_kinds"].get(input_spec.kind, {}).get(control, {}))

    def _build_column_fields(self) -> dict[str, ColumnField]:
        """Return a field for each input, and for each other option that names a column."""
        wording = {}
        for spec in self.topic.inputs:
            self.add_field(spec.name, label=spec.label or format_label(spec.name))
            wording[spec.name] = {"label": self.fields[spec.name].label, "is_multiple": spec.kind != "column"}
            wording[spec.name] |= self._get_kind_wording(spec, "column")
            if spec.is_frequency:
                wording[spec.name]["empty_label"] = "None"
        for name, option in self.options.items():
            if option.metavar == "COLUMN" and name not in wording:
                wording[name] = {"label": self.fields[name].label, "empty_label": "None"}
        fields = [
            ColumnField(name, **defaults | self.form_config["columns"].get(name, {}))
            for name, defaults in wording.items()
        ]
        # Menus come first, since a column that is chosen twice stays with its first field.
        return {field.name: field for field in sorted(fields, key=lambda field: field.is_multiple)}

    def _add_list_field(self, input_spec: InputSpec) -> str:
        name = get_list_field_name(input_spec)
        defaults = {"label": input_spec.label or format_label(name), "line_count": 2}
        self.add_field(name, **defaults | self._get_kind_wording(input_spec, "list"))
        return name

    def _add_label_fields(self) -> list[str]:
        """Add the fields for the names and units that a table has in its header."""
        names = [name for name in ("group_name", "category", "by_name") if name in self.options]
        specs = [spec for spec in self.topic.inputs if not (spec.is_frequency or spec.is_probability)]
        for spec in specs:
            subject = "the variable" if len(specs) == 1 else spec.name
            for attribute in ("name", "unit"):
                if (name := f"{spec.name}_{attribute}") in self.options:
                    wording: dict[str, object] = {"label": f"{attribute.capitalize()} of {subject}"}
                    self.add_field(name, **wording | self._get_kind_wording(spec, attribute))
                    names.append(name)
        return names

    def get_source(self, form: Form) -> str:
        return form["source"] if form.get("source") in self.data_names else next(iter(self.data_names))

    def list_active_fields(self, source: str) -> list[Field]:
        """Return the fields that state a problem from `source`."""
        source_names = self.column_fields if source == "table" else self.label_names
        fields = self.get_fields([*self.data_names[source], *source_names, *self.option_field_names])
        return [field for field in fields if not field.sources or source in field.sources]

    def map_options_to_fields(self, source: str) -> dict[str, Field]:
        """Return the field in which each option is entered with `source`."""
        fields = {field.option: field for field in self.list_active_fields(source) if field.option}
        if source == "lists":
            fields |= {spec.name: self.fields[get_list_field_name(spec)] for spec in self.list_specs}
        return fields


build_problem_layout = lru_cache(maxsize=64)(ProblemLayout)


def get_problem_layout(form: Form) -> ProblemLayout:
    return build_problem_layout(get_form_topic(form))
