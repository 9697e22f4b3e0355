"""The features that the tagger draws from a token's sentence."""

from functools import cached_property

import numpy as np

from medsift.core.arrays import Bools, Ints
from medsift.text.forms import Forms
from medsift.text.tagger_model import CANDIDATES, hash_features
from medsift.text.tags import has_tag

_REACH = 2  # Neighbours on each side.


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
