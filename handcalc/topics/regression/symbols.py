"""The symbol of each of regression's names."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from handcalc.engine.formula import parse_formula
from handcalc.engine.layout import lay_out_formula
from handcalc.engine.layout_nodes import (
    Brackets,
    LayoutNode,
    Letter,
    Number,
    Operator,
    ScriptNode,
    Word,
    build_row,
)
from handcalc.topics.regression.name_resolution import NOTATION_PRESETS
from handcalc.topics.regression.rules.corrections import (
    CORRECTABLE_NAMES,
    TERM_BY_TOTAL,
    get_uncorrected_name,
)
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME
from handcalc.topics.regression.rules.levels import LEVEL_DEPENDENT_NAME, add_level
from handcalc.topics.regression.variant import RegressionVariant

PRIME, SQUARED = Word("′"), Number(Decimal(2))


def build_subscript(
    base: str | LayoutNode, index: str | LayoutNode, superscript: LayoutNode | None = None
) -> ScriptNode:
    """One letter is italic; digits and words are upright."""

    def to_node(text: str | LayoutNode) -> LayoutNode:
        if not isinstance(text, str):
            return text
        return Letter(text) if len(text) == 1 and text.isalpha() else Word(text)

    return ScriptNode(to_node(base), to_node(index), superscript)


def build_letter_symbol(text: str, accent: Literal["", "bar", "hat"] = "") -> LayoutNode:
    """Return a symbol such as x, x̄ or x̄₁."""
    letter, number = text[0], text[1:]
    return ScriptNode(Letter(letter, accent), Word(number)) if number else Letter(letter, accent)


def _build_function_symbol(word: str, inner: LayoutNode) -> LayoutNode:
    return build_row(Word(word), Brackets(inner))


@dataclass(frozen=True)
class SymbolTable:
    variant: RegressionVariant
    preset: str
    letters: tuple[str, ...]  # of the predictors, then of the response
    original_letters: tuple[str, ...]  # the same before coding

    def build_symbols(self) -> dict[str, LayoutNode]:
        symbols = (
            self._build_variable_symbols()
            | self._build_coefficient_symbols()
            | self._build_fit_symbols()
            | self._build_matrix_symbols()
        )
        symbols |= self._build_disambiguated_symbols(symbols)
        if self.variant.unknown:
            symbols["unknown"] = Letter(self.variant.unknown.letter)
        plain_symbols = symbols | {"t_interval": ScriptNode(Letter("t"), superscript=Word("∗"))}
        for level in self.variant.extra_levels:
            symbols |= {
                add_level(name, level): symbol
                for name, symbol in plain_symbols.items()
                if LEVEL_DEPENDENT_NAME.match(name)
            }
        return symbols | self._build_observation_symbols(symbols) | self._build_uncorrected_symbols(symbols)

    def _build_observation_symbols(self, symbols: dict[str, LayoutNode]) -> dict[str, LayoutNode]:
        leverage = build_subscript("h", Letter("ii")) if "h" in self.letters else Letter("h")
        table: dict[str, LayoutNode] = {
            "largest_residual": build_subscript(symbols["residual"], "largest"),
            "row_leverage": leverage,
            "cooks_d": Letter("D"),
        }
        if self.variant.point_count:
            table |= {f"point_{v}": symbols[f"original_{v}"] for v in (*self.variant.predictor_names, "y")}
            table |= {
                "point_fitted": symbols["response"],
                "point_residual": symbols["residual"],
                "point_leverage": leverage,
                "point_cooks_d": Letter("D"),
            }
        return table

    def _build_uncorrected_symbols(self, symbols: dict[str, LayoutNode]) -> dict[str, LayoutNode]:
        table: dict[str, LayoutNode] = {}
        for name in CORRECTABLE_NAMES:
            if (old_name := get_uncorrected_name(name, self.variant)) == name:
                continue
            symbol = symbols.get(name)
            if symbol is None:
                total = parse_formula(f"total({TERM_BY_TOTAL[name].format(x='x', y='y')})")
                symbol = lay_out_formula(total, lambda operand: symbols[operand.name])
            table[old_name] = build_subscript(
                symbol if isinstance(symbol, Letter) else Brackets(symbol), "old"
            )
        return table

    def _build_disambiguated_symbols(self, symbols: dict[str, LayoutNode]) -> dict[str, LayoutNode]:
        """Return another symbol for each statistic whose usual letter is a variable's."""
        pair = Letter("".join(letter[0] for letter in self.letters))
        alternatives: dict[str, LayoutNode] = {
            "n": Letter("N"),
            "d": Letter("D"),
            "s": build_subscript("s", "e"),
            "r": build_subscript("r", pair),
            "t": build_subscript("t", "obs"),
            "p": Word("p-value"),
        }
        replacements: dict[LayoutNode, LayoutNode] = {
            Letter(letter): alternatives[letter] for letter in self.letters if letter in alternatives
        }
        if "r" in self.letters:
            replacements[ScriptNode(Letter("r"), superscript=SQUARED)] = build_subscript("r", pair, SQUARED)
        return {
            name: replacements[symbol]
            for name, symbol in symbols.items()
            if symbol in replacements
            and (name in ("n", "d", "s", "r", "r2") or name.startswith(("t_", "p_")))
        }

    def _get_fitted_letter(self, variable: str) -> str:
        """A logarithm takes the capital of its variable's letter, or U or V if that is in use."""
        letter = self.letters[[*self.variant.predictor_names, "y"].index(variable)]
        if not self.variant.is_log_transformed(variable):
            return letter
        is_capital_free = letter.upper() not in self.letters
        return letter.upper() if is_capital_free else "UV"[variable == "y"]

    def _build_variable_symbols(self) -> dict[str, LayoutNode]:
        table: dict[str, LayoutNode] = {}
        variables = [*self.variant.predictor_names, "y"]
        subscripts: dict[str, LayoutNode] = {}
        for v, letter, original in zip(variables, self.letters, self.original_letters, strict=True):
            fitted = self._get_fitted_letter(v)
            subscripts[v] = Word(v[1:]) if v[1:] else Letter(fitted[0])
            table |= {
                v: build_letter_symbol(letter),
                f"log_{v}": build_letter_symbol(fitted),
                f"original_{v}": build_letter_symbol(original),
                f"at_{v}": build_letter_symbol(original),
                f"mean_{v}": build_letter_symbol(fitted, "bar"),
                f"sd_{v}": build_subscript("s", subscripts[v]),
                f"var_{v}": build_subscript("s", subscripts[v], SQUARED),
                f"z{v}": build_subscript("z", subscripts[v]),
                f"rank_{v}": build_subscript("R", Letter(letter[0])),
                f"{v}_min": ScriptNode(Letter(letter[0]), Word(f"{letter[1:]} min".strip())),
                f"{v}_max": ScriptNode(Letter(letter[0]), Word(f"{letter[1:]} max".strip())),
                f"shift_{v}": build_subscript("A", subscripts[v]),
                f"scale_{v}": build_subscript("h", subscripts[v]),
            }
        comma = [Word(",")] if self.variant.predictor_count > 9 else []
        for i, u in enumerate(variables):
            for v in variables[i:]:
                table[f"s{u}{v}"] = table[f"rank_s{u}{v}"] = build_subscript(
                    "S", build_row(subscripts[u], *comma, subscripts[v])
                )
        x, y = (
            table[self.variant.get_fitted_column_name(variables[0])],
            table[self.variant.get_fitted_column_name("y")],
        )
        if self.variant.model_type != "linear":
            table |= {f"rank_s{uv}": build_subscript("S", Letter(uv)) for uv in ("xx", "yy", "xy")}
        if self.variant.has_frequencies:
            table[FREQUENCY_NAME] = Letter("f")
        return table | {"cov": _build_function_symbol("cov", build_row(x, Operator(","), y))}

    def _build_coefficient_symbols(self) -> dict[str, LayoutNode]:
        intercept, slope, is_hatted, _ = NOTATION_PRESETS[self.preset]
        table: dict[str, LayoutNode] = {}
        for j in range(self.variant.slope_count + 1):
            text = intercept if j == 0 else slope if self.variant.slope_count == 1 else f"{slope[0]}{j}"
            b = build_letter_symbol(text, "hat" if is_hatted else "")
            uses_alpha_beta = intercept in ("a", "α") and (j == 0 or self.variant.slope_count == 1)
            table |= {
                f"b{j}": b,
                f"beta{j}": build_letter_symbol(("α" if j == 0 else "β") if uses_alpha_beta else f"β{j}"),
                f"given_b{j}": build_subscript("g", str(j)),
                f"decoded_b{j}": ScriptNode(b.base, b.subscript, PRIME)
                if isinstance(b, ScriptNode)
                else build_row(b, PRIME),
                f"se_b{j}": _build_function_symbol("SE", b),
                f"t_b{j}": Letter("t")
                if j and self.variant.slope_count == 1
                else build_subscript("t", str(j)),
                f"p_b{j}": Letter("p")
                if j and self.variant.slope_count == 1
                else build_subscript("p", str(j)),
                f"two_sided_p_b{j}": build_subscript(
                    "p", "two-sided" if self.variant.slope_count == 1 else f"{j}, two-sided"
                ),
                f"b{j}_margin": Word("margin"),
                f"b{j}_low": Word("lower limit"),
                f"b{j}_high": Word("upper limit"),
            }
        a, b_letter = ("A", "B") if "a" in (intercept, slope) else ("a", "b")
        pair = Letter(
            self._get_fitted_letter(self.variant.predictor_names[0])[0] + self._get_fitted_letter("y")[0]
        )
        return table | {
            "curve_a": Letter(a),
            "curve_b": Letter(b_letter),
            "a_xy": build_subscript("a", pair),
            "b_xy": build_subscript("b", pair),
            "null_slope": build_subscript("β", "null"),
            **{f"first_{letter}": build_subscript(letter.upper(), "1") for letter in "pqc"},
            **{f"second_{letter}": build_subscript(letter.upper(), "2") for letter in "pqc"},
        }

    def _build_fit_symbols(self) -> dict[str, LayoutNode]:
        r = Letter("r" if self.variant.kind == "line" else "R")
        fitted, predicted = (
            build_letter_symbol(self._get_fitted_letter("y"), "hat"),
            build_letter_symbol(self.original_letters[-1], "hat"),
        )
        table: dict[str, LayoutNode] = {
            name: Word(name.upper()) for name in ("sse", "ssr", "sst", "mse", "msr")
        }
        table |= {name: Letter(name) for name in "nksd"}
        for interval in "ci", "pi":
            table |= {f"{interval}_low": Word("lower limit"), f"{interval}_high": Word("upper limit")}
            table[f"{interval}_margin"] = Word("margin")
        if self.variant.prediction_count == 2:
            table |= {
                f"pred{suffix}": build_subscript(predicted, n) for suffix, n in (("[1]", "1"), ("[2]", "2"))
            }
        return table | {
            "r": Letter("R" if self.variant.kind == "several" else "r"),
            "r2": ScriptNode(r, superscript=SQUARED),
            "adj_r2": build_subscript(r, "adj", SQUARED),
            "rho": Letter("ρ"),
            "df": Word("df"),
            "det": Letter("D"),
            "fitted": fitted,
            "log_pred": fitted,
            "residual": Letter("ε" if "e" in self.letters else "e"),
            "curve_fitted": predicted,
            "pred": table.get("pred[1]", predicted),
            "response": predicted,
            "ls_fitted": build_subscript(Letter(self.letters[-1][0], "hat"), "LS"),
            "ls_residual": build_subscript("e", "LS"),
            "ls_sse": build_subscript("SSE", "LS"),
            "pred_x": build_letter_symbol(self.original_letters[0]),
            "pred_x_on_y": build_letter_symbol(self.original_letters[0], "hat"),
            "x_on_y": build_letter_symbol(self._get_fitted_letter(self.variant.predictor_names[0]), "hat"),
            "f": Letter("F"),
            "f_crit": build_subscript("F", "crit"),
            "p_f": Letter("p"),
            self.variant.interval_t_name: ScriptNode(Letter("t"), superscript=Word("∗")),
            self.variant.test_t_name: build_subscript("t", "crit"),
            "t_r": Letter("t"),
            "p_r": Letter("p"),
            "two_sided_p_r": build_subscript("p", "two-sided"),
            "r_crit": build_subscript("r", "crit"),
            "se_fit": build_subscript("SE", "mean"),
            "se_pred": build_subscript("SE", "new"),
            "leverage": Letter("h"),
            "spearman": build_subscript("r", "s"),
            "decoded_r": build_row(Letter("r"), PRIME),
            "decoded_spearman": ScriptNode(Letter("r"), Letter("s"), PRIME),
            "spearman_crit": build_subscript("r", "crit"),
            "rho_spearman": build_subscript("ρ", "s"),
            "t_spearman": Letter("t"),
            "p_spearman": Letter("p"),
            "elasticity": Word("elasticity"),
            "percent_change": Word("% change"),
            "multiple_r": Letter("R"),
            "rmse": Word("RMSE"),
            "spearman_shortcut": Word("shortcut"),
            "h0": build_subscript("H", "0"),
            "h1": build_subscript("H", "1"),
        }

    def _build_matrix_symbols(self) -> dict[str, LayoutNode]:
        x, y = Letter("X", is_bold=True), Letter("y", is_bold=True)
        gram_matrix = build_row(x, PRIME, x)
        return {
            "design": x,
            "xtx": gram_matrix,
            "xty": build_row(x, PRIME, y),
            "xtx_det": Letter("D"),
            "xtx_inverse": ScriptNode(
                Brackets(gram_matrix), superscript=build_row(Operator("−", is_prefix=True), Word("1"))
            ),
            "point": Letter("v", is_bold=True),
            "product": Letter("b", is_bold=True),
            "minimum": Letter("b", is_bold=True),
        }


def get_symbol_letter(word: str, default: str) -> str:
    """Return `word` if it can be a symbol (p, x1), or `default` if it is a name (price)."""
    return word if re.fullmatch(r"[^\W\d_]\d*", word) else default
