"""Cuts words into atoms, and gives each atom the one spelling that its variants share.

An atom is a run of letters, a Greek letter, a number or a sign. Hyphens, slashes, brackets and
spaces are no atoms, so "NF-κB", "NF kappa B" and "NFkappaB" all come to n-f-k-a-p-p-a-b.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import matches, rewrite, substitute
from medsift.text import plurals
from medsift.text.spelling import americanise
from medsift.text.transliteration import GREEK_LETTERS, transliterate

# Shorter names are too often part of a word to be looked for inside one.
_GLUED_GREEK = "({})([^a-z]|$)".format("|".join(name for name in GREEK_LETTERS if len(name) > 3))
_ATOM = re.compile(
    r"""
      [^\W\d_]++ | \n
    | \d++ (?:[.,]\d++)*+ '?       # 5' is not 5.
    | \+
    | - (?<=[\d/(]-) (?=[\n/)])    # CD4-, p53-/-, NO3(-)
    """,
    re.VERBOSE,
)


def cut_atoms(words: pa.StringArray) -> pa.ListArray:
    """Each word's atoms, in their own case. A word with none gets an empty one."""
    return pc.split_pattern(rewrite(words, ~matches(words, "^[A-Za-z][a-z]*$"), _spaced), " ")


def _spaced(words: pa.StringArray) -> pa.StringArray:
    words = rewrite(words, matches(words, "[^ -~]"), _transliterated)
    words = substitute(substitute(words, r"'s\b", ""), _GLUED_GREEK, r" \1 \2")
    # One scan of all the words, a line each, costs far less than a scan of each.
    lines = " ".join(_ATOM.findall("\n".join(words.to_pylist()))).split("\n")
    return pc.ascii_trim(pa.array(lines[: len(words)], pa.string()), " ")


def _transliterated(words: pa.StringArray) -> pa.StringArray:
    return pa.array(
        [transliterate(word, " ").replace("\n", " ") for word in words.to_pylist()], pa.string()
    )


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
