"""Progress bars that appear only once a job has proved to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import Any, TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 10


def progress(items: Iterable[Item], what: str, **options: Any) -> Iterator[Item]:
    """`items`, counted on standard error as they pass. `options` are tqdm's, such as `total`."""
    rest, quiet_until = iter(items), time.monotonic() + QUIET_SECONDS
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() > quiet_until:
            from tqdm import tqdm  # It would add a quarter to the time of a small job.

            options = {"total": len(items) if isinstance(items, Sized) else None} | options
            seconds = 1 if sys.stderr.isatty() else 60  # A cluster's log needs few updates.
            yield from tqdm(rest, what, initial=done, mininterval=seconds, **options)
