"""Runs of adjectives and nouns, of which every candidate is a part."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from medsift.annotation.terms.glossary import Expansion, Glossary
from medsift.annotation.terms.roles import assign_roles
from medsift.annotation.terms.settings import TermSettings
from medsift.core.arrays import Bools, Ints, offsets_of
from medsift.text.atoms import Atoms, Phrases
from medsift.text.keys import Keys
from medsift.text.tokens import Tokens


@dataclass(frozen=True)
class Definitions:
    """The acronym definitions of some documents."""

    document: Ints  # A place in `Tokens.ids`.
    long: pa.StringArray
    key: Keys
    abbreviated: Bools  # The long form holds an acronym itself.


@dataclass(frozen=True)
class Runs:
    """The tokens that have a role, called members. Spans below count members, not tokens."""

    tokens: Tokens
    definitions: Definitions
    position: Ints  # Per member: its place in `tokens`.
    role: Ints  # Per member.
    linked: Bools  # Per member, and False after the last: it goes on from the one before.
    atom_offsets: Ints
    expansion: Expansion

    @classmethod
    def of(
        cls, tokens: Tokens, acronyms: pa.Table, glossary: Glossary, settings: TermSettings
    ) -> "Runs":
        """`acronyms` has these documents' definitions, with `row` a place in `tokens.ids`."""
        if not settings.acronyms:
            acronyms, glossary = acronyms.slice(0, 0), Glossary()
        role = assign_roles(tokens, settings.pattern, settings.stop_words)
        position = np.flatnonzero(role > 0)
        linked = (np.diff(position, prepend=-2) == 1) & ~tokens.opens_sentence[position]
        atoms = Atoms.of(tokens.words, tokens.word[position], linked, settings.variants)
        glossary, definitions = _define(acronyms, glossary, settings.variants)
        document = np.repeat(tokens.document.take(position), np.diff(atoms.offsets))
        expansion = glossary.expand(atoms, document)
        linked = np.append(linked, False)
        return cls(tokens, definitions, position, role[position], linked, atoms.offsets, expansion)

    def keys(self, starts: Ints, stops: Ints) -> Keys:
        return self.expansion.keys.join(
            self.atom_offsets.take(starts), self.atom_offsets.take(stops)
        )

    def abbreviated(self, starts: Ints, stops: Ints) -> Bools:
        """Which spans hold an acronym whose long form is known."""
        seen = offsets_of(self.expansion.abbreviated)[self.atom_offsets]
        return np.greater(seen[stops], seen[starts])

    def splits_acronym(self) -> Bools:
        """Per member, and once after the last: a cut before it would split "NF kappa B"."""
        return np.append(self.expansion.inside, False)[self.atom_offsets]


def _define(acronyms: pa.Table, glossary: Glossary, variants: bool) -> tuple[Glossary, Definitions]:
    document, long = acronyms["row"].to_numpy(), acronyms["meaning"].combine_chunks()
    shorts = Phrases.of(acronyms["short"].combine_chunks(), variants)
    longs = Phrases.of(long, variants)
    glossary = glossary.with_own(shorts, longs, document, acronyms["fit"].to_numpy())
    key = glossary.phrase_keys(longs, document)
    return glossary, Definitions(document, long, key, key.value != longs.keys().value)
