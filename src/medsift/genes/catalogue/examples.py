"""A few values to show in a message."""

from collections.abc import Iterable
from itertools import islice

SHOWN = 5


def examples(values: Iterable[str]) -> str:
    """The first few distinct values, so that a user can see why two files do not match."""
    return ", ".join(islice(dict.fromkeys(values), SHOWN))
