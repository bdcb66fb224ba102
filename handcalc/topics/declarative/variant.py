"""All that decides which rules of a topic file apply to a problem; none of its numbers."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from handcalc.options.declaration import to_list


@dataclass(frozen=True)
class Variant:
    choices: tuple[tuple[str, object], ...]  # the values of the choice options and flags
    explicit_options: frozenset[str]
    given_names: frozenset[str] = frozenset()
    has_data: bool = False
    group_count: int = 0
    shares_critical_value: bool = True  # the test and the interval cut off the same tail area
    has_nonzero_null: bool = False
    has_usual_confidence: bool = True  # 95%
    details: Hashable = None  # whatever else the rules of a `DeclaredTopic` subclass depend on

    def get_choice(self, option: str) -> object:
        return dict(self.choices).get(option)

    def meets_condition(self, condition: Mapping[str, Any]) -> bool:
        """Return whether every entry of a `when` table holds."""
        return all(self._meets_requirement(key, value) for key, value in condition.items())

    def _meets_requirement(self, key: str, value: Any) -> bool:
        if key == "given":
            return self.given_names.issuperset(to_list(value))
        if isinstance(value, bool):
            facts = {"data": self.has_data, "nonzero_null": self.has_nonzero_null}
            return value == facts.get(key, key in self.explicit_options)
        return self.get_choice(key) in to_list(value)

    def is_selected(self, table: Mapping[str, Any]) -> bool:
        """Return whether `table` meets its `when`, and none of its `unless` conditions."""
        is_excluded = any(map(self.meets_condition, to_list(table.get("unless"))))
        return self.meets_condition(table.get("when", {})) and not is_excluded

    @staticmethod
    def list_options(table: Mapping[str, Any]) -> list[str]:
        """Return the keys of the conditions of `table`."""
        return [
            key for condition in (table.get("when", {}), *to_list(table.get("unless"))) for key in condition
        ]
