"""Rewrites regression's symbols and phrases to the aliases of its quantities."""

from handcalc.checking.parsing.label_normalization import rewrite_label

# xi − x, typed without the bar or the hat.
WITHOUT_ACCENT = r"(?i)(?<![a-z])([xy])(?:_?i|ᵢ)? ?[-−–] ?\1(?![\w\u0300-\u036f¯'^]| ?-? ?(?:bar|hat|mean))"
_REWRITES = (
    (r"(?i)^x variable (\d{1,2})$", r"b\1"),
    (r"(?i)^lower \d[\d.]* ?%$", "b1_low"),
    (r"(?i)^upper \d[\d.]* ?%$", "b1_high"),
    (WITHOUT_ACCENT, r"d\1"),
    (r"(?i)^(?:E ?[(\[](xy|[xy](?:²|\^2)?)[)\]]|[Σ∑] ?(xy|[xy](?:²|\^2)?) ?/ ?n)$", r"mean of \1\2"),
    (r"[ᵢ]|_i\b|_\{i\}|(?<=[xyeXY\u0302])i(?![^\W\d_xyXY²])", ""),
    (r"^(?:σ|\\?sigma)_?xy$", "cov"),  # a small sigma is no sum
    (r"^(?:σ|\\?sigma)_?(?=[xy²])", "s"),
    (r"^(?:[μµM]|mu)_?(?=[xyXY]\d?$)", "mean_"),
    (r"^(?:t ?[*∗]|t_?c|t_?\{?α/2\}?)$", "t_crit"),
    (r"^(?:f|y|y\u0302) ?\(x\)$", "y\u0302"),
    (r"(?i)^(?:standard deviation|sd|std\.? ?dev\.?) (?:of )?", "sd_"),
    (r"(?i)^variance of ", "var_"),
    (r"(?i)^(?:standard error|se) of (?:the )?(?=slope|intercept|b\d)", "se_"),
    (r"(?i)^margin(?: of error)? (?:of|for) (?:the )?(slope|intercept|b\d+)$", r"\1_margin"),
    (r"(?i)^([tp])(?:[- ](?:value|statistic))? (?:of|for) (?:the )?(slope|intercept|b\d+)$", r"\1_\2"),
    (r"(?i)^(slope|intercept) (se|t|p)$", r"\2_\1"),
    (r"(?i)^(?:(?:residual|error) sum of squares|sum of (?:the )?squared (?:residuals|errors))$", "sse"),
    (r"(?i)^(?:regression|explained) sum of squares$", "ssr"),
    (r"(?i)^total sum of squares$", "sst"),
    (r"(?i)^degrees of freedom$", "df"),
    (r"(?i)^test statistic$", "t_b1"),
    (r"(?i)(?<=[xy]) ?-? ?bar", "\u0304"),
    (r"(?i)(?<=y) ?-? ?hat", "\u0302"),
    (
        r"(?i)([xy])([\d₁-₉]?) ?[-−–] ?(?:\1[\u0304\u0305¯]\2|\1\2[\u0304\u0305¯]|mean[ _]?\(?\1\2\)?)",
        r"d\1\2",
    ),
    (r"(?i)y ?[-−–] ?y[\u0302']", "residual"),
)


def normalize_symbols(text: str) -> str:
    """Rewrite Σ(xᵢ − x̄)² as Σ(dx)²."""
    return rewrite_label(text, _REWRITES)
