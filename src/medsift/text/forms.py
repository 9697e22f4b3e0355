"""What the tagger knows of a word out of context: its case, spelling and likely tags."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.arrays import Bools, Ints
from medsift.text.tagger_model import SCALE, SLOT_BITS, Lexicon, Linear
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens

FLOOR = -10 * SCALE  # No tag scores lower out of context, so context can still choose it.
_PLAIN = {"[\u2010-\u2013−]": "-", "[’′]": "'", "[“”]": '"', "—": "--"}
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Forms(NamedTuple):
    """A row per distinct form."""

    scores: Ints  # Per tag: the log odds against the likeliest tag.
    best: Ints  # The likeliest tag.
    margin: Ints  # Its lead over the next.
    kind: Ints  # The two likeliest tags and roughly that lead, as one number.
    word: Ints  # The place in the lexicon.
    ending: Ints
    shape: Ints


def normalise(tokens: Tokens) -> tuple[pa.StringArray, Ints]:
    """The forms to tag, and each token's place among them.

    Capitals that only mark a sentence's start, a Title In Title Case or one IN CAPITALS go.
    """
    words, word = _plain_punctuation(tokens.words), tokens.word
    starts = tokens.sentence_offsets[:-1]
    has_lower = ~_bools(pc.equal(pc.ascii_upper(words), words))
    # Short words such as "with" stay in lower case even in a title.
    is_prose = _bools(pc.ascii_is_lower(words)) & (pc.binary_length(words).to_numpy() > 4)
    level = np.maximum.reduceat((has_lower.astype(np.uint8) + is_prose).take(word), starts)
    heading = np.repeat(level, np.diff(tokens.sentence_offsets))
    maybe = np.flatnonzero(tokens.opens_sentence | (heading < 2))

    distinct, place = np.unique(word[maybe], return_inverse=True)
    written = words.take(distinct)
    capitalised = _matches(written, r"^(A|[A-Z][a-z]+)([-/][A-Za-z][a-z]+)*$")
    alphabetic = _matches(written, r"^(A|[A-Z]{2,})([-/'][A-Z]+)*$")
    folds = capitalised[place] | alphabetic[place] & (heading[maybe] == 0)
    form = word.copy()
    form[maybe[folds]] = len(words) + place[folds]
    return pa.concat_arrays([words, pc.ascii_lower(written)]), form


def look_up(forms: pa.StringArray, lexicon: Lexicon, guesser: Linear) -> Forms:
    """Score forms by the lexicon, and those that it lacks by their spelling."""
    word = _places(forms, lexicon)
    missing = np.flatnonzero(word == 0)
    recased = missing[_matches(forms.take(missing), "^([A-Z][a-z]{3,}|[A-Z]{6,})$")]
    word[recased] = _places(pc.ascii_lower(forms.take(recased)), lexicon)
    scores = lexicon.scores.take(word, axis=0).astype(np.int16)
    unknown = np.flatnonzero(word == 0)
    guesses = np.zeros((len(unknown), len(TAGS)), np.int16)
    guesser.add_to(guesses, spelling_features(forms.take(unknown), lexicon))
    scores[unknown] = np.maximum(guesses - guesses.max(axis=1, keepdims=True), FLOOR)

    best, second, margin = top_two(scores)
    lead = np.digitize(margin, SCALE * np.array([1, 2.5, 5]))
    kind = (best * len(TAGS) + second * (lead < 3)) * 4 + lead
    tail = _edge_bytes(forms)[1]
    return Forms(scores, best, margin, kind, word, tail >> np.uint64(40), _shape(forms))


def spelling_features(forms: pa.StringArray, lexicon: Lexicon) -> list[Ints]:
    """Endings, beginnings, shape, and what the lexicon says of the last part and of the stem."""
    lower = pc.ascii_lower(forms)
    head, tail = _edge_bytes(lower)
    endings = [tail >> np.uint64(64 - 8 * size) for size in range(1, 7)]
    beginnings = [head << np.uint64(64 - 8 * size) for size in (2, 3, 5)]
    shape = _shape(forms)
    last_part = _places(pc.replace_substring_regex(lower, "^.*[-/]", ""), lexicon)
    singular = _places(pc.ascii_rtrim(forms, "s"), lexicon)
    last_tag, singular_tag = (lexicon.scores[at].argmax(axis=1) for at in (last_part, singular))
    length = np.minimum(pc.binary_length(forms).to_numpy(), 9)
    return hash_features(
        *([affix] for affix in endings + beginnings),
        *([shape], [shape, endings[0]], [shape, endings[1]], [shape, length]),
        *([last_part], [shape, last_tag], [beginnings[1], last_tag], [singular_tag, endings[0]]),
    )


def hash_features(*templates: list[Ints]) -> list[Ints]:
    """For each list of columns, a slot per row that stands for the row's values together."""
    features = []
    for number, columns in enumerate(templates, 1):
        state = np.full(len(columns[0]), number * 0x2545F4914F6CDD1D % 2**64, np.uint64)
        for column in columns:
            np.add(state, column, out=state, dtype=np.uint64, casting="unsafe")
            state *= _MULTIPLIER
        state >>= np.uint64(64 - SLOT_BITS)
        features.append(state.view(np.int64))
    return features


def top_two(scores: Ints) -> tuple[Ints, Ints, Ints]:
    """Each row's best column, its second best, and the gap between their scores."""
    rows, best = np.arange(len(scores)), scores.argmax(axis=1)
    others = scores.copy()
    others[rows, best] = np.iinfo(scores.dtype).min
    second = others.argmax(axis=1)
    return best, second, scores[rows, best] - scores[rows, second]


def _plain_punctuation(words: pa.StringArray) -> pa.StringArray:
    """The training corpora are mostly ASCII."""
    foreign = pc.invert(pc.string_is_ascii(words))
    plain = words.filter(foreign)
    for pattern, replacement in _PLAIN.items():
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    return pc.replace_with_mask(words, foreign, plain)


def _edge_bytes(forms: pa.StringArray) -> tuple[Ints, Ints]:
    """Each form's first and last eight bytes as little-endian numbers, padded with zeros."""
    offsets, text = _bytes(forms)
    padded = np.pad(text, 8)
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    spare = (8 * np.maximum(8 - np.diff(offsets), 0)).astype(np.uint64)
    return eights[offsets[:-1] + 8] << spare >> spare, eights[offsets[1:]] >> spare << spare


def _shape(forms: pa.StringArray) -> Ints:
    """The classes of the first and last characters, and the set of classes after the first."""
    offsets, text = _bytes(forms)
    classes = _CHARACTER_CLASS.take(text)
    first, last = classes[offsets[:-1]].astype(np.int32), classes[offsets[1:] - 1]
    classes[offsets[:-1]] = 0
    shape: Ints = (first * 256 + last) * 256 + np.bitwise_or.reduceat(classes, offsets[:-1])
    return shape


def _character_classes() -> Ints:
    classes = np.full(256, 128, np.uint8)
    for bit, (low, high) in enumerate(["az", "AZ", "09", "--", "//", "++", ".."]):
        classes[ord(low) : ord(high) + 1] = 1 << bit
    classes[128:] = 1  # Mostly Greek letters, which the corpora spell out.
    return classes


_CHARACTER_CLASS = _character_classes()


def _bytes(forms: pa.StringArray) -> tuple[Ints, Ints]:
    _, offsets, text = forms.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(forms) + 1, 4 * forms.offset)
    return bounds, np.frombuffer(text, np.uint8, bounds[-1])


def _places(forms: pa.StringArray, lexicon: Lexicon) -> Ints:
    places: Ints = pc.index_in(forms, lexicon.words).fill_null(0).to_numpy().copy()
    return places


def _matches(forms: pa.StringArray, pattern: str) -> Bools:
    return _bools(pc.match_substring_regex(forms, pattern))


def _bools(mask: pa.BooleanArray) -> Bools:
    values: Bools = mask.to_numpy(zero_copy_only=False)
    return values
