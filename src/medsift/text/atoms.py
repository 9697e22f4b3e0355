"""Phrases as one stream of atoms, each with its key."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, find, matches, offsets_of, ranges, substitute
from medsift.text.keys import Keys
from medsift.text.spellings import cut_atoms, singulars, standard_spellings

# After these words a Roman numeral is a number: "type II" is "type 2", "troponin I" stays.
_NUMBERED = "(?i)^(type|subtype|class|phase|stage|grade|group)$"
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
_ARABIC = Keys.of(standard_spellings(pa.array([str(n + 1) for n in range(len(_ROMAN))])))


@dataclass(frozen=True)
class Atoms:
    spellings: pa.StringArray  # The distinct atoms: singular, in their own case.
    atom: Ints  # Per atom: its place in `spellings`.
    keys: Keys  # Per atom.
    linked: Bools  # Per atom: it goes on from the one before, in one phrase.
    offsets: Ints  # Each word's first atom, then the number of atoms.

    @classmethod
    def of(cls, words: pa.StringArray, word: Ints, linked: Bools, variants: bool) -> "Atoms":
        """The atoms of `words[word]`. Without `variants`, a word is one atom, as written."""
        used = np.bincount(word, minlength=len(words)) > 0
        words, word = words.filter(used), (np.cumsum(used) - 1).take(word)
        cut = cut_atoms(words) if variants else pc.split_pattern(words, " ")
        distinct = pc.dictionary_encode(cut.values)
        first = cut.offsets.to_numpy()
        counts = np.diff(first).take(word)
        atom = distinct.indices.to_numpy().astype(np.intp).take(ranges(first.take(word), counts))
        offsets = offsets_of(counts)
        atom_linked = np.ones(len(atom), bool)
        atom_linked[offsets[:-1]] = linked

        if not variants:
            keys = Keys.of(pc.binary_join_element_wise(distinct.dictionary, "", " "))
            return cls(distinct.dictionary, atom, keys[atom], atom_linked, offsets)
        spellings = singulars(distinct.dictionary)
        keys = Keys.of(standard_spellings(spellings))[atom]
        atoms = cls(spellings, atom, keys, atom_linked, offsets)
        atoms._read_roman_numerals()
        return atoms

    def matching(self, pattern: str) -> Bools:
        """Per atom: its spelling matches."""
        return matches(self.spellings, pattern).take(self.atom)

    def _read_roman_numerals(self) -> None:
        numbers = find(self.spellings, pa.array(_ROMAN))
        after = np.flatnonzero(self.matching(_NUMBERED)[:-1] & self.linked[1:]) + 1
        number = numbers[self.atom[after]]
        self.keys.put(after[number >= 0], _ARABIC[number[number >= 0]])


@dataclass(frozen=True)
class Phrases:
    """Whole strings, such as long forms and MeSH headings, keyed just as running text is."""

    atoms: Atoms
    offsets: Ints  # Each phrase's first atom, then the number of atoms.

    @classmethod
    def of(cls, strings: pa.StringArray, variants: bool = True) -> "Phrases":
        if variants:  # "expression of the gene" is "gene expression"
            strings = substitute(strings, r"^(.+?) of (the |an? )?(.+)$", r"\3 \1")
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
