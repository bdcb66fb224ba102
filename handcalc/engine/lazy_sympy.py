"""The attributes of `sympy`, imported on first access.

Importing SymPy takes longer than most solutions, which need no algebra and no matrix.
"""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    return getattr(import_module("sympy"), name)
