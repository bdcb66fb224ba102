"""The layout of each operator and function, given those of its arguments. It decides every bracket."""

from collections.abc import Sequence
from decimal import Decimal
from enum import IntEnum
from typing import Literal, NamedTuple

from handcalc.engine.layout_nodes import (
    INVISIBLE_TIMES,
    Brackets,
    LayoutNode,
    Letter,
    MatrixNode,
    Number,
    Operator,
    Quotient,
    Root,
    Row,
    ScriptNode,
    Word,
    build_row,
)


class Precedence(IntEnum):
    SUM = 0
    NEGATIVE = 1
    QUOTIENT = 2
    PREFIXED = 3  # Σx, whose scope would extend to a following factor
    PRODUCT = 4
    POWER = 5
    ATOM = 6


class LayoutFragment(NamedTuple):
    node: LayoutNode
    precedence: Precedence = Precedence.ATOM
    starts_with_digit: bool = False  # a preceding factor then needs ×

    def bracket_if_weaker(self, min_precedence: Precedence, is_plain_text_only: bool = False) -> LayoutNode:
        if self.precedence >= min_precedence:
            return self.node
        return Brackets(self.node, is_plain_text_only=is_plain_text_only)


INFINITY = LayoutFragment(Word("∞"))
_INDEX = LayoutFragment(Letter("x"))  # of a sum of probabilities


def lay_out_sum(sign: str, left: LayoutFragment, right: LayoutFragment) -> LayoutFragment:
    row = build_row(left.node, Operator(sign), right.bracket_if_weaker(Precedence.QUOTIENT))
    return LayoutFragment(row, Precedence.SUM, left.starts_with_digit)


def lay_out_negation(operand: LayoutFragment) -> LayoutFragment:
    row = build_row(Operator("−", is_prefix=True), operand.bracket_if_weaker(Precedence.QUOTIENT))
    return LayoutFragment(row, Precedence.NEGATIVE)


def lay_out_product(left: LayoutFragment, right: LayoutFragment) -> LayoutFragment:
    left_node = _bracket_factor(left, Precedence.PRODUCT)
    # (Σx)(Σy), but nΣxy
    right_node = _bracket_factor(
        right, Precedence.PRODUCT if left.precedence == Precedence.PREFIXED else Precedence.PREFIXED
    )
    is_right_bracketed = right_node is not right.node
    if right.precedence == Precedence.QUOTIENT:
        sign = "×" if left.starts_with_digit else "·"
    elif right.starts_with_digit and (not is_right_bracketed or left.starts_with_digit):
        sign = "×"
    elif _starts_with_word(left.node) or _starts_with_word(right.node):
        sign = "×" if _ends_with_times_number(left_node) else "·"
    else:
        sign = INVISIBLE_TIMES
    ends_with_prefix = not is_right_bracketed and right.precedence == Precedence.PREFIXED
    return LayoutFragment(
        build_row(left_node, Operator(sign), right_node),
        Precedence.PREFIXED if ends_with_prefix else Precedence.PRODUCT,
        left.starts_with_digit and left.precedence != Precedence.NEGATIVE,
    )


def _ends_with_times_number(node: LayoutNode) -> bool:
    """Return whether `node` ends as 2 × 20 does, so that one line does not mix × and ·."""
    return isinstance(node, Row) and Operator("×") in node.items[-2:-1]


def _bracket_factor(factor: LayoutFragment, min_precedence: Precedence) -> LayoutNode:
    return factor.bracket_if_weaker(
        min_precedence, is_plain_text_only=factor.precedence == Precedence.QUOTIENT
    )


def _starts_with_word(node: LayoutNode) -> bool:
    """Return whether `node` starts with a word such as SE, which would merge with an adjacent letter."""
    if isinstance(node, Row):
        return isinstance(node.items[0], Word)
    return isinstance(node.base if isinstance(node, ScriptNode) else node, Word)


def lay_out_quotient(numerator: LayoutFragment, denominator: LayoutFragment) -> LayoutFragment:
    is_nested = isinstance(numerator.node, Quotient)  # (2/3)/5, since 2/3/5 reads two ways
    quotient = Quotient(
        numerator.bracket_if_weaker(
            Precedence.POWER if is_nested else Precedence.QUOTIENT, is_plain_text_only=True
        ),
        denominator.bracket_if_weaker(Precedence.POWER, is_plain_text_only=True),
    )
    return LayoutFragment(quotient, Precedence.QUOTIENT, starts_with_digit=True)


def lay_out_power(base: LayoutFragment, exponent: LayoutFragment) -> LayoutFragment:
    superscript = exponent.bracket_if_weaker(Precedence.ATOM, is_plain_text_only=True)
    if isinstance(base.node, ScriptNode) and base.node.superscript is None:
        return LayoutFragment(ScriptNode(base.node.base, base.node.subscript, superscript), Precedence.POWER)
    power = ScriptNode(base.bracket_if_weaker(Precedence.ATOM), superscript=superscript)
    return LayoutFragment(power, Precedence.POWER, base.starts_with_digit)


def lay_out_exponential(exponent: LayoutFragment) -> LayoutFragment:
    return lay_out_power(LayoutFragment(Letter("e")), exponent)


def lay_out_order_statistic(column: LayoutFragment, position: LayoutFragment) -> LayoutFragment:
    return LayoutFragment(ScriptNode(column.node, Brackets(position.node)))


def lay_out_listed_value(column: LayoutFragment, position: LayoutFragment) -> LayoutFragment:
    return LayoutFragment(ScriptNode(column.node, position.node))


def lay_out_pi() -> LayoutFragment:
    return LayoutFragment(Letter("π"))


def lay_out_factorial(count: LayoutFragment) -> LayoutFragment:
    row = build_row(count.bracket_if_weaker(Precedence.ATOM), Word("!"))
    return LayoutFragment(row, Precedence.POWER, count.starts_with_digit)


def lay_out_root(radicand: LayoutFragment) -> LayoutFragment:
    body = radicand.bracket_if_weaker(Precedence.ATOM, is_plain_text_only=True)
    return LayoutFragment(Root(body), Precedence.POWER)


def lay_out_delimited(kind: Literal["|", "⌈"], body: LayoutFragment) -> LayoutFragment:
    return LayoutFragment(Brackets(body.node, kind))


def lay_out_signed(magnitude: LayoutFragment, _sign_source: LayoutFragment) -> LayoutFragment:
    return LayoutFragment(build_row(Operator("±", is_prefix=True), magnitude.node), Precedence.NEGATIVE)


def lay_out_total(term: LayoutFragment) -> LayoutFragment:
    row = build_row(Operator("Σ", is_prefix=True), term.bracket_if_weaker(Precedence.PREFIXED))
    return LayoutFragment(row, Precedence.PREFIXED)


def lay_out_call(name: str, *arguments: LayoutFragment) -> LayoutFragment:
    body = _join_with_commas([argument.node for argument in arguments])
    return LayoutFragment(build_row(Word(name), Brackets(body)), Precedence.POWER)


def lay_out_ratio_of_degrees(name: str, angle: LayoutFragment) -> LayoutFragment:
    """Lay out sin(θ), and with a degree sign sin(30°) or sin(2 × 30°)."""
    items = angle.node.items if isinstance(angle.node, Row) else (angle.node,)
    if angle.precedence != Precedence.SUM and all(isinstance(item, Number | Operator) for item in items):
        angle = LayoutFragment(build_row(angle.node, Word("°")))
    return lay_out_call(name, angle)


def lay_out_tail_area(
    letter: str, relation: str, statistic: LayoutFragment, *degrees_of_freedom: LayoutFragment
) -> LayoutFragment:
    """Lay out P(Z > z), or P(T > t) with `degrees_of_freedom` as a subscript."""
    variable = lay_out_subscripted(letter, *degrees_of_freedom).node if degrees_of_freedom else Letter(letter)
    event = build_row(variable, Operator(relation), statistic.node)
    return LayoutFragment(build_row(Letter("P"), Brackets(event)))


def _show_brackets(node: LayoutNode) -> LayoutNode:
    """Without a fraction bar, (1 − C)/2 needs its brackets in every format."""
    return Brackets(node.body) if isinstance(node, Brackets) and node.is_plain_text_only else node


def lay_out_subscripted(letter: str, *subscripts: LayoutFragment) -> LayoutFragment:
    """Lay out `letter` with `subscripts`, in which a fraction is written on one line."""
    nodes = [
        build_row(_show_brackets(node.numerator), Word("/"), _show_brackets(node.denominator))
        if isinstance(node, Quotient)
        else node
        for node, _, _ in subscripts
    ]
    return LayoutFragment(ScriptNode(Letter(letter), _join_with_commas(nodes)))


def lay_out_chi2(*subscripts: LayoutFragment) -> LayoutFragment:
    node = lay_out_subscripted("χ", *subscripts).node
    assert isinstance(node, ScriptNode)
    return LayoutFragment(ScriptNode(node.base, node.subscript, Word("2")), Precedence.POWER)


def lay_out_chi2_tail_area(statistic: LayoutFragment, df: LayoutFragment) -> LayoutFragment:
    event = build_row(lay_out_chi2(df).node, Operator(">"), statistic.node)
    return LayoutFragment(build_row(Letter("P"), Brackets(event)))


def lay_out_margin_product(*_: LayoutFragment) -> LayoutFragment:
    return LayoutFragment(build_row(Word("row total"), Operator("×"), Word("column total")))


def lay_out_normal_quantile(area: LayoutFragment) -> LayoutFragment:
    function = lay_out_matrix_inverse(LayoutFragment(Word("Φ"))).node
    return LayoutFragment(build_row(function, Brackets(area.node)), Precedence.POWER)


def _lay_out_indexed_sum(first: LayoutFragment, last: LayoutFragment, term: LayoutFragment) -> LayoutFragment:
    sign = ScriptNode(Word("Σ"), build_row(_INDEX.node, Operator("="), first.node), last.node)
    return LayoutFragment(build_row(sign, Word(" "), term.node), Precedence.PREFIXED, starts_with_digit=True)


def lay_out_binomial_sum(
    first: LayoutFragment, last: LayoutFragment, n: LayoutFragment, p: LayoutFragment
) -> LayoutFragment:
    one = LayoutFragment(Number(Decimal(1)), starts_with_digit=True)
    successes = lay_out_product(lay_out_call("C", n, _INDEX), lay_out_power(p, _INDEX))
    failures = lay_out_power(lay_out_sum("−", one, p), lay_out_sum("−", n, _INDEX))
    return _lay_out_indexed_sum(first, last, lay_out_product(successes, failures))


def lay_out_poisson_sum(first: LayoutFragment, last: LayoutFragment, mean: LayoutFragment) -> LayoutFragment:
    numerator = lay_out_product(lay_out_exponential(lay_out_negation(mean)), lay_out_power(mean, _INDEX))
    return _lay_out_indexed_sum(first, last, lay_out_quotient(numerator, lay_out_factorial(_INDEX)))


def lay_out_list(*items: LayoutFragment) -> LayoutFragment:
    """Lay out a matrix row from its entries, or a matrix from its rows."""
    rows = tuple(row for item in items if isinstance(item.node, MatrixNode) for row in item.node.rows)
    return LayoutFragment(MatrixNode(rows or (tuple(item.node for item in items),)))


def lay_out_matrix_inverse(matrix: LayoutFragment) -> LayoutFragment:
    return lay_out_power(matrix, LayoutFragment(build_row(Operator("−", is_prefix=True), Word("1"))))


def lay_out_quadratic_form(vector: LayoutFragment, matrix: LayoutFragment) -> LayoutFragment:
    times = Operator(INVISIBLE_TIMES)
    row = build_row(vector.node, Word("′"), times, matrix.node, times, vector.node)
    return LayoutFragment(row, Precedence.PRODUCT)


def _join_with_commas(items: Sequence[LayoutNode]) -> LayoutNode:
    return build_row(*[node for item in items for node in (Operator(","), item)][1:])
