"""The digits that printed statistical tables give."""

from dataclasses import dataclass
from decimal import Decimal

from handcalc.engine.real import Real

# These lie almost midway between two rows of the z table, so books print a third decimal.
_MIDWAY_Z_VALUES = (Decimal("1.645"), Decimal("2.576"))
_Z_DECIMALS = 2


@dataclass(frozen=True)
class TableFormat:
    decimals: int | None  # of an entry; None for a z that is read off the table's margin
    statistic_decimals: int | None = None  # of the statistic whose area is looked up
    is_coarse: bool = False  # the checker offers table working as a convention of its own

    def round_entry(self, value: Real) -> Real:
        decimals = self.decimals
        if decimals is None:
            is_midway = abs(value.round_to_exponent(-_Z_DECIMALS - 1)) in _MIDWAY_Z_VALUES
            decimals = _Z_DECIMALS + 1 if is_midway else _Z_DECIMALS
        return Real.from_number(value.round_to_exponent(-decimals))


AREA_TABLE = TableFormat(4)
Z_AREA_TABLE = TableFormat(4, _Z_DECIMALS, is_coarse=True)
T_AREA_TABLE = TableFormat(4, 3)
Z_VALUE_TABLE = TableFormat(None, is_coarse=True)
CRITICAL_VALUE_TABLE = TableFormat(3)
F_VALUE_TABLE = TableFormat(2)
