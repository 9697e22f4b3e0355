"""Candidates spread over two runs: "length of stay", "expression of the gene", "T and B cells".

These are guesses. A rewording counts only if the corpus also has the term as a plain candidate,
and a linked phrase only if it turns out to be a unit.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from medsift.annotation.terms.roles import CLOSING, Role
from medsift.annotation.terms.runs import Phrase, Runs
from medsift.core.arrays import Bools, Ints, any_of, encode, find, matches, offsets_of
from medsift.text.tags import has_tag

LINKS = ("of", "and", "in", "to", "at", "against")
_PROCESS = "(tion|sion|ment|growth|[ae]nce|[iy]sis|ity|ing|al|ure)$"


@dataclass(frozen=True)
class Pairs:
    """Two runs of one sentence: the members `left` to `right`, and `right` to `stop`."""

    left: Ints
    right: Ints
    stop: Ints

    @classmethod
    def of(cls, runs: Runs) -> "Pairs":
        """The neighbours with at most two words between them."""
        borders = np.flatnonzero(~runs.linked)
        pairs = cls(borders[:-2], borders[1:-1], borders[2:])
        last, following = runs.position[pairs.right - 1], runs.position[pairs.right]
        near = np.flatnonzero(following - last <= 3)
        sentence = runs.tokens.sentence
        return pairs[near[sentence[last[near]] == sentence[following[near]]]]

    def __getitem__(self, which: Bools | Ints) -> "Pairs":
        which = np.flatnonzero(which) if which.dtype == bool else which
        return Pairs(self.left.take(which), self.right.take(which), self.stop.take(which))

    def joined_by(self, runs: Runs, words: Collection[str], articles: bool = False) -> "Pairs":
        tokens = runs.tokens
        last, following = runs.position[self.right - 1], runs.position[self.right]
        fits = following - last == 2
        if articles:
            fits |= tokens.among(["the", "a", "an"])[tokens.word[following - 1]]
        return self[fits & tokens.among(words)[tokens.word[last + 1]]]

    def read_as(self, *atoms: Ints) -> Phrase:
        parts = np.zeros((len(self.left), 6), np.int32)
        for column, places in enumerate(atoms):
            parts[:, column] = places
        return Phrase(self.left, self.right, self.stop, parts)


def find_linked(runs: Runs, pairs: Pairs, max_words: int) -> Phrase:
    """Both runs whole, or just the word on either side of the link; in order of start.

    The links count as further atoms, one for each of `LINKS`, after those of the runs.
    """
    pairs = pairs.joined_by(runs, LINKS)
    pairs = pairs[runs.role[pairs.right - 1] == Role.NOUN.value]
    left, right, stop = pairs.left, pairs.right, pairs.stop
    # The last two: "loss of function" in "partial loss of function", "loss of function mutants".
    shapes = [(left, stop), (right - 1, stop), (right - 1, right + 1)]
    lefts, stops = (np.transpose(ends).ravel() for ends in zip(*shapes, strict=True))
    is_new = np.transpose([np.ones(len(left), bool), right - left > 1, stop - right > 1]).ravel()
    is_new &= any_of(runs.role[stops - 1], CLOSING) & (stops - lefts < max_words)
    pairs = Pairs(lefts, np.repeat(right, len(shapes)), stops)[is_new]
    link = runs.tokens.word[runs.position[pairs.right] - 1]
    atom = len(runs.atoms.atom) + find(runs.tokens.words, pa.array(LINKS))[link]
    first, middle, last = _atoms(runs, pairs)
    found = pairs.read_as(first, middle, atom, atom + 1, middle, last)
    order = np.argsort(found.starts, kind="stable")
    return Phrase._make(column.take(order, axis=0) for column in found)


def find_rewordings(runs: Runs, pairs: Pairs, max_words: int) -> list[Phrase]:
    """For each way of rewording: ranges that cover the whole wording, read as the term within."""
    pairs = pairs[any_of(runs.role[pairs.stop - 1], CLOSING)]
    pairs = pairs[pairs.stop - pairs.left <= max_words]
    coordinated = pairs.joined_by(runs, ["and", "or", "and/or"])
    return [
        _turned(runs, pairs.joined_by(runs, ["of"], articles=True)),
        _sharing_the_head(runs, coordinated),
        _sharing_a_word_end(runs, coordinated),
        _sharing_the_modifier(runs, coordinated),
    ]


def read_plainly(runs: Runs, starts: Ints, stops: Ints, variants: bool) -> Ints:
    """The parts of ranges within one run. Where runs hold "of", it turns the phrase round."""
    atoms = runs.atoms.offsets
    parts = Pairs(starts, stops, stops).read_as(atoms[starts], atoms[stops]).parts
    of = np.flatnonzero(runs.role == Role.PREPOSITION.value)
    of = of[_matches(runs, of, "^of$") & variants]
    if len(of):
        seen = offsets_of(np.bincount(of, minlength=len(runs.role)))
        turned = np.flatnonzero(seen[stops] > seen[starts])
        at = of[seen[starts[turned]]]
        parts[turned, :4] = atoms[np.transpose([at + 1, stops[turned], starts[turned], at])]
    return parts


def _turned(runs: Runs, pairs: Pairs) -> Phrase:
    """Reads "activation of the T cells" as "T cell activation"."""
    pairs = pairs[runs.role[pairs.right - 1] == Role.NOUN]
    first, middle, last = _atoms(runs, pairs)
    return pairs.read_as(middle, last, first, middle)


def _sharing_the_head(runs: Runs, pairs: Pairs) -> Phrase:
    """Finds "T cells" in "T and B cells", but nothing in "growth and cell division"."""
    pairs = pairs[(pairs.right - pairs.left == 1) & (pairs.stop - pairs.right > 1)]
    role = runs.role[pairs.left]
    alike = _matches(runs, pairs.left, _PROCESS) == _matches(runs, pairs.right, _PROCESS)
    alike = (alike | (role == Role.ADJECTIVE)) & (role == runs.role[pairs.right])
    plural = has_tag(runs.tokens.tag[runs.position[pairs.left]], "NNS")
    pairs = pairs[alike & ~plural & ~_matches(runs, pairs.left, "-$")]
    first, middle, last = _atoms(runs, pairs)
    return pairs.read_as(first, middle, runs.atoms.offsets[pairs.right + 1], last)


def _sharing_a_word_end(runs: Runs, pairs: Pairs) -> Phrase:
    """Finds "alpha-globin" in "alpha- and beta-globin"."""
    atoms = runs.atoms.offsets
    replaced = 2 * atoms[pairs.right] - atoms[pairs.right - 1]  # As many atoms as hang in the air.
    fits = _matches(runs, pairs.right - 1, r"\pL-$") & (replaced < atoms[pairs.right + 1])
    first, middle, last = _atoms(runs, pairs[fits])
    return pairs[fits].read_as(first, middle, replaced[fits], last)


def _sharing_the_modifier(runs: Runs, pairs: Pairs) -> Phrase:
    """Finds "cell migration" in "cell growth and migration", where both heads name processes."""
    pairs = pairs[(pairs.right - pairs.left > 1) & (pairs.stop - pairs.right == 1)]
    alike = _matches(runs, pairs.right - 1, _PROCESS) & _matches(runs, pairs.right, _PROCESS)
    pairs = pairs[alike & (runs.role[pairs.right - 1] == Role.NOUN)]
    first, middle, last = _atoms(runs, pairs)
    return pairs.read_as(first, runs.atoms.offsets[pairs.right - 1], middle, last)


def _atoms(runs: Runs, pairs: Pairs) -> tuple[Ints, Ints, Ints]:
    offsets = runs.atoms.offsets
    return offsets[pairs.left], offsets[pairs.right], offsets[pairs.stop]


def _matches(runs: Runs, member: Ints, pattern: str) -> Bools:
    word = runs.tokens.word.take(runs.position.take(member))
    number, first = encode(word)
    return matches(runs.tokens.words.take(word.take(first)), pattern).take(number)
