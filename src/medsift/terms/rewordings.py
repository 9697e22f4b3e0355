"""Terms spread over two runs: "expression of the gene", "T and B cells".

These readings are guesses. One counts only if the corpus also has the term as a plain candidate.
"""

from collections.abc import Collection

import numpy as np

from medsift.arrays import Bools, Ints, among, matches
from medsift.terms.candidates import Spans
from medsift.terms.roles import Role, has_role
from medsift.terms.runs import Runs
from medsift.text.tags import has_tag

# "cell growth and differentiation" shares its first word; "cell growth and apoptosis" may not.
_PROCESS = "(tion|sion|ment|growth|[ae]nce|[iy]sis|ity|ing|al|ure)$"


def find_rewordings(runs: Runs, max_words: int) -> Spans:
    """Each span covers the whole wording, and has the key of the term within it."""
    pairs = _Neighbours(runs, max_words)
    found = (pairs.turned(), pairs.sharing_the_head(), pairs.sharing_the_modifier())
    return Spans(*(np.concatenate(column) for column in zip(*found, strict=True)))


class _Neighbours:
    """Each run, `left`, with the next run of its sentence, `right`."""

    def __init__(self, runs: Runs, max_words: int) -> None:
        borders = np.flatnonzero(~runs.linked)
        left, right, stop = borders[:-2], borders[1:-1], borders[2:]
        position, sentence = runs.position, runs.tokens.sentence
        near = (
            (position[right] - position[right - 1] <= 3)
            & (sentence[position[right]] == sentence[position[right - 1]])
            & (stop - left <= max_words)
            & has_role(runs.role[stop - 1], Role.NOUN, Role.INDEX)
        )
        self.runs = runs
        self.left, self.right, self.stop = left[near], right[near], stop[near]
        self.gap = position[self.right] - position[self.right - 1] - 1

    def turned(self) -> Spans:
        """ "activation of (the) T cells" is "T cell activation"."""
        last = self.runs.position[self.right - 1]
        fits = self._is(last + 1, ["of"]) & (self.runs.role[self.right - 1] == Role.NOUN)
        fits &= (self.gap == 1) | self._is(last + 2, ["the", "a", "an"])
        left, right, stop = self._only(fits)
        return Spans(left, stop, (self.runs.keys(right, stop) + self.runs.keys(left, right)).value)

    def sharing_the_head(self) -> Spans:
        """ "T and B cells" holds "T cells", "acute or chronic pain" holds "acute pain"."""
        role = self.runs.role
        fits = self._coordinated() & (self.right - self.left == 1) & (self.stop - self.right > 1)
        left, right, stop = self._only(fits)
        alike = (role[left] == role[right]) & ~has_tag(self._tag(left), "NNS")
        alike &= self._matches(left, _PROCESS) <= self._matches(right, _PROCESS) | (
            role[left] == Role.ADJECTIVE
        )
        # A suspended hyphen takes the rest of the word: "T- and B-cell lines" is left alone.
        alike &= ~self._matches(left, "-$")
        left, right, stop = left[alike], right[alike], stop[alike]
        key = self.runs.keys(left, right) + self.runs.keys(right + 1, stop)
        return Spans(left, stop, key.value)

    def sharing_the_modifier(self) -> Spans:
        """ "cell growth and differentiation" holds "cell differentiation"."""
        fits = self._coordinated() & (self.right - self.left > 1) & (self.stop - self.right == 1)
        left, right, stop = self._only(fits)
        alike = self._matches(right - 1, _PROCESS) & self._matches(right, _PROCESS)
        alike &= self.runs.role[right - 1] == Role.NOUN
        left, right, stop = left[alike], right[alike], stop[alike]
        key = self.runs.keys(left, right - 1) + self.runs.keys(right, stop)
        return Spans(left, stop, key.value)

    def _coordinated(self) -> Bools:
        between = self.runs.position[self.right] - 1
        return np.logical_and(self.gap == 1, self._is(between, ["and", "or", "and/or"]))

    def _only(self, which: Bools) -> tuple[Ints, Ints, Ints]:
        return self.left[which], self.right[which], self.stop[which]

    def _is(self, token: Ints, chosen: Collection[str]) -> Bools:
        return among(self.runs.tokens.words, chosen)[self.runs.tokens.word[token]]

    def _matches(self, member: Ints, pattern: str) -> Bools:
        tokens = self.runs.tokens
        return matches(tokens.words.take(tokens.word[self.runs.position[member]]), pattern)

    def _tag(self, member: Ints) -> Ints:
        return self.runs.tokens.tag[self.runs.position[member]]
