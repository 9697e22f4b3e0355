"""What a short form looks like, and which words it drops or writes with other letters."""

import re
from functools import lru_cache

from medsift.text.transliteration import GREEK_LETTERS


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


def _numbered(*series: str) -> dict[str, str]:
    return {word: str(n) for words in series for n, word in enumerate(words.split(), start=1)}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names hold these, and short forms often skip them: "Food and Drug Administration (FDA)".
LINKING_WORDS = _words("a an and at by de for from in of on per plus the to with")
# These seldom stand inside a name.
CLAUSE_WORDS = _words(
    "after also among are as be been being between both but called can could designated during "
    "each either had has have here however if including into is it its known may named namely "
    "not or our respectively see such termed than that their these this those through used using "
    "versus via vs was we were when whereas whether which while who whose within"
)
FUNCTION_WORDS = LINKING_WORDS | CLAUSE_WORDS

NUMBERS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "i ii iii iv v vi vii viii ix",
)
# Only the elements whose symbols cannot be read off their English names.
ELEMENTS = _pairs(
    "antimony:sb copper:cu ferric:fe ferrous:fe gold:au iron:fe lead:pb mercuric:hg mercury:hg "
    "potassium:k silver:ag sodium:na tin:sn tungsten:w"
)
SYMBOLS = NUMBERS | ELEMENTS | _pairs("cross:x crossed:x trans:x")

MAX_LETTERS = 14
MAX_LENGTH = 30

_USUAL = re.compile(r"(?!II)[a-z]{0,2}[A-Z][a-z]?[A-Z][A-Z\d-]{0,8}s?")  # Spares the other tests.
_SHAPE = re.compile(r"[(-]?[^\W_][^\s=<>≤≥±%:]*+(?: [^\s=<>≤≥±%:;&]{1,10}+){0,2}(?<![,;])")
_NEVER = re.compile(
    r"""
      [^A-Za-zΑ-ω]+                                                # No letter.
    | [\W\d]++ (?: (?<=\ ) (?:[mnµμ]?[LM] | k?Da?) | [a-zµμ/]+ )   # A quantity.
    | [\W\d]*+ [kmnµμ]? (?: g | mol | Eq | U ) / \w+               # A unit.
    | (?: i\.?e | e\.?g | Figs? | Table | Ref | [Gg]roups? ) \b .* # A pointer.
    | .* (?: \ vs\. | \ al\. | ,\  | ;\D ) .*                      # Several things.
    | .* \ (?: \d*\.\d+ | (?:19|20)\d\d )                          # A statistic or a citation.
    | i{1,3} | iv | vi{0,3} | I{2,3} | [abc] | [A-Z]\.             # A list's item or an initial.
    """,
    re.VERBOSE,
)
_GREEK_NAME = re.compile("|".join(name for name in GREEK_LETTERS if len(name) > 3))
_NOT_ALPHANUMERIC = re.compile(r"[\W_]")
_PLAIN_WORD = re.compile(r"(?<![^ ])[A-Z]?[a-z]{4,}(?![^ ])")
_WORD_OR_INITIALS = re.compile(r"[A-Za-z][a-z-]+|(?:[A-Z]\.)+")
_WORDS = re.compile(r"[a-z]{4}|[A-Z]{5}")


@lru_cache(maxsize=1 << 16)
def is_short_form(text: str) -> bool:
    """Whether `text` could be one. This is generous, since the scorer has the last word."""
    return len(text) <= MAX_LENGTH and text.count(" ") < 3 and letters_of(text) != ""


@lru_cache(maxsize=1 << 16)
def letters_of(short: str) -> str:
    """A short form's letters and digits, with "alpha" as one letter. Empty for any other text."""
    if _USUAL.fullmatch(short):
        return short.replace("-", "")
    if not _SHAPE.fullmatch(short) or _NEVER.fullmatch(short):
        return ""
    words = short.split()
    if short.count("(") != short.count(")") or not FUNCTION_WORDS.isdisjoint(words):
        return ""
    short = _GREEK_NAME.sub(lambda name: GREEK_LETTERS[name[0]], short)
    letters = _NOT_ALPHANUMERIC.sub("", short)
    most = 7 if letters.isalpha() and letters.islower() else MAX_LETTERS
    plain_words = len(_PLAIN_WORD.findall(short))
    is_prose = plain_words > 1 or (plain_words == len(words) and len(short) > 6)
    return "" if is_prose or len(letters) > most else letters


@lru_cache(maxsize=1 << 16)
def is_symbol(text: str) -> bool:
    """Whether `text` is a short form that no one would take for a word, as rare layouts need."""
    return len(text) > 1 and not _WORD_OR_INITIALS.fullmatch(text) and is_short_form(text)


def may_stand_for(short: str, phrase: str) -> bool:
    """Whether a phrase in a rare layout deserves an alignment. For "cdc" it must start in "c"."""
    if not is_symbol(short):
        word, opening = short.lower(), phrase.removeprefix("for ").lower()
        fits = 2 < len(word) < 7 and opening[:1] == word[0] and word not in opening.split()
        if not fits or not is_short_form(short):
            return False
    if phrase.isupper():  # "CO (CONSTANS)"
        return has_words(phrase)
    is_variant = " " not in phrase and short.lower() in phrase.lower() and not phrase.isalpha()
    return has_words(phrase) and not is_variant and (phrase.islower() or not is_symbol(phrase))


def has_words(phrase: str) -> bool:
    return _WORDS.search(phrase) is not None
