"""Terms spread over two runs: "expression of the gene", "T and B cells".

These readings are guesses. One counts only if the corpus also has the term as a plain candidate.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from medsift.annotation.terms.candidates import Spans, concatenate
from medsift.annotation.terms.roles import CLOSING, Role
from medsift.annotation.terms.runs import Runs
from medsift.core.arrays import Bools, Ints, among, any_of, matches
from medsift.text.keys import Keys
from medsift.text.tags import has_tag

_PROCESS = "(tion|sion|ment|growth|[ae]nce|[iy]sis|ity|ing|al|ure)$"


@dataclass(frozen=True)
class _Pairs:
    """Two runs of one sentence: `left` to `right`, and `right` to `stop`."""

    left: Ints
    right: Ints
    stop: Ints

    def __getitem__(self, which: Bools | Ints) -> "_Pairs":
        return _Pairs(self.left[which], self.right[which], self.stop[which])

    def read_as(self, first: Keys, second: Keys) -> Spans:
        return Spans(self.left, self.stop, (first + second).value)


def find_rewordings(runs: Runs, max_words: int) -> Spans:
    """Each span covers the whole wording, and has the key of the term within it."""
    borders = np.flatnonzero(~runs.linked)
    pairs = _Pairs(borders[:-2], borders[1:-1], borders[2:])
    tokens = runs.tokens
    last, following = runs.position[pairs.right - 1], runs.position[pairs.right]
    near = np.flatnonzero(following - last <= 3)
    pairs, last, following = pairs[near], last[near], following[near]
    fits = (tokens.sentence[last] == tokens.sentence[following]) & (
        pairs.stop - pairs.left <= max_words
    )
    fits &= any_of(runs.role[pairs.stop - 1], CLOSING)
    one_between = following - last == 2

    def word_is(token: Ints, chosen: Collection[str]) -> Bools:
        return among(tokens.words, chosen)[tokens.word[token]]

    of = word_is(last + 1, ["of"]) & (one_between | word_is(following - 1, ["the", "a", "an"]))
    coordinated = pairs[fits & one_between & word_is(last + 1, ["and", "or", "and/or"])]
    return concatenate(
        _turned(runs, pairs[fits & of]),
        _sharing_the_head(runs, coordinated),
        _sharing_a_word_end(runs, coordinated),
        _sharing_the_modifier(runs, coordinated),
    )


def _turned(runs: Runs, pairs: _Pairs) -> Spans:
    """Reads "activation of the T cells" as "T cell activation"."""
    pairs = pairs[runs.role[pairs.right - 1] == Role.NOUN]
    return pairs.read_as(runs.keys(pairs.right, pairs.stop), runs.keys(pairs.left, pairs.right))


def _sharing_the_head(runs: Runs, pairs: _Pairs) -> Spans:
    """Finds "T cells" in "T and B cells", but nothing in "growth and cell division"."""
    pairs = pairs[(pairs.right - pairs.left == 1) & (pairs.stop - pairs.right > 1)]
    role = runs.role[pairs.left]
    alike = _matches(runs, pairs.left, _PROCESS) == _matches(runs, pairs.right, _PROCESS)
    alike = (alike | (role == Role.ADJECTIVE)) & (role == runs.role[pairs.right])
    plural = has_tag(runs.tokens.tag[runs.position[pairs.left]], "NNS")
    pairs = pairs[alike & ~plural & ~_matches(runs, pairs.left, "-$")]
    return pairs.read_as(runs.keys(pairs.left, pairs.right), runs.keys(pairs.right + 1, pairs.stop))


def _sharing_a_word_end(runs: Runs, pairs: _Pairs) -> Spans:
    """Finds "alpha-globin" in "alpha- and beta-globin"."""
    atoms = runs.atom_offsets
    replaced = 2 * atoms[pairs.right] - atoms[pairs.right - 1]  # As many atoms as hang in the air.
    fits = _matches(runs, pairs.right - 1, r"\pL-$") & (replaced < atoms[pairs.right + 1])
    pairs, shared = pairs[fits], runs.expansion.keys.join(replaced[fits], atoms[pairs.stop[fits]])
    return pairs.read_as(runs.keys(pairs.left, pairs.right), shared)


def _sharing_the_modifier(runs: Runs, pairs: _Pairs) -> Spans:
    """Finds "cell migration" in "cell growth and migration", where both heads name processes."""
    pairs = pairs[(pairs.right - pairs.left > 1) & (pairs.stop - pairs.right == 1)]
    alike = _matches(runs, pairs.right - 1, _PROCESS) & _matches(runs, pairs.right, _PROCESS)
    pairs = pairs[alike & (runs.role[pairs.right - 1] == Role.NOUN)]
    return pairs.read_as(runs.keys(pairs.left, pairs.right - 1), runs.keys(pairs.right, pairs.stop))


def _matches(runs: Runs, member: Ints, pattern: str) -> Bools:
    return matches(runs.tokens.words.take(runs.tokens.word[runs.position[member]]), pattern)
