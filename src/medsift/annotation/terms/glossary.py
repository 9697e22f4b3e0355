"""Gives each acronym the key of its long form.

A short form takes the long form that its own document defines, or else the one in the corpus's
lexicon, which also overrules a definition that leaves letters unexplained. It is found by its
key, so "NF kappa B" is found from a definition of "NF-κB", and it is found inside words such as
"IL-2-dependent".
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.definitions import Fit
from medsift.core.arrays import Bools, Ints, find, matches, offsets_of, owners, ranges
from medsift.text.atoms import Atoms, Phrases
from medsift.text.keys import Hashes, Keys, paired
from medsift.text.transliteration import GREEK_LETTERS

MAX_ATOMS = 6  # In a short form.
NESTING = 2  # A long form may hold acronyms, whose long forms may hold others.

_WORD, _SMALL_FIRST = "^[A-Za-z][a-z]* ?$", "^[a-z][A-Z]"
# A short form goes on over a space only to one of these: "TNF alpha", "PS II", "IL 2".
_SUFFIX = r"^(\d+|[A-Z]|[IVX]+|{})$".format("|".join(GREEK_LETTERS))
# Or from an initial to a word: "E. coli".
_INITIAL, _EPITHET = r"^[A-Z]\.?$", "^[a-z]{4,}$"
# A word or a numeral, which another document may use in its own right.
_EASILY_MISTAKEN = "^(.|[a-z]+|[A-Z][a-z]?s?|[IVX]+|[^A-Za-z]*)$"


class Sites(NamedTuple):
    """Ranges of atoms that may be short forms."""

    start: Ints
    stop: Ints
    short: Hashes
    document: Ints  # -1 before a number: a document that defines CD says nothing of CD4.

    def take(self, places: Ints) -> "Sites":
        return Sites._make(column.take(places) for column in self)


@dataclass(frozen=True)
class Entries:
    short: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))
    long: Keys = field(default_factory=lambda: Keys.of(pa.array([], pa.string())))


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

    def with_own(self, definitions: "Acronyms") -> "Glossary":
        """Add documents' own definitions. Of two for one short form, the first holds."""
        short, fit = (definitions.table[name].to_numpy() for name in ("short_key", "fit"))
        trusted = fit >= np.where(find(short, self.corpus.short) >= 0, Fit.WHOLE, Fit.LOOSE)
        sound = np.flatnonzero(trusted & ~definitions.table["is_circular"].to_numpy())
        own, glossary = definitions.in_documents()[sound], self
        for _ in range(NESTING):
            glossary = Glossary(self.corpus, Entries(own, definitions.long_keys(glossary)[sound]))
        return glossary

    def expand(self, atoms: Keys, sites: Sites) -> tuple[Keys, Bools]:
        """Replace the longest short form at each place, left to right.

        Its first atom gets the long form's key, and the rest none. Also says, for each atom and
        once after the last, whether a cut before it would split a short form.
        """
        own = find(paired(sites.short, sites.document), self.own.short)
        known = find(sites.short, self.corpus.short)
        entry = np.where(own >= 0, own + len(self.corpus.short), known)
        found = np.flatnonzero(entry >= 0)
        sites, entry = sites.take(found), entry[found]
        uncut = np.zeros(len(atoms.value) + 1, bool)
        uncut[ranges(sites.start + 1, sites.stop - sites.start - 1)] = True

        chosen = _longest_first(sites.start, sites.stop)
        sites, entry = sites.take(chosen), entry[chosen]
        longs = Keys(
            np.append(self.corpus.long.value, self.own.long.value),
            np.append(self.corpus.long.length, self.own.long.length),
        )
        keys = Keys(atoms.value.copy(), atoms.length.astype(np.int32))
        replaced = ranges(sites.start, sites.stop - sites.start)
        keys.value[replaced], keys.length[replaced] = 0, 0
        keys.put(sites.start, longs[entry])
        return keys, uncut


class Acronyms(NamedTuple):
    """Definitions, with their long forms as atoms, since these may hold short forms themselves."""

    table: pa.Table  # row, short, meaning, fit, and the columns that `of` adds.
    atoms: Keys
    offsets: Ints  # Each long form's first atom, then the number of atoms.
    sites: Sites

    @classmethod
    def of(cls, definitions: pa.Table, variants: bool) -> "Acronyms":
        written = definitions["short"].combine_chunks()
        # One call for both, since the normaliser's patterns take a while to compile.
        meanings = definitions["meaning"].combine_chunks()
        both = Phrases.as_ordered(pa.concat_arrays([meanings, written]), variants)
        longs, shorts = both.offsets[: len(meanings) + 1], both.offsets[len(meanings) :]
        short = _short_keys(both.atoms, shorts[:-1], shorts[1:])
        phrase = owners(np.diff(both.offsets))
        sites = find_sites(both.atoms, np.tile(definitions["row"].to_numpy(), 2).take(phrase))
        sites = sites.take(np.flatnonzero(sites.start < longs[-1]))
        circular = phrase[sites.start][sites.short == short[phrase[sites.start]]]
        columns = {name: definitions[name] for name in ("row", "short", "meaning", "fit")} | {
            "short_key": short,
            "short_literal": both.keys().value[len(meanings) :],
            # It holds its own short form, and so would never stop growing.
            "is_circular": np.bincount(circular, minlength=len(short)) > 0,
            "stands_alone": ~matches(pc.utf8_trim(written, "."), _EASILY_MISTAKEN),
            "size": pc.utf8_length(pc.replace_substring_regex(written, r"[^\pL\pN]|s$", "")),
        }
        return cls(pa.table(columns), both.atoms.keys[np.arange(longs[-1])], longs, sites)

    def in_documents(self) -> Hashes:
        """Each short form paired with its document."""
        return paired(self.table["short_key"].to_numpy(), self.table["row"].to_numpy())

    def long_keys(self, glossary: Glossary | None = None) -> Keys:
        """As written, or with the short forms that the glossary knows spelt out."""
        atoms = glossary.expand(self.atoms, self.sites)[0] if glossary else self.atoms
        return atoms.join(self.offsets[:-1], self.offsets[1:])


def _short_keys(atoms: Atoms, starts: Ints, stops: Ints) -> Hashes:
    """Case counts only in a single atom: "Tg" is not "TG", nor "pH" "PH". "il-2" is "IL-2"."""
    short = atoms.keys.join(starts, stops).value
    single = np.flatnonzero(stops - starts == 1)
    atom = atoms.atom.take(starts.take(single))
    is_word, is_marked = (matches(atoms.spellings, it).take(atom) for it in (_WORD, _SMALL_FIRST))
    short[single.compress(is_word)] = ~Keys.of(atoms.spellings).value.take(atom.compress(is_word))
    marked = single.compress(is_marked)
    short[marked] = paired(short.take(marked), np.ones(len(marked), int))
    return short


def find_sites(atoms: Atoms, document: Ints, defined: Hashes | None = None) -> Sites:
    """Where short forms may stand.

    Given the short forms `defined`, paired with their documents, other plain words are left out.
    """
    opens_word = np.zeros(len(atoms.atom) + 1, bool)
    opens_word[atoms.offsets] = True
    joins = ~opens_word[:-1] | atoms.matching(_SUFFIX)
    initials = np.flatnonzero((atoms.matching(_INITIAL) & opens_word[:-1])[:-1])
    joins[initials + 1] |= matches(atoms.spellings.take(atoms.atom[initials + 1]), _EPITHET)
    goes_on = np.append(atoms.linked & joins, False)
    # Most atoms are plain words too long to be short forms.
    opening = [np.flatnonzero(~atoms.matching("^([A-Za-z][a-z]{5,} ?|)$"))]
    for length in range(1, MAX_ATOMS):
        opening.append(opening[-1].compress(goes_on[length:].take(opening[-1])))
    start = np.concatenate(opening)
    stop = start + 1 + owners(np.array([len(each) for each in opening]))
    before_number = np.append(atoms.matching(r"^\d"), False) & ~opens_word
    owner = np.where(before_number.take(stop), -1, document.take(start)).astype(np.int32)
    sites = Sites(
        start.astype(np.int32), stop.astype(np.int32), _short_keys(atoms, start, stop), owner
    )
    if defined is None:
        return sites
    symbols = offsets_of(atoms.matching(r"[A-Z\d]"))
    is_symbol = symbols.take(stop) > symbols.take(start)
    is_symbol[: len(opening[0])] &= ~atoms.matching(r"^(.|[A-Z][a-z]|\d.*) ?$")[opening[0]]
    return sites.take(np.flatnonzero(is_symbol | (find(paired(sites.short, owner), defined) >= 0)))


def _longest_first(starts: Ints, stops: Ints) -> Ints:
    """The spans that no earlier or longer span overlaps."""
    order = np.argsort(starts * (MAX_ATOMS + 1) - (stops - starts), kind="stable")
    reached = np.append(0, np.maximum.accumulate(stops[order]))[:-1]
    return order[starts[order] >= reached]
