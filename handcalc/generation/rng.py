"""A random number generator whose sequence is the same on every platform and Python version."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

ItemT = TypeVar("ItemT")
NOISE_SD = 0.5


class PortableRandom:
    """Python promises a fixed sequence only for `Random.random`, so every other draw is made from that."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random

    def draw_uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self._random()

    def choose_item(self, items: Sequence[ItemT]) -> ItemT:
        return items[int(self._random() * len(items))]

    def shuffle_items(self, items: Iterable[ItemT]) -> list[ItemT]:
        return sorted(items, key=lambda _: self._random())

    def draw_noise(self) -> float:
        """Return a bell-shaped value with mean 0 and sd NOISE_SD. A logarithm would not be portable."""
        return self._random() + self._random() + self._random() - 1.5
