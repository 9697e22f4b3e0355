"""Plain spellings of Greek letters, accents and dashes, so that NF‑κB can match NF-kappaB."""

import unicodedata
from functools import lru_cache

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
GREEK_LETTERS = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_LOOK_ALIKES = str.maketrans("‐‑‒–—−′’∆ß", "------''Δβ")


def transliterate(text: str, gap: str = "") -> str:
    """`gap` goes on both sides of a Greek letter's name. Other alphabets stay as they are."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text).translate(_LOOK_ALIKES)
    return "".join([letter if letter.isascii() else _plain(letter, gap) for letter in letters])


@lru_cache(maxsize=4096)
def _plain(letter: str, gap: str) -> str:
    name = unicodedata.name(letter, "").replace("LAMDA", "LAMBDA")
    if name.startswith("GREEK"):
        return gap + name.split()[-1].lower() + gap
    return "" if unicodedata.combining(letter) else letter
