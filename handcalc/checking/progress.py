"""Lets the caller observe the loop over a class's submissions, at any depth of the call stack."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

ItemT = TypeVar("ItemT")

# Yields the items of its argument, as `tqdm` does.
PROGRESS_TRACKER: ContextVar[Callable[[Sequence[Any]], Iterable[Any]]] = ContextVar("tracker", default=iter)


def track_progress(items: Sequence[ItemT]) -> Iterable[ItemT]:
    return PROGRESS_TRACKER.get()(items)
