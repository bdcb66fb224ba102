"""Maps labels such as x̄, Sxy, Σx², slope and r² to quantity names."""

import re
from collections.abc import Collection
from typing import NamedTuple

from handcalc.core.name_resolution import NameIndex, normalize_name, split_index
from handcalc.errors import InputError, format_list
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME, get_weighted_name


class LineNotation(NamedTuple):
    intercept: str
    slope: str
    is_hatted: bool = False
    is_slope_first: bool = False


NOTATION_PRESETS = {
    "b0-b1": LineNotation("b0", "b1"),
    "a-bx": LineNotation("a", "b"),
    "ax-b": LineNotation("b", "a", is_slope_first=True),
    "mx-b": LineNotation("b", "m", is_slope_first=True),
    "mx-c": LineNotation("c", "m", is_slope_first=True),
    "alpha-beta": LineNotation("α", "β", is_hatted=True),
    "beta-hat": LineNotation("β0", "β1", is_hatted=True),
}
ALIASES = {
    "b0": "intercept yintercept constant",
    "b1": "slope gradient byx m",
    "n": "count samplesize observations",
    "r": "correlation corr correl pmcc pearson correlationcoefficient rxy multipler",
    "r2": "rsq r-sq multiplersquared rsquare rsquared coefficientofdetermination",
    "adj_r2": "adjustedr2 r-sqadj rsqadj adjr2 adjr-sq r2adj adjustedrsquare adjustedrsquared adjrsquared",
    "cov": "covariance covxy",
    "sse": "rss ssres ssresidual sserror sume2 sumresidual2 sumy-yhat2",
    "ssr": "ess ssreg ssregression ssmodel",
    "sst": "tss sstot sstotal ssto",
    "mse": "s2",
    "s": "se ser syx steyx standarderror standarderrorofestimate residualstandarderror",
    "f": "fstatistic fvalue",
    "p_f": "significancef",
    "t_b1": "t tobs tslope tstat tstatistic",
    "b1_margin": "margin marginoferror moe slopemargin",
    "b0_margin": "interceptmargin",
    "p_b1": "p pvalue pslope",
    "t_b0": "tintercept",
    "p_b0": "pintercept",
    "se_b1": "seslope sb1",
    "se_b0": "seintercept sb0",
    "t_crit": "tinv tinv2t tcritical tstar criticalt criticalvalue",
    "f_crit": "fcritical",
    "r_crit": "rcritical criticalr criticalvalueofr",
    "p_r": "significance significant rsignificant isrsignificant isrsignificant?",
    "spearman_crit": "rscrit rscritical criticalrs spearmancritical rcrit rcritical criticalvalue",
    "pred": "prediction forecast forecastlinear predicted predictedy yhat",
    "pred_diff": "difference",
    "pred_x_on_y": "xhat predictedx",
    "spearman": "rs rho rankcorrelation",
    "decoded_b0": "b0' b0′",
    "decoded_b1": "b1' b1′",
    "decoded_r": "r' r′",
    "decoded_spearman": "rs' rs′",
    "p_spearman": "spearmanp pofspearman prs",
    "mean_xy": "meanofxy averagexy averageofxy xybar barxy",
    "rmse": "rootmse rootmeansquareerror rootmeansquarederror",
    "d": "diff difference rankdiff rankdifference differenceinrank differenceinranks",
    "d2": "diff2 difference2 diffsquared differencesquared squareddifference dsquared",
    "det": "determinant d",
    "percent_change": "percentagechange %change percentincrease percentageincrease growthrate",
    "curve_a": "a",
    "curve_b": "b",
    "fitted": "yhat predicted",
    "residual": "e residuals y-yhat error diff difference",
    "residual2": "e2 y-yhat2 squaredresidual diff2 difference2",
    "point_fitted": "yhat predicted predictedy prediction pred fitted",
    "point_residual": "residual e y-yhat error",
    "point_leverage": "leverage h hatvalue",
    "point_cooks_d": "cooksd cook'sd cooksdistance cook'sdistance cook’sdistance",
    "largest_residual": "maxresidual greatestresidual biggestresidual emax",
    "row_leverage": "leverage leverages h hii hatvalue hatvalues",
    "cooks_d": "cook cooks cook'sd cooksdistance cook'sdistance cook’sdistance",
    "dxdy": "x-xbary-ybar",
    "sxy": "ssxy spxy sp sumdxdy sumx-xbary-ybar",
    "sx1x1": "s11",
    "sx2x2": "s22",
    "sx1x2": "s12 s21 sx2x1",
    "sx1y": "s1y sy1 syx1",
    "sx2y": "s2y sy2 syx2",
}
PER_VARIABLE_ALIASES = {
    "mean_{0}": "{0}bar {0}mean meanof{0} average{0} bar{0}",
    "mean_{0}{0}": "meanof{0}2 meanof{0}squared average{0}2 averageof{0}2 mean{0}2",
    "sum_{0}": "total{0} sumof{0}",
    "sum_{0}{0}": "sum{0}2 sum{0}sq sum{0}squared",
    "s{0}{0}": "ss{0} ss{0}{0} sumd{0}2 sum{0}-{0}bar2",
    "sd_{0}": "s{0} std{0} stdev{0} sigma{0}",
    "var_{0}": "variance{0} s{0}2 s2{0}",
    "{0}_min": "min{0}",
    "{0}_max": "max{0}",
    "d{0}": "{0}-{0}bar",
    "d{0}2": "{0}-{0}bar2",
    "{0}{0}": "{0}2",
    "log_{0}": "ln{0}",
    "rank_{0}": "r{0}",
}
WEIGHTED_TOTAL_NAMES = {"dx2": "sxx", "dy2": "syy", "dxdy": "sxy", "residual2": "sse"}
INTERVAL_PART_NAME = re.compile(r"\w+_(?:low|high|margin)(?:\[\d+\])?")  # their symbols do not say of which
UNCORRECTED_WORDS = ("old", "incorrect", "uncorrected", "wrong")
SUGGESTED_ALIASES = ("slope", "gradient", "intercept", "correlation", "covariance", "prediction")


def get_coefficient_letters(preset: str) -> tuple[str, str]:
    """Return the letters of the intercept and of the slope, with Greek spelled out."""
    return normalize_name(NOTATION_PRESETS[preset].intercept), normalize_name(NOTATION_PRESETS[preset].slope)


def build_aliases(names: Collection[str], preset: str) -> dict[str, list[str]]:
    intercept, slope = get_coefficient_letters(preset)
    aliases: dict[str, list[str]] = {name: [] for name in names}
    for variable in "x", "y", *(name[5:] for name in names if re.fullmatch(r"mean_x\d+", name)):
        for name, spellings in PER_VARIABLE_ALIASES.items():
            aliases.get(name.format(variable), []).extend(spellings.format(variable).split())
    for name, spellings in ALIASES.items():
        aliases.get(name, []).extend(spellings.split())
    if FREQUENCY_NAME in aliases:
        _add_frequency_aliases(aliases)
    for name in names:
        if name.startswith("old_"):
            spellings_of_base = [normalize_name(name[4:]), *aliases.get(name[4:], ())]
            aliases[name] += [word + spelling for word in UNCORRECTED_WORDS for spelling in spellings_of_base]
        if match := re.fullmatch(r"b(\d+)", name):
            letters = [intercept] if name == "b0" else [slope.rstrip("1") + match[1]]
            aliases[name] += [*letters, *([slope] if name == "b1" else []), f"beta{match[1]}"]
    return aliases


def _add_frequency_aliases(aliases: dict[str, list[str]]) -> None:
    """Add fx², x²f and Σfx² for each weighted column, and Σf for n."""
    aliases[FREQUENCY_NAME] += ["f", "frequency"]
    aliases.get("n", []).extend(["sumf", "totalf", "totalfrequency"])
    for name in aliases:
        if (weighted_name := get_weighted_name(name)) in aliases:
            spellings = [form for text in (name, *aliases[name]) for form in (f"f{text}", f"{text}f")]
            aliases[weighted_name] += spellings
            total_name = WEIGHTED_TOTAL_NAMES.get(name, f"sum_{name}")
            aliases.get(total_name, []).extend(f"sum{spelling}" for spelling in spellings)


def find_matching_names(label: str, names: Collection[str], preset: str) -> list[str]:
    """Return those of `names` that `label` may mean. This needs no model, so it can help to choose one."""
    return [label] if label in names else NameIndex(build_aliases(names, preset)).find_matches(label)


def build_unknown_name_error(label: str, names: Collection[str], preset: str, option: str) -> InputError:
    name_index, key = NameIndex(build_aliases(names, preset)), normalize_name(split_index(label)[0])
    if key in ("a", "b", "c") and "b1" in names:
        advice = "Books differ on that letter: write slope or intercept, or name your book's with --notation."
    elif re.match(r"pred(?!x|diff)|sefit|sepred|[cp]i(low|high|margin)", key) or key == "yhat":
        advice = "It needs a value of x: add --predict."
    elif key.startswith("point"):
        advice = "It needs an observed point: add --point."
    elif key.startswith("predx"):
        advice = "It needs a value of y: add --predict-x."
    elif suggestions := name_index.suggest_names(label, SUGGESTED_ALIASES):
        advice = f"Did you mean {format_list(suggestions, 'or')}?"
    else:
        advice = "Names look like b1, sxx or mean_y."
    return name_index.build_unknown_name_error(label, option, advice)
