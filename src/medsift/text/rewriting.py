"""Rules that rewrite the end of a word."""

import re

import pyarrow as pa

from medsift.core.arrays import Bools, matches


class Endings:
    """Ordered rules, each a pattern for a word's end and what replaces that end.

    A pattern's group, if it has one, marks the letters to replace; otherwise the replacement is
    added. The first rule that matches decides, so exceptions go before their rules. Patterns are
    in verbose syntax, and `\\b` in them means that no prefix may come before.
    """

    def __init__(self, *rules: tuple[str, str]) -> None:
        self._rules = [(re.compile(f"(?:{end})$", re.VERBOSE), new) for end, new in rules]

    def rewrite(self, word: str) -> str:
        for pattern, new in self._rules:
            if match := pattern.search(word):
                return word[: match.start(match.lastindex) if match.lastindex else None] + new
        return word


def ends_with(words: pa.StringArray, pattern: str) -> Bools:
    """Which words end as a rule's pattern says."""
    return matches(words, f"(?:{''.join(pattern.split())})$")
