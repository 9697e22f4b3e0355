"""Cuts words into atoms: runs of letters, Greek letters, numbers and signs.

A number keeps its decimal points, commas and prime: 5' is not 5. A hyphen is a sign only where it
closes a name, as in CD4-, p53-/- and NO3(-).
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, any_of, matches, offsets_of, rewrite, substitute
from medsift.core.strings import bytes_of, strings_of
from medsift.text.transliteration import GREEK_LETTERS, transliterate

# Shorter names are too often part of a word to be looked for inside one.
_GLUED_GREEK = "({})([^a-z]|$)".format("|".join(name for name in GREEK_LETTERS if len(name) > 3))
_FOREIGN_MARK = r"[^\pL\pN -~]"


def cut_atoms(words: pa.StringArray) -> pa.ListArray:
    """Each word's atoms, in their own case. A word with none gets an empty one."""
    words = rewrite(words, ~matches(words, "^[A-Za-z][a-z]*$"), _set_apart)
    offsets, text = bytes_of(pc.binary_join_element_wise(words, "", "\n"))
    is_kept, opens = _find_atoms(text)
    ends = offsets[1:] - 1
    opens[ends[np.diff(offsets_of(opens).take(offsets)) == 0]] = True
    bounds = offsets_of(is_kept).take(np.flatnonzero(np.append(opens, True)))
    atoms = strings_of(bounds, text.compress(is_kept))
    return pa.ListArray.from_arrays(offsets_of(opens).take(offsets), atoms)


def transliterated(words: pa.StringArray) -> pa.StringArray:
    """With a space on each side of a Greek letter's name."""
    return pa.array(
        [transliterate(word, " ").replace("\n", " ") for word in words.to_pylist()], pa.string()
    )


def _set_apart(words: pa.StringArray) -> pa.StringArray:
    """Greek letters get spaces around them, and every other byte past ASCII is then a letter's."""
    words = rewrite(
        words,
        matches(words, "[^ -~]"),
        lambda foreign: substitute(transliterated(foreign), _FOREIGN_MARK, " "),
    )
    return substitute(substitute(words, r"'s\b", ""), _GLUED_GREEK, r" \1 \2")


def _find_atoms(text: Ints) -> tuple[Bools, Bools]:
    """Which bytes of some lines belong to an atom, and which of those open one."""
    letter = ((text | 32) - ord("a") < 26) | (text > 127)
    digit = text - ord("0") < 10
    after_digit = np.roll(digit, 1)
    runs_on = digit | any_of(text, b".,") & after_digit & np.roll(digit, -1)
    number = runs_on | (text == ord("'")) & after_digit
    closes = (after_digit | np.roll(any_of(text, b"/("), 1)) & np.roll(any_of(text, b"\n/)"), -1)
    sign = (text == ord("+")) | (text == ord("-")) & closes
    opens = letter & ~np.roll(letter, 1) | number & ~np.roll(runs_on, 1) | sign
    return letter | number | sign, opens
