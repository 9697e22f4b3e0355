"""Cuts words into atoms, and gives each atom the one spelling that its variants share.

An atom is a run of letters, a Greek letter, a number or a sign. Hyphens, slashes, brackets and
spaces are no atoms, so "NF-κB", "NF kappa B" and "NFkappaB" all come to n-f-k-a-p-p-a-b.
"""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from medsift.text.lemmas import singular
from medsift.text.spelling import americanise

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa"),
    *("lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "tau", "upsilon", "phi"),
    *("chi", "psi", "omega"),
)
_LETTERS = str.maketrans(
    {
        **{
            letter: f" {name} "
            for small, name in zip("αβγδεζηθικλμνξοπρστυφχψω", GREEK, strict=True)
            for letter in (small, small.upper())
        },
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("′’", "'"),
        "ß": " beta ",
        "∆": " delta ",
    }
)
# Shorter names are too often part of a word to be looked for inside one.
_GLUED_GREEK = "(?:{})(?![a-z])".format("|".join(name for name in GREEK if len(name) > 3))
_ATOM = re.compile(
    rf"""
      \d+(?:[.,]\d+)*'?                        # 5' is not 5
    | {_GLUED_GREEK}
    | (?<!')(?:(?!{_GLUED_GREEK})[^\W\d_])+
    | (?<=')(?!s\b)[^\W\d_]+                   # O'Neil, but no possessive
    | \+
    | (?<=[\d/(])-(?=$|[/)])                   # CD4-, p53-/-, NO3(-)
    """,
    re.VERBOSE,
)


def cut_atoms(words: pa.StringArray) -> pa.ListArray:
    """Each word's atoms, in their own case."""
    plain = pc.match_substring_regex(words, "^[A-Za-z][a-z]*$")
    cut = [_atoms(word) for word in words.filter(pc.invert(plain)).to_pylist()]
    marked = pc.replace_with_mask(words, pc.invert(plain), pa.array(cut, pa.string()))
    return pc.split_pattern(marked, " ")


def _atoms(word: str) -> str:
    if not word.isascii():
        decomposed = unicodedata.normalize("NFKD", word).translate(_LETTERS)
        word = "".join(char for char in decomposed if not unicodedata.combining(char))
    return " ".join(_ATOM.findall(word))


def singulars(atoms: pa.StringArray) -> pa.StringArray:
    """Each atom in the singular, in its own case unless it is a long word in capitals."""
    # Three-letter names such as Fas and Ets are no plurals.
    plural = pc.match_substring_regex(
        atoms, "^([A-Z][a-z]{2,}|[^A-Z].+|.[^a-z].*)[sia]$|e$|^[A-Z]{4,}S$|(men|ren|eet|eth)$"
    )
    changed = [
        singular(atom.lower()).upper() if atom.isupper() else singular(atom)
        for atom in atoms.filter(plural).to_pylist()
    ]
    return pc.replace_with_mask(atoms, plural, pa.array(changed, pa.string()))


def standard_spellings(singular_atoms: pa.StringArray) -> pa.StringArray:
    """Lower case and American. A number is closed by ";", so that "1 2" is not "12"."""
    spelled = americanise(pc.utf8_lower(singular_atoms))
    return pc.replace_substring_regex(spelled, r"(\d)$", r"\1;")
