"""Rewrites tokens as the tagger's training text would have them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Ints, matches
from medsift.text.tokens import Tokens

_PLAIN = {
    "[\u2010-\u2013−]": "-",
    "[‘’′]": "'",
    "[“”]": '"',
    r"^[^\pL\pN\pP]$": "=",  # Any symbol.
    r"^[^\pL\pN[:ascii:]]$": ":",  # Any other punctuation.
}
_NUMBER = r"^-?\d*([-.,:/]\d+)+$"  # Decimals, ranges and ratios.
_CAPITALS, _TITLE_CASE, _PROSE = range(3)


def normalise(tokens: Tokens) -> tuple[pa.StringArray, Ints]:
    """The forms to tag, and each token's place among them.

    Punctuation becomes ASCII, and all decimals become one. Capitals go where they only mark the
    start of a sentence, a Title in Title Case or a TITLE IN CAPITALS.
    """
    words = _plain_punctuation(tokens.words)
    words = pc.if_else(matches(words, _NUMBER), "0.5", words)
    style = _styles(words, tokens)
    maybe = np.flatnonzero(tokens.opens_sentence | (style != _PROSE))
    encoded = pc.dictionary_encode(tokens.word[maybe])
    written, place = words.take(encoded.dictionary), encoded.indices.to_numpy()
    capitalised = matches(written, r"^(A|[A-Z][a-z]+)([-/][A-Za-z][a-z]+)*$")
    in_capitals = matches(written, r"^[A-Z]{2,}([-/'][A-Z]+)*$")
    folds = capitalised[place] | in_capitals[place] & (style[maybe] == _CAPITALS)
    form = tokens.word.copy()
    form[maybe[folds]] = len(words) + place[folds]
    return pa.concat_arrays([words, pc.ascii_lower(written)]), form


def _styles(words: pa.StringArray, tokens: Tokens) -> Ints:
    """Per token: how its sentence is capitalised."""
    has_lower = np.asarray(pc.not_equal(pc.ascii_upper(words), words))
    # Short words such as "with" stay in lower case even in a title.
    is_prose = np.asarray(pc.ascii_is_lower(words)) & (pc.binary_length(words).to_numpy() > 4)
    evidence = (has_lower.astype(np.uint8) + is_prose).take(tokens.word)
    offsets = tokens.sentence_offsets
    return np.repeat(np.maximum.reduceat(evidence, offsets[:-1]), np.diff(offsets))


def _plain_punctuation(words: pa.StringArray) -> pa.StringArray:
    foreign = pc.invert(pc.string_is_ascii(words))
    plain = words.filter(foreign)
    for pattern, replacement in _PLAIN.items():
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    return pc.replace_with_mask(words, foreign, plain)
