"""Progress bars that appear only once a job has proved to be long."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

QUIET_SECONDS = 10


def progress(items: Iterable[Item], what: str, **options: Any) -> "tqdm[Item]":
    """`items`, counted on standard error as they pass. `options` are tqdm's, such as `total`."""
    seconds = 1 if sys.stderr.isatty() else 60  # A cluster's log needs few updates.
    return tqdm(items, what, delay=QUIET_SECONDS, mininterval=seconds, **options)
