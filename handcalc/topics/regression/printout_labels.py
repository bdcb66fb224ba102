"""Patterns for the labels and headings in the regression output of statistical software."""

DF, SS, MS = r"d\.?f\.?", r"(?:adj |seq )?ss|sum sq|sum of squares", r"(?:adj )?ms|mean sq(?:uare)?"
F = r"f(?:[- ](?:value|ratio))?"
P = r"p ?> ?\|t\||p(?:[- ]value)?|prob\.?|significance f|sig\.?|pr ?\(>[^)]*\)?"
# By the label of a row, the quantity under each heading.
ANOVA_ROWS = {
    r"regression|model|explained": {DF: "k", SS: "ssr", MS: "msr", F: "f", P: "p_f"},
    r"residuals?(?: error)?|error|unexplained": {DF: "df", SS: "sse", MS: "mse"},
    r"total": {SS: "sst"},
}
COEFFICIENT_COLUMNS = {
    r"coefficients?|coeff?\.?|estimate": "{}",
    r"standard error|std\.? ?err(?:or)?\.?|st\.? ?dev|s\.?e\.?(?: (?:of )?coeff?)?": "se_{}",
    r"t(?:[- ](?:stat(?:istic)?|value|ratio))?": "t_{}",
    P: "p_{}",
}
INTERCEPT_LABEL = r"\(?(?:intercept|constant|const|_cons)\)?"
_R_SQUARED = r"r[- ]?sq(?:uared?)?|r\^?[2²]"
# A longer label precedes any label that it contains.
SUMMARY_LABELS = {
    "adj_r2": rf"adj(?:usted|\.)? (?:{_R_SQUARED})|(?:{_R_SQUARED}) ?\(adj(?:usted)?\)",
    "r2": rf"(?:multiple )?(?:{_R_SQUARED})",
    "s": r"residual standard error|standard error|root mse|ser|s",
    "n": r"observations|number of obs|n",
}
