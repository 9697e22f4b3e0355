"""What the tagger knows of a word out of context: its spelling and its likely tags."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Ints, matches
from medsift.text.tagger_model import SCALE, Candidates, Lexicon, Linear, hash_features
from medsift.text.tags import TAGS


class Forms(NamedTuple):
    """A column per distinct form."""

    candidates: Candidates
    kind: Ints  # The two likeliest tags and roughly the gap between them, as one number.
    word: Ints  # The place in the lexicon.
    ending: Ints  # The last three bytes.
    shape: Ints


def look_up(forms: pa.StringArray, lexicon: Lexicon, guesser: Linear) -> Forms:
    """Find each form's candidate tags in the lexicon, or else guess them from its spelling."""
    word = places_in(lexicon.words, forms)
    missing = np.flatnonzero(word == 0)
    recased = missing[matches(forms.take(missing), "^([A-Z][a-z]{3,}|[A-Z]{6,})$")]
    word[recased] = places_in(lexicon.words, pc.ascii_lower(forms.take(recased)))
    tags, scores = candidates = lexicon.candidates.take(word)
    unknown = np.flatnonzero(word == 0)
    guesses = guesser.score_all(spelling_features(forms.take(unknown), lexicon))
    tags[:, unknown], scores[:, unknown] = Candidates.from_scores(guesses)

    lead = np.digitize(-scores[1], SCALE * np.array([1, 2.5, 5]))
    kind = (tags[0].astype(np.int16) * len(TAGS) + tags[1] * (lead < 3)) * 4 + lead
    ending = _edge_bytes(forms)[1] >> np.uint64(40)
    return Forms(candidates, kind.astype(np.int16), word, ending.astype(np.int32), _shape(forms))


def spelling_features(forms: pa.StringArray, lexicon: Lexicon) -> list[Ints]:
    """Endings, beginnings, shape, and what the lexicon says of the part after the last hyphen."""
    lower = pc.ascii_lower(forms)
    head, tail = _edge_bytes(lower)
    endings = [tail >> np.uint64(64 - 8 * size) for size in range(1, 7)]
    beginnings = [head << np.uint64(64 - 8 * size) for size in (2, 3, 5)]
    shape = _shape(forms)
    parts = pc.split_pattern(lower, "-", max_splits=1, reverse=True)
    last_part = places_in(lexicon.words, parts.values.take(parts.offsets.to_numpy()[1:] - 1))
    last_part[pc.list_value_length(parts).to_numpy() == 1] = 0
    last_tag = lexicon.candidates.tags[0, last_part]
    length = np.minimum(pc.binary_length(forms).to_numpy(), 9)
    return hash_features(
        *([affix] for affix in endings + beginnings),
        *([shape], [shape, endings[0]], [shape, endings[1]], [shape, length]),
        *([last_part], [shape, last_tag], [beginnings[1], last_tag]),
    )


def places_in(words: pa.StringArray, forms: pa.StringArray) -> Ints:
    """Each form's place among a lexicon's words, or 0."""
    return np.array(pc.index_in(forms, words).fill_null(0))


def _edge_bytes(forms: pa.StringArray) -> tuple[Ints, Ints]:
    """Each form's first and last eight bytes as little-endian numbers, padded with zeros."""
    offsets, text = _bytes(forms)
    padded = np.pad(text, 8)
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))  # One at every byte.
    spare = (8 * np.maximum(8 - np.diff(offsets), 0)).astype(np.uint64)
    return eights[offsets[:-1] + 8] << spare >> spare, eights[offsets[1:]] >> spare << spare


def _shape(forms: pa.StringArray) -> Ints:
    """The classes of the first and last characters, and the set of classes after the first."""
    offsets, text = _bytes(forms)
    classes = _character_classes().take(text)
    first, last = classes[offsets[:-1]].astype(np.int32), classes[offsets[1:] - 1]
    classes[offsets[:-1]] = 0
    shape: Ints = (first * 256 + last) * 256 + np.bitwise_or.reduceat(classes, offsets[:-1])
    return shape


def _character_classes() -> Ints:
    """Per byte: a bit for its class."""
    classes = np.full(256, 128, np.uint8)
    for bit, span in enumerate([b"az", b"AZ", b"09", b"--", b"//", b"++", b".."]):
        classes[span[0] : span[1] + 1] = 1 << bit
    classes[128:] = 1  # Mostly Greek letters, which GENIA spells out in lower case.
    return classes


def _bytes(forms: pa.StringArray) -> tuple[Ints, Ints]:
    _, offsets, text = forms.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(forms) + 1, 4 * forms.offset)
    return bounds, np.frombuffer(text, np.uint8, bounds[-1])
