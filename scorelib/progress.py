"""Reports the progress of long loops to a callback."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")
_CALLBACK_INTERVAL_SECONDS = 0.1

progress_callback: ContextVar[Callable[[float], None] | None] = ContextVar("progress_callback", default=None)
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))
_last_call_time: ContextVar[float] = ContextVar("last_call_time", default=0.0)


def track_progress(items: Sequence[_Item]) -> Iterator[_Item]:
    """Yield the items, each as an equal part of the enclosing loop's step."""
    callback = progress_callback.get()
    if callback is None:
        yield from items
        return
    start, width = _span.get()
    try:
        for index, item in enumerate(items):
            _span.set((start + width * index / len(items), width / len(items)))
            if time.monotonic() - _last_call_time.get() > _CALLBACK_INTERVAL_SECONDS:
                _last_call_time.set(time.monotonic())
                callback(_span.get()[0])
            yield item
    finally:
        _span.set((start, width))
