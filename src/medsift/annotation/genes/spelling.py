"""Cuts names into atoms, and gives all the spellings of a name one key.

An atom is a run of digits, a run of letters of one case, or any other sign. The key drops case and
punctuation, so PIN-FORMED 1 and Pinformed1 share one, but it keeps PIP2;1 apart from PIP21, and
F3'H from F3H.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

from medsift.text.transliteration import transliterate

ATOM = re.compile(r"(?<![A-Za-z\d])[A-Z][a-z]+|[A-Z]+|[a-z]+|[0-9]+|\S")

_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^a-z\d']+(?=\d)")
_PUNCTUATION = re.compile(r"[^a-z\d'\0]+")


def key_of(name: str) -> str:
    if name.isascii() and name.isalnum():
        return name.lower()
    folded = _BETWEEN_DIGITS.sub("\0", to_ascii(name).lower())
    return _PUNCTUATION.sub("", folded).replace("\0", ".")


def extend_keys(keys: pa.StringArray, atom_keys: pa.StringArray) -> pa.StringArray:
    """The keys of names with one more atom each."""
    numbers = pc.ascii_is_decimal(pc.utf8_slice_codeunits(keys, -1))
    separators = pc.if_else(pc.and_(numbers, pc.ascii_is_decimal(atom_keys)), ".", "")
    return pc.binary_join_element_wise(keys, atom_keys, separators)


def to_ascii(text: str) -> str:
    """Transliterated, with a question mark for each letter of another alphabet."""
    return transliterate(text).encode("ascii", "replace").decode()


def is_spelling_of(written: str, alias: str) -> bool:
    """Whether two strings of one key differ only in ways that authors' spellings do."""
    if written.isalnum():
        return True
    theirs = _gaps(alias)
    return all(
        _may_part(*parts, theirs.get(place, ("", "", ""))[1])
        for place, parts in _gaps(written).items()
    )


def _gaps(name: str) -> dict[int, tuple[str, str, str]]:
    """Each gap between runs of letters and digits, with its neighbours, by its place in the key."""
    parts = re.split(r"([^A-Za-z\d]+)", to_ascii(name))
    gaps, place = {}, 0
    for left, gap, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        place += len(left)
        gaps[place] = (left, gap, right)
    return gaps


def _may_part(left: str, gap: str, right: str, listed: str) -> bool:
    if gap == listed:
        return True
    # In lower case a hyphen and a number make an allele: ft-1 is not FT1, nor pin1-2 PIN1.2.
    allele = (
        gap == "-" and right[0].isdigit() and left.islower() and len(left.rstrip("0123456789")) < 5
    )
    if left[-1].isdigit() and right[0].isdigit():
        return gap in (".", ";", ":", "-", "_") and not allele
    if listed:
        return set(gap) <= {" ", "-", *listed}
    if gap == "-":
        return not allele and (right[0].isdigit() or left[-1].isdigit() or len(left + right) > 4)
    word = len(left) >= 5 or (len(left) >= 3 and left.isupper())
    return gap == " " and word and (right[0].isdigit() or len(left + right) > 7)
