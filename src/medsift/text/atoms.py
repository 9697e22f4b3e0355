"""The normaliser: the one key that all the spellings of a name share.

An atom is a run of letters, a Greek letter, a number or a sign. Hyphens, slashes, brackets and
spaces are no atoms, so "NF-κB", "NF kappa B" and "NFkappaB" all come to n-f-k-a-p-p-a-b. A number
is closed by ";", so PIP2;1 is not PIP21.

`WORDS` also makes each atom singular and American. `SYMBOLS`, for gene names, does not: KRAS is
no plural.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import (
    Bools,
    Ints,
    find,
    matches,
    offsets_of,
    rewrite,
    short_owners,
    substitute,
)
from medsift.text import plurals
from medsift.text.keys import Keys
from medsift.text.spelling import americanise
from medsift.text.word_parts import cut_atoms, transliterated

# After these words a Roman numeral is a number: "type II" is "type 2", "troponin I" stays.
_NUMBERED = "(?i)^(type|subtype|class|phase|stage|grade|group)$"
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
_ARABIC = pa.array([f"{number + 1};" for number in range(len(_ROMAN))])


@dataclass(frozen=True)
class Atoms:
    spellings: pa.StringArray  # The distinct atoms: singular, in their own case.
    atom: Ints  # Per atom: its place in `spellings`.
    keys: Keys  # Per atom.
    linked: Bools  # Per atom: it goes on from the one before, in one phrase.
    offsets: Ints  # Each word's first atom, then the number of atoms.
    word: Ints  # Per atom: the place of its word.

    @classmethod
    def of(cls, words: pa.StringArray, word: Ints, linked: Bools, variants: bool) -> "Atoms":
        """The atoms of `words[word]`. Without `variants`, a word is one atom, as written."""
        word, used = word.astype(np.intp, copy=False), np.zeros(len(words), bool)
        used[word] = True
        words, word = words.filter(used), (np.cumsum(used) - 1).take(word)
        cut = cut_atoms(words) if variants else pc.split_pattern(words, " ")
        distinct = pc.dictionary_encode(cut.values)
        first = cut.offsets.to_numpy()
        counts = np.diff(first).take(word)
        offsets = offsets_of(counts)
        owner = short_owners(offsets)
        place = (first.take(word) - offsets[:-1]).take(owner) + np.arange(len(owner))
        atom = distinct.indices.to_numpy().astype(np.intp).take(place)
        atom_linked = np.ones(len(atom), bool)
        atom_linked[offsets[:-1]] = linked

        if not variants:
            keys = Keys.of(pc.binary_join_element_wise(distinct.dictionary, "", " "))
            return cls(distinct.dictionary, atom, keys[atom], atom_linked, offsets, owner)
        spellings = singulars(distinct.dictionary)
        keys = Keys.of(standard_spellings(spellings))[atom]
        atoms = cls(spellings, atom, keys, atom_linked, offsets, owner)
        atoms._read_roman_numerals()
        return atoms

    def matching(self, pattern: str) -> Bools:
        """Per atom: its spelling matches."""
        return matches(self.spellings, pattern).take(self.atom)

    def _read_roman_numerals(self) -> None:
        numbers = find(self.spellings, pa.array(_ROMAN))
        after = np.flatnonzero(self.matching(_NUMBERED)[:-1] & self.linked[1:]) + 1
        number = numbers[self.atom[after]]
        self.keys.put(after[number >= 0], Keys.of(_ARABIC)[number[number >= 0]])


@dataclass(frozen=True)
class Phrases:
    """Whole strings, such as long forms and MeSH headings, keyed just as running text is."""

    atoms: Atoms
    offsets: Ints  # Each phrase's first atom, then the number of atoms.

    @classmethod
    def of(cls, strings: pa.StringArray, variants: bool = True) -> "Phrases":
        return cls.as_ordered(without_of(strings) if variants else strings, variants)

    @classmethod
    def as_ordered(cls, strings: pa.StringArray, variants: bool = True) -> "Phrases":
        split = pc.split_pattern(strings, " ")
        words = pc.dictionary_encode(split.values)
        first = split.offsets.to_numpy()
        linked = np.ones(len(words), bool)
        linked[first[:-1]] = False
        atoms = Atoms.of(words.dictionary, words.indices.to_numpy(), linked, variants)
        return cls(atoms, atoms.offsets[first])

    def keys(self, atom_keys: Keys | None = None) -> Keys:
        """Each phrase's key, from its atoms' own keys or from those given in their place."""
        return (atom_keys or self.atoms.keys).join(self.offsets[:-1], self.offsets[1:])


class Normaliser(ABC):
    """Keys names and tokens alike, so that the joined keys of a name's tokens are its key."""

    @abstractmethod
    def parts(self, names: pa.StringArray) -> tuple[Keys, Ints]:
        """The keys of the smallest parts that a text may cut names into, and each name's first."""

    def keys(self, names: pa.StringArray) -> Keys:
        parts, offsets = self.parts(names)
        return parts.join(offsets[:-1], offsets[1:])

    def token_keys(self, words: pa.StringArray, word: Ints) -> tuple[Keys, Ints]:
        """For the running text `words[word]`: some keys, and each token's place among them."""
        return self.keys(words), word


class _Words(Normaliser):
    def parts(self, names: pa.StringArray) -> tuple[Keys, Ints]:
        phrases = Phrases.as_ordered(names)
        return phrases.atoms.keys, phrases.offsets

    def token_keys(self, words: pa.StringArray, word: Ints) -> tuple[Keys, Ints]:
        number = find(words, pa.array(_ROMAN))
        roman = np.flatnonzero((number >= 0).take(word[1:])) + 1
        roman = roman[matches(words.take(word[roman - 1]), _NUMBERED)]
        word = word.copy()
        word[roman] = len(words) + number[word[roman]]
        return self.keys(pa.concat_arrays([words, _ARABIC])), word


class _Symbols(Normaliser):
    def parts(self, names: pa.StringArray) -> tuple[Keys, Ints]:
        spellings = self._spellings(names)
        offsets = offsets_of(np.asarray(pc.binary_length(spellings)))
        letters = np.frombuffer("".join(spellings.to_pylist()).encode(), np.uint8)
        return Keys(letters.astype(np.uint64), np.ones(len(letters), np.int32)), offsets

    def keys(self, names: pa.StringArray) -> Keys:
        return Keys.of(self._spellings(names))

    def _spellings(self, names: pa.StringArray) -> pa.StringArray:
        return substitute(symbol_spellings(names), r"(\d+)\.?", r"\1;")


WORDS, SYMBOLS = _Words(), _Symbols()


def symbol_spellings(names: pa.StringArray) -> pa.StringArray:
    """What `SYMBOLS` keeps of each name, in readable form: "pinformed1", "pip2.1", "f3'h"."""
    lower = pc.ascii_lower(rewrite(names, ~np.asarray(pc.string_is_ascii(names)), transliterated))
    return rewrite(lower, ~np.asarray(pc.ascii_is_alnum(lower)), _unpunctuated)


def _unpunctuated(names: pa.StringArray) -> pa.StringArray:
    names = pc.replace_substring_regex(names, r"(\d)[^a-z\d']+", r"\1A")
    names = pc.replace_substring_regex(names, r"[^a-zA\d']+", "")
    return pc.replace_substring(pc.replace_substring_regex(names, r"A(\d)", r".\1"), "A", "")


def without_of(names: pa.StringArray) -> pa.StringArray:
    """Turns "expression of the gene" into "gene expression"."""
    return substitute(names, r"^(.+?) of (the |an? )?(.+)$", r"\3 \1")


def uninverted(names: pa.StringArray) -> pa.StringArray:
    """Turns "Carcinoma, Basal Cell" into "Basal Cell Carcinoma"."""
    return rewrite(names, matches(names, ", "), _backwards)


def _backwards(names: pa.StringArray) -> pa.StringArray:
    parts = pc.split_pattern(names, ", ")
    offsets = parts.offsets.to_numpy()
    backwards = pa.ListArray.from_arrays(offsets[-1] - offsets[::-1], parts.values[::-1])
    return pc.binary_join(backwards, " ")[::-1]


def singulars(atoms: pa.StringArray) -> pa.StringArray:
    """Each atom in the singular, in its own case unless it is a long word in capitals."""
    atoms = rewrite(atoms, matches(atoms, "^[A-Z]{4,}S$"), _singular_capitals)
    # Three-letter names such as Fas and Ets are no plurals.
    return rewrite(atoms, ~matches(atoms, "^[A-Z][a-z]s$"), plurals.singulars)


def _singular_capitals(words: pa.StringArray) -> pa.StringArray:
    return pc.ascii_upper(plurals.singulars(pc.ascii_lower(words)))


def standard_spellings(singular_atoms: pa.StringArray) -> pa.StringArray:
    """Lower case and American. A number is closed by ";", so that "1 2" is not "12"."""
    return substitute(americanise(pc.utf8_lower(singular_atoms)), r"(\d)$", r"\1;")
