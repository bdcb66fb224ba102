"""Builds the paper files that tests solve."""

import handcalc


def build_paper(question, *parts):
    text = question + "".join(f"[[question.part]]\n{part}\n" for part in parts)
    return handcalc.Upload(text.encode(), "paper.toml")
