"""The one error that users are meant to see."""

from os import PathLike


class InputError(ValueError):
    """Something a user gave cannot be used. Says where, what is wrong and how to fix it."""

    def __init__(self, source: str | PathLike[str], problem: str, fix: str) -> None:
        super().__init__(source, problem, fix)  # All three, so that it crosses process pools.

    def __str__(self) -> str:
        return "{}: {}. {}.".format(*self.args)
