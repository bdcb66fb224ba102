"""Mathematics in words, for the alternative text that a screen reader speaks."""

from handcalc.engine.layout_nodes import (
    INVISIBLE_TIMES,
    Blank,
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
)

_SYMBOL_WORDS = {
    "=": "equals",
    "≈": "is approximately",
    "≠": "is not equal to",
    "<": "is less than",
    ">": "is greater than",
    "≤": "is at most",
    "≥": "is at least",
    "+": "plus",
    "−": "minus",
    "±": "plus or minus",
    "×": "times",
    "·": "times",
    INVISIBLE_TIMES: "times",
    "Σ": "the sum of",
    "∂": "partial",
    "…": "and so on",
    "′": "prime",
    "∗": "star",
    "!": "factorial",
}
_POWER_WORDS = {"2": "squared", "3": "cubed", "prime": "prime", "star": "star"}
_BRACKET_WORDS = {
    "(": ("open bracket", "close bracket"),
    "|": ("the absolute value of", "end absolute value"),
    "⌈": ("the ceiling of", "end ceiling"),
}


def format_speech(node: LayoutNode, decimal_comma: bool = False) -> str:
    """Return `node` in words. Each compound fraction, root or power says where it ends."""

    def format_node(node: LayoutNode) -> str:
        match node:
            case Letter():
                return f"{' '.join(node.text)} {node.accent}".strip()
            case Word() | Operator():
                return _SYMBOL_WORDS.get(node.text, node.text.strip())
            case Number():
                mantissa, exponent = node.mantissa_and_exponent
                digits = mantissa.replace(".", ",") if decimal_comma else mantissa
                text = digits if exponent is None else f"{digits} times 10 to the power {exponent}"
                return text.replace("-", "minus ")
            case Row():
                return " ".join(filter(None, map(format_node, node.items)))
            case Quotient():
                numerator, denominator = format_node(node.numerator), format_node(node.denominator)
                return f"the fraction {numerator} over {denominator}, end fraction,"
            case Root():
                return f"the square root of {format_node(node.body)}, end root,"
            case Brackets():
                opening, closing = _BRACKET_WORDS[node.kind]
                body = format_node(node.body)
                return body if node.is_plain_text_only else f"{opening} {body} {closing}"
            case ScriptNode():
                return format_scripts(node)
            case MatrixNode():
                rows = (
                    f"row {number}: {', '.join(map(format_node, row))}"
                    for number, row in enumerate(node.rows, 1)
                )
                return f"the matrix with {'; '.join(rows)}, end matrix,"
            case Blank():
                return "blank"

    def format_scripts(node: ScriptNode) -> str:
        words = [format_node(node.base)]
        if node.subscript:
            words.append(f"sub {format_node(node.subscript)}")
        if node.superscript:
            power = format_node(node.superscript)
            words.append(_POWER_WORDS.get(power, f"to the power {power}, end power,"))
        return " ".join(words)

    return format_node(node).replace(",,", ",").rstrip(",")
