"""What a short form looks like, and which of its characters a long form should explain."""

import re
from functools import lru_cache

from medsift.acronyms.symbols import FUNCTION_WORDS, GREEK

MAX_LETTERS = 14

_SHAPE = re.compile(r"[^\W_][^\s=<>≤≥±%:]{0,23}(?: [^\s=<>≤≥±%:;&]{1,10}){0,2}(?<![,;])")
_GREEK_NAME = re.compile("|".join(name for name in GREEK if len(name) > 3))
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_WORD = re.compile(r"(?<![^ ])[A-Z]?[a-z]{4,}(?![^ ])")
_NEVER = re.compile(
    r"""
      [\W\d]+ (?:\ [a-zµμ/]+ | [a-z]+ | \ [mnµμ]?M | \ [a-zµμ]+/\w+ | \ k?Da? )?  # A quantity.
    | (?:i\.?e|e\.?g|Figs?|Table|Ref|[Gg]roups?)\b.* | .* (?:\ vs\. | \ al\. | ,\  | ;\D) .*
    | .* \ (?:\d*\.\d+ | (?:19|20)\d\d)  # A statistic or a citation.
    | i{1,3} | iv | vi{0,3} | [abc] | L\.  # An item of a list, or Linnaeus.
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 16)
def is_short_form(text: str) -> bool:
    """Whether `text` could be one. This is generous, since the scorer has the last word."""
    if text.isalpha() and text.isupper():
        return len(text) <= MAX_LETTERS and text not in ("II", "III")
    if not _SHAPE.fullmatch(text) or _NEVER.fullmatch(text):
        return False
    if text.count("(") != text.count(")"):
        return False
    letters, words = letters_of(text), text.split()
    if len(letters) > MAX_LETTERS or not FUNCTION_WORDS.isdisjoint(words):
        return False
    if letters.islower() and (len(letters) > 7 or len(words) > 2):
        return False
    plain_words = len(_WORD.findall(_GREEK_NAME.sub("", text)))
    return plain_words == 0 or (plain_words == 1 and (len(words) > 1 or len(text) < 7))


def is_symbol(text: str) -> bool:
    """Whether `text` is a short form that no one would take for a word, as rare layouts need."""
    return len(text) > 1 and not text[1:].islower() and is_short_form(text)


@lru_cache(maxsize=1 << 16)
def letters_of(short: str) -> str:
    """The letters and digits of a short form. A spelled-out Greek letter counts as one."""
    return _NOT_ALPHANUMERIC.sub("", _GREEK_NAME.sub(lambda name: GREEK[name[0]], short))
