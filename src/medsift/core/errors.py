"""The one error that users are meant to see."""

from collections.abc import Iterable
from itertools import islice
from os import PathLike
from pathlib import Path

# While this file exists, jobs leave their messages in it for the workflow to print last.
PROBLEMS = Path(".snakemake/medsift-problems.txt")


class InputError(ValueError):
    """Something a user gave cannot be used. Says where, what is wrong and how to fix it."""

    def __init__(self, source: str | PathLike[str], problem: str, fix: str) -> None:
        super().__init__(source, problem, fix)  # All three, so that it crosses process pools.

    def __str__(self) -> str:
        return "{}: {}. {}.".format(*self.args)


def examples(values: Iterable[str]) -> str:
    """The first few distinct values, for a message."""
    return ", ".join(islice(dict.fromkeys(values), 5))
