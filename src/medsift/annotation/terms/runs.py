"""Runs of adjectives and nouns, of which every candidate is a part, and what stands around them."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag
from functools import cached_property
from typing import NamedTuple

import numpy as np

from medsift.annotation.terms.roles import CLOSING, Role, assign_roles
from medsift.annotation.terms.settings import TermSettings
from medsift.core.arrays import Bools, Ints, any_of, offsets_of
from medsift.text.atoms import Atoms
from medsift.text.tags import has_tag
from medsift.text.tokens import Tokens

_PREPOSITIONS = ("of", "in", "on", "between", "with", "to", "for")


class Kind(IntEnum):
    """How a candidate was found."""

    PLAIN = 0  # It fits the part-of-speech pattern.
    DEFINED = 1  # It is the long form of an acronym.
    LINKED = 2  # Two runs and the word between: "length of stay". Most are no terms.
    REWORDED = 3  # It stands for a plain one: "expression of the gene", "T and B cells".


class Context(IntFlag):
    """What stands around an occurrence."""

    OPENS = 1  # Nothing of its phrase comes before it.
    CLOSES = 2  # No noun of its phrase comes after it.
    AFTER_ADJECTIVE = 4
    AFTER_ARTICLE = 8
    BEFORE_PREPOSITION = 16  # As "role" and "effect" are.
    IN_TITLE = 32  # Or in the first sentence, where there is no title.
    INITIAL = 64  # It opens a sentence, so a capital says nothing.
    DEFINES = 128  # Its acronym is defined here.
    WHOLE = OPENS | CLOSES


def is_in(context: Ints, flags: Context) -> Bools:
    """Which contexts have all of these flags."""
    found: Bools = context & flags.value == flags.value
    return found


class Phrase(NamedTuple):
    """Ranges of members over two runs, each read as up to three ranges of atoms."""

    starts: Ints
    middles: Ints  # Where the second run starts.
    stops: Ints
    parts: Ints  # A row per phrase: start, stop, start, stop, start, stop.


@dataclass(frozen=True)
class Runs:
    """The tokens that have a role, called members."""

    tokens: Tokens
    position: Ints  # Per member: its place in `tokens`.
    role: Ints  # Per member.
    linked: Bools  # Per member, and False after the last: it goes on from the one before.
    atoms: Atoms

    @classmethod
    def of(cls, tokens: Tokens, settings: TermSettings) -> "Runs":
        role = assign_roles(tokens, settings.pattern, settings.stop_words)
        position = np.flatnonzero(role > 0)
        linked = (np.diff(position, prepend=-2) == 1) & ~tokens.opens_sentence[position]
        atoms = Atoms.of(tokens.words, tokens.word[position], linked, settings.variants)
        return cls(tokens, position, role[position], np.append(linked, False), atoms)

    def contexts(self, starts: Ints, stops: Ints) -> Ints:
        """The `Context` of each range of members."""
        return np.bitwise_or(self._before.take(starts), self._after.take(stops - 1))

    @cached_property
    def _before(self) -> Ints:
        tokens, position, linked = self.tokens, self.position, self.linked[:-1]
        initial = tokens.opens_sentence.take(position)
        # In "interleukin 2 (IL-2) gene", the phrase began before the bracket.
        bracket = tokens.among([")", "]"]).take(tokens.word.take(position - 1)) & ~initial
        is_title = np.zeros(len(tokens.sentence_offsets), bool)
        is_title[tokens.sentence[offsets_of(tokens.lengths)[:-1][tokens.lengths > 0]]] = True
        return _flags(
            (Context.OPENS, ~linked & ~bracket),
            (Context.AFTER_ADJECTIVE, linked & (np.roll(self.role, 1) == Role.ADJECTIVE.value)),
            (Context.AFTER_ARTICLE, has_tag(tokens.tag.take(position - 1), "DT") & ~initial),
            (Context.IN_TITLE, is_title.take(tokens.sentence.take(position))),
            (Context.INITIAL, initial),
        )

    @cached_property
    def _after(self) -> Ints:
        tokens, position = self.tokens, self.position
        continues = ~np.append(tokens.opens_sentence, True).take(position + 1)
        following = tokens.word.take(position + 1, mode="clip")
        closing = np.flatnonzero(any_of(self.role, CLOSING))
        run = np.cumsum(~self.linked[:-1], dtype=np.int32).take(closing)
        closes = np.zeros(len(position), bool)
        closes[closing] = np.diff(run, append=-1) != 0
        closes[self._goes_on_past_bracket()] = False
        preposition = tokens.among(_PREPOSITIONS).take(following) & continues
        return _flags((Context.CLOSES, closes), (Context.BEFORE_PREPOSITION, preposition))

    def _goes_on_past_bracket(self) -> Ints:
        """The members "killer" and "NK" of "natural killer (NK) cells"."""
        tokens, position = self.tokens, self.position
        at = np.flatnonzero((np.diff(position[:-1]) == 2) & (np.diff(position[1:]) == 2)) + 1
        at = at[tokens.among(["("])[tokens.word[position[at] - 1]]]
        at = at[tokens.among([")"])[tokens.word[position[at] + 1]]]
        at = at[(self.role[at + 1] == Role.NOUN) & ~tokens.opens_sentence[position[at + 1]]]
        return np.append(at - 1, at)


def _flags(*flags: tuple[Context, Bools]) -> Ints:
    return np.bitwise_or.reduce([found * np.uint8(flag) for flag, found in flags])  # type: ignore[no-any-return]
