"""Regression's web form, as form.toml declares it."""

import tomllib
from pathlib import Path

from handcalc.core.form import FormSpec, GivenSpec


def load_form_spec() -> FormSpec:
    config = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    givens = [GivenSpec(name, *texts) for name, texts in config.pop("givens").items()]
    quantity_labels = {given.name: given.symbol for given in givens} | config.pop("quantities")
    return FormSpec(givens, 2, quantity_labels, config)
