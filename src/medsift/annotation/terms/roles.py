"""What each token may be in a term, from its tag, its shape and its neighbours."""

from collections.abc import Collection
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.terms import stop_list
from medsift.annotation.terms.stop_list import COUNTED, NOT_IN_TERMS, PREPOSITIONS, UNITS
from medsift.core.arrays import Bools, Ints, among, matches
from medsift.text.plurals import singular, singulars
from medsift.text.tags import NOUNS, TAGS, has_tag
from medsift.text.tokens import Tokens
from medsift.text.transliteration import GREEK_LETTERS


class Role(IntEnum):
    NONE = 0
    ADJECTIVE = 1  # May open a term, but not close one.
    NOUN = 2
    INDEX = 3  # May close a term, but not open one: the 2 of "type 2".
    INNER = 4  # This and the next stand only inside a term: "'s", the "vitro" of "in vitro".
    PREPOSITION = 5


CLOSING = (Role.NOUN, Role.INDEX)

_WORD = r"^[\pL\pN(\[][^=<>%±≤≥@^~#$\"|;]{0,60}$"
# "10-fold", "65-year-old", "mg/kg", the "L-1" of "mg L-1", and web addresses.
_AMOUNT = (
    r"(?i)^(one|two|three|four|five|six|seven|eight|nine|ten|several)-?"
    r"(fold|half|thirds?|years?|months?|weeks?|days?)($|-)"
    r"|^[\d.,x×/-]+(fold|year|month|week|day|hour|min|h|mm|cm|nm|mg|ml|kg|bp|kb|kda?"
    r"|st|nd|rd|th|point|item)s?($|-)|^(mg|ml|mmol|[mnpµμ]?(g|mol)|microg|i?u)/|^(https?|www)\b"
    r"|^(?-i:[kmµμ]?[gL]|ml|[cm]?m|mol|ha?|min|s|d|day|yr)[-−–][123]$"
    r"|(?-i:/([kmµμnd]?[gL]|[mdµμ]l|min|h|s|day|week|year|[cm]?m[23²³]|[mµμ]?mol))$"
)
_INDEX = r"^([1-9]\d{0,2}|[IVX]+|[a-z])$"
_YEAR = r"^20[0-4]\d$"


def assign_roles(tokens: Tokens, pattern: str, stop_words: Collection[str]) -> Ints:
    """Per token: its `Role` under one of the patterns of `TermSettings`."""
    words, word, tag = tokens.words, tokens.word, tokens.tag
    lower = pc.utf8_lower(words)
    # In capitals, NO, WHO, MS and the A of "vitamin A" are names.
    stopped = among(lower, NOT_IN_TERMS | UNITS) & ~matches(words, "^[A-Z]{1,3}$")
    stopped |= unwanted(words, stop_words) | among(words, stop_list.PLACEHOLDERS)
    stopped |= among(lower, stop_list.MONTHS) & ~matches(words, "^[A-Z]+$") | among(
        lower, stop_list.LATIN
    )
    usable = matches(words, _WORD) & matches(words, r"\pL") & ~matches(words, _AMOUNT) & ~stopped
    greek = among(lower, GREEK_LETTERS) | matches(words, r"^\p{Greek}$")

    usable = usable.take(word)
    usable[_statistics(tokens)] = False
    noun = usable & (has_tag(tag, *NOUNS, "FW") | greek.take(word))
    role = noun * np.uint8(Role.NOUN)
    suspended = usable & matches(words, r"\pL-$").take(word)  # The "T-" of "T- and B-cell".
    role[suspended], noun[suspended] = Role.ADJECTIVE, False
    if pattern != "nouns":
        adjective = usable & has_tag(tag, "JJ", "AFX") & ~noun
        role[adjective] = Role.ADJECTIVE
        role[_attributive_participles(tokens, usable, noun, adjective)] = Role.ADJECTIVE
        gerunds = _closing_gerunds(tokens, usable, adjective)
        role[gerunds], noun[gerunds] = Role.NOUN, True
        latin = _latin_modifiers(tokens, lower, noun | adjective)
        role[latin - 1], role[latin] = Role.ADJECTIVE, Role.INNER

    after_noun = np.flatnonzero(noun[:-1] & ~tokens.opens_sentence[1:]) + 1
    role[after_noun[has_tag(tag[after_noun], "POS")]] = Role.INNER
    role[_indices(tokens, after_noun)] = Role.INDEX
    if pattern == "prepositions":
        role[after_noun[among(words, PREPOSITIONS)[word[after_noun]]]] = Role.PREPOSITION
    return role


def unwanted(phrases: pa.StringArray, stop_words: Collection[str]) -> Bools:
    """Which phrases hold one of the user's stop words, in any case or number."""
    found = np.zeros(len(phrases), bool)
    if stop_words:
        words = pc.split_pattern(pc.utf8_lower(phrases), " ")
        held = among(singulars(words.values), [singular(word.lower()) for word in stop_words])
        found[words.value_parent_indices().to_numpy()[held]] = True
    return found


def _attributive_participles(tokens: Tokens, usable: Bools, noun: Bools, adjective: Bools) -> Ints:
    """Participles used as adjectives: "in activated T cells", "a DNA binding domain"."""
    tag = tokens.tag
    goes_on = ((noun | adjective) & ~tokens.opens_sentence)[1:]
    at = np.flatnonzero((usable & has_tag(tag, "VBG", "VBN"))[:-1] & goes_on)
    before = np.where(tokens.opens_sentence[at], TAGS.index("PUNCT"), tag[at - 1])
    opens_phrase = has_tag(before, "DT", "JJ", "PRP$", "POS")
    past = has_tag(tag[at], "VBN") & (has_tag(before, "IN") | tokens.opens_sentence[at])
    present = has_tag(tag[at], "VBG") & has_tag(before, "NN") & noun[at + 1]
    return at[opens_phrase | past | present]


def _closing_gerunds(tokens: Tokens, usable: Bools, adjective: Bools) -> Ints:
    """An -ing form after an adjective, with no object, is a noun: "activities of daily living"."""
    tag = tokens.tag
    at = np.flatnonzero(adjective[:-2] & has_tag(tag[1:-1], "VBG") & usable[1:-1]) + 1
    return at[has_tag(tag[at + 1], "PUNCT", "CC", "IN", "VBD", "VBZ", "VBP")]


def _statistics(tokens: Tokens) -> Ints:
    """The names of statistics, where their value follows."""
    at = np.flatnonzero(tokens.among(stop_list.STATISTICS).take(tokens.word[:-1]))
    return at[matches(tokens.words.take(tokens.word[at + 1]), r"^[-−]?\.?\d|^[=:<>≤≥]")]


def _latin_modifiers(tokens: Tokens, lower: pa.StringArray, goes_on: Bools) -> Ints:
    """The second word of "in vitro" or "de novo", where it modifies what follows."""
    at = np.flatnonzero(among(lower, stop_list.LATIN).take(tokens.word[1:-1])) + 1
    first = among(lower, ["in", "ex", "de"]).take(tokens.word[at - 1])
    return at[first & goes_on[at + 1] & ~tokens.opens_sentence[at + 1]]


def _indices(tokens: Tokens, after_noun: Ints) -> Ints:
    """Numbers and letters that name the noun before them, and do not count the one after."""
    words, word, tag = tokens.words, tokens.word, tokens.tag
    at = after_noun[matches(words, f"{_INDEX}|{_YEAR}")[word[after_noun]]]
    dated = among(pc.utf8_lower(words.take(word[at - 1])), stop_list.DATED)
    at = at[~(dated & matches(words.take(word[at]), _YEAR))]
    following = word[np.minimum(at + 1, len(tokens) - 1)]
    ends_sentence = np.append(tokens.opens_sentence, True)[at + 1]
    counts = among(words, COUNTED)[following] & ~ends_sentence
    names: Bools = has_tag(tag[at - 1], "NN") & ~has_tag(tag[at], "DT", "PRP") & ~counts
    return at[names]
