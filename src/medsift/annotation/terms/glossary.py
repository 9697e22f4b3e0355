"""Gives each acronym the key of its long form.

A short form takes the long form that its own document defines, or else the one in the corpus's
lexicon, which also overrules a definition that leaves letters unexplained. It is found by its
key, so "NF kappa B" is found from a definition of "NF-κB", and it is found inside words such as
"IL-2-dependent".
"""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.fit import Fit
from medsift.core.arrays import Bools, Ints, find, matches, owners, ranges
from medsift.text.atoms import Atoms, Phrases
from medsift.text.keys import Hashes, Keys, paired
from medsift.text.transliteration import GREEK_LETTERS

MAX_ATOMS = 6  # In a short form.
NESTING = 2  # A long form may hold acronyms, whose long forms may hold others.

_WORD = "^[A-Za-z][a-z]* ?$"
# A short form goes on over a space only to one of these: "TNF alpha", "PS II", "IL 2".
_SUFFIX = r"^(\d+|[A-Z]|[IVX]+|{})$".format("|".join(GREEK_LETTERS))
# Or from an initial to a word: "E. coli".
_INITIAL, _EPITHET = r"^[A-Z]\.?$", "^[a-z]{4,}$"


@dataclass(frozen=True)
class Entries:
    short: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    long: Keys = field(default_factory=lambda: Keys.of(pa.array([], pa.string())))


@dataclass(frozen=True)
class Expansion:
    keys: Keys  # Per atom. A short form's first atom has the long form's key, the rest none.
    abbreviated: Bools  # Per atom: it opens a short form.
    inside: Bools  # Per atom: it goes on with a short form, so no phrase may start at it.


@dataclass(frozen=True)
class Glossary:
    corpus: Entries = field(default_factory=Entries)
    own: Entries = field(default_factory=Entries)  # Short forms paired with their documents.

    @classmethod
    def of(cls, lexicon: pa.Table) -> "Glossary":
        short, value, length = (
            lexicon[name].to_numpy() for name in ("short_key", "long_key", "long_length")
        )
        return cls(Entries(short, Keys(value, length)))

    def with_own(self, shorts: Phrases, longs: Phrases, document: Ints, fit: Ints) -> "Glossary":
        """Add documents' own definitions. Of two for one short form, the first holds."""
        short = short_keys(shorts)
        trusted = fit >= np.where(find(short, self.corpus.short) >= 0, Fit.WHOLE, Fit.LOOSE)
        sound = np.flatnonzero(~is_circular(short, longs) & trusted)
        glossary = self
        for _ in range(NESTING):
            long = glossary.phrase_keys(longs, document)
            glossary = Glossary(self.corpus, Entries(paired(short, document)[sound], long[sound]))
        return glossary

    def phrase_keys(self, phrases: Phrases, document: Ints) -> Keys:
        atom_document = document[owners(np.diff(phrases.offsets))]
        return phrases.keys(self.expand(phrases.atoms, atom_document).keys)

    def expand(self, atoms: Atoms, document: Ints) -> Expansion:
        """Replace the longest short form at each place, left to right."""
        starts, stops, short = _possible_short_forms(atoms)
        own = find(paired(short, document[starts]), self.own.short)
        # A document that defines CD says nothing of CD4.
        own[_glued_numbers(atoms)[stops]] = -1
        entry = np.where(own >= 0, own + len(self.corpus.short), find(short, self.corpus.short))
        found = np.flatnonzero(entry >= 0)
        found = found[_longest_first(starts[found], stops[found])]
        starts, stops = starts[found], stops[found]

        longs = Keys(
            np.append(self.corpus.long.value, self.own.long.value),
            np.append(self.corpus.long.length, self.own.long.length),
        )
        abbreviated, inside = np.zeros((2, len(atoms.atom)), bool)
        abbreviated[starts] = True
        inside[ranges(starts + 1, stops - starts - 1)] = True
        keys = Keys(atoms.keys.value * ~inside, atoms.keys.length * ~inside)
        keys.put(starts, longs[entry[found]])
        return Expansion(keys, abbreviated, inside)


def short_keys(shorts: Phrases) -> Hashes:
    return _short_keys(shorts.atoms, shorts.offsets[:-1], shorts.offsets[1:])


def is_circular(short: Hashes, longs: Phrases) -> Bools:
    """Which long forms hold their own short form, and so would never stop growing."""
    starts, _, held = _possible_short_forms(longs.atoms)
    phrase = owners(np.diff(longs.offsets))[starts]
    return np.isin(np.arange(len(short)), phrase[held == short[phrase]])


def can_stand_alone(shorts: pa.StringArray) -> Bools:
    """Which short forms are too unlike a word or a numeral to be mistaken in another document."""
    return ~matches(pc.utf8_trim(shorts, "."), "^(.|[a-z]+|[A-Z][a-z]?s?|[IVX]+|[^A-Za-z]*)$")


def _short_keys(atoms: Atoms, starts: Ints, stops: Ints) -> Hashes:
    """Case counts only where a short form looks like a word: "Tg" is not "TG", "il-2" is "IL-2"."""
    short = atoms.keys.join(starts, stops).value
    first = atoms.atom[starts]
    word = (stops - starts == 1) & matches(atoms.spellings, _WORD)[first]
    short[word] = ~Keys.of(atoms.spellings).value[first[word]]
    return short


def _possible_short_forms(atoms: Atoms) -> tuple[Ints, Ints, Hashes]:
    opens_word = np.zeros(len(atoms.atom) + 1, bool)
    opens_word[atoms.offsets] = True
    joins = ~opens_word[:-1] | atoms.matching(_SUFFIX)
    initials = np.flatnonzero((atoms.matching(_INITIAL) & opens_word[:-1])[:-1])
    joins[initials + 1] |= matches(atoms.spellings.take(atoms.atom[initials + 1]), _EPITHET)
    goes_on = np.append(atoms.linked & joins, False)
    # Most atoms are plain words too long to be short forms.
    start = np.flatnonzero(~atoms.matching("^([A-Za-z][a-z]{5,} ?|)$"))
    starts, stops = [start], [start + 1]
    for length in range(1, MAX_ATOMS):
        start = start[goes_on[start + length]]
        starts.append(start)
        stops.append(start + length + 1)
    all_starts, all_stops = np.concatenate(starts), np.concatenate(stops)
    return all_starts, all_stops, _short_keys(atoms, all_starts, all_stops)


def _glued_numbers(atoms: Atoms) -> Bools:
    glued = np.append(atoms.matching(r"^\d"), False)
    glued[atoms.offsets] = False
    return glued


def _longest_first(starts: Ints, stops: Ints) -> Ints:
    """The spans that no earlier or longer span overlaps."""
    order = np.argsort(starts * (MAX_ATOMS + 1) - (stops - starts), kind="stable")
    reached = np.append(0, np.maximum.accumulate(stops[order]))[:-1]
    return order[starts[order] >= reached]
