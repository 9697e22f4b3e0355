"""Ab3P (Sohn et al. 2008), through the package pyab3p."""

import os
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from pyab3p import Ab3p

_finder = cache(Ab3p)  # Loads its word lists once.


@contextmanager
def _quiet():
    """Ab3P's C++ prints whole abstracts to standard error."""
    saved = os.dup(2)
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


def ab3p_definitions(texts):
    with _quiet():
        return [
            (row, found.short_form, found.long_form)
            for row, text in enumerate(texts)
            for found in _finder().get_abbrs(text)
        ]
