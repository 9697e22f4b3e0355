"""What the tagger knows of a token: its plain form, its spelling and its neighbours."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, matches
from medsift.core.strings import bytes_of
from medsift.text.tagger_model import CANDIDATES, SCALE, Candidates, Lexicon, Linear, hash_features
from medsift.text.tags import TAGS, has_tag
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

_REACH = 2  # Neighbours on each side.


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
    offsets, text = bytes_of(forms)
    padded = np.pad(text, 8)
    eights = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))  # One at every byte.
    spare = (8 * np.maximum(8 - np.diff(offsets), 0)).astype(np.uint64)
    return eights[offsets[:-1] + 8] << spare >> spare, eights[offsets[1:]] >> spare << spare


def _shape(forms: pa.StringArray) -> Ints:
    """The classes of the first and last characters, and the set of classes after the first."""
    offsets, text = bytes_of(forms)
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


class Sentences:
    """Tokens in one row, with blanks between sentences so that no window spans two."""

    def __init__(self, forms: Forms, form: Ints, opens_sentence: Bools) -> None:
        """The last of `forms` must be the blank, with the tag PUNCT and no rival to it."""
        self.forms = forms
        starts = np.append(np.flatnonzero(opens_sentence), len(form))
        self.is_token = np.ones(len(form) + _REACH * len(starts), bool)
        for step in range(_REACH):
            self.is_token[starts + _REACH * np.arange(len(starts)) + step] = False
        self.form = np.full(len(self.is_token), len(forms.word) - 1, np.intp)
        self.form[self.is_token] = form
        self.likeliest = forms.candidates.tags[0].take(self.form)
        self.tag = self.likeliest.copy()  # Each pass improves on these.


class FirstPass:
    """A few features of the nearest words and of the tags that they can have."""

    candidates = 3

    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences

    def features(self, at: Ints) -> list[Ints]:
        forms, form = self.sentences.forms, _around(self.sentences.form, at, 1)
        word = {step: forms.word.take(form[step]) for step in (-1, 1)}
        kind = {step: forms.kind.take(form[step]) for step in form}
        best = _around(self.sentences.likeliest, at, _REACH)
        return hash_features(
            *([word[-1]], [word[1]], [kind[-1], best[0]], [kind[1], best[0]]),
            *([best[-2], best[-1]], [best[1], best[2]], [best[-1], kind[0], best[1]]),
        )


class SecondPass:
    """Many more features, with the first pass's tags, for the tokens that it left in doubt."""

    candidates = CANDIDATES

    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        self.tag = sentences.tag.copy()

    def features(self, at: Ints) -> list[Ints]:
        forms, form = self.sentences.forms, _around(self.sentences.form, at, _REACH)
        word = {step: forms.word.take(form[step]) for step in form}
        kind, ending, shape = (
            {step: column.take(form[step]) for step in (-1, 0, 1)}
            for column in (forms.kind, forms.ending, forms.shape)
        )
        tag = _around(self.tag, at, _REACH)
        best = self.sentences.likeliest.take(at)
        verb_before, verb_after = _nearest(self._verbs, at)
        finite_before, finite_after = (self.tag[verb] for verb in _nearest(self._finite_verbs, at))
        verb_word = forms.word[self.sentences.form[verb_before]]
        return hash_features(
            *([word[step]] for step in word),
            *([word[-1], word[0]], [word[0], word[1]], [word[-2], word[-1]], [word[1], word[2]]),
            *([tag[-1], word[0]], [word[0], tag[1]], [word[-1], best], [best, word[1]]),
            *([tag[-2], tag[-1], best], [tag[-1], best, tag[1]], [best, tag[1], tag[2]]),
            *([kind[-1], best], [best, kind[1]], [tag[-1], kind[0]], [kind[0], tag[1]]),
            *([ending[-1]], [ending[0], tag[1]], [ending[1]], [shape[-1], shape[0]]),
            *([shape[0], shape[1]], [verb_word, best], [self.tag[verb_before], tag[-1], best]),
            [finite_before, finite_after, best],
            [finite_before > 0, self.tag[verb_after], tag[-1], tag[1]],
        )

    @cached_property
    def _verbs(self) -> Ints:
        is_verb = has_tag(self.tag, "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD")
        return np.flatnonzero(is_verb | ~self.sentences.is_token)

    @cached_property
    def _finite_verbs(self) -> Ints:
        is_finite = has_tag(self.tag[self._verbs], "VBD", "VBP", "VBZ", "MD")
        return self._verbs[is_finite | ~self.sentences.is_token[self._verbs]]


def _around(column: Ints, at: Ints, reach: int) -> dict[int, Ints]:
    """The values near each position, by their distance from it."""
    return {step: column.take(at + step) for step in range(-reach, reach + 1)}


def _nearest(marks: Ints, at: Ints) -> tuple[Ints, Ints]:
    """The last mark before each position, and the first one after it."""
    following = np.searchsorted(marks, at)
    return marks[following - 1], marks[following + (marks[following] == at)]
