"""Builds the tagger's lexicon, and the guesser for the words that it lacks.

A word's tag probabilities are its counts in the treebanks, smoothed towards a prior. The prior
comes from its spelling and from the company that it keeps in untagged abstracts. That is how
"leaves" becomes a noun, although the treebanks, on mice and blood cells, know it only as a verb.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from tagger_regression import fit

from medsift.core.arrays import matches
from medsift.text.tagger import BLANK
from medsift.text.tagger_features import normalise, places_in, spelling_features
from medsift.text.tagger_model import SCALE, Candidates, Lexicon
from medsift.text.tags import TAGS

FOLDS = 6
RARE = 30  # Tagged words seen less often than this resemble unknown ones.
MIN_UNTAGGED = 5  # Occurrences that tell something of a word's company.
MARKERS = 150  # The commonest words, which count as neighbours in their own right.
POWER = 0.25  # Shares are raised to this, since a small one says much more than none.
PRIOR_COUNTS = (1.5, 8)  # The least and the most tagged occurrences that the prior is worth.


def build_lexicons(folds, untagged):
    """The whole lexicon, a lexicon without each fold's counts, and the guesser."""
    words, counts, text = _count(folds, untagged)
    total = counts.sum(axis=0)
    frequency = np.bincount(text, minlength=len(words))
    familiar = frequency >= MIN_UNTAGGED

    prior = _guess_unseen(words, total)
    company = _company(text, (total + prior).argmax(axis=1), frequency)
    spelling = np.log(prior + 1e-3)
    evidence = [(spelling - spelling.mean(axis=0)) / 3, company, _relatives(words, frequency)]
    prior[familiar] = _predict_tags(np.hstack(evidence)[familiar], total[familiar])

    whole, *without_folds = (
        _lexicon(words, count, prior, frequency) for count in (total, *(total - counts))
    )
    guesser = _train_guesser(np.column_stack(spelling_features(words, whole)), total)
    return whole, without_folds, guesser


def _lexicon(words, counts, prior, frequency):
    # The prior gains weight where the treebanks have seen little of a common word.
    seen = counts.sum(axis=1)
    weight = np.minimum(PRIOR_COUNTS[0] + frequency / (30 * (seen + 1)), PRIOR_COUNTS[1])
    odds = np.log(counts + weight[:, None] * prior + 1e-9)
    # Unknown words keep their places, so that features mean the same in every fold.
    known = pc.if_else((seen > 0) | (frequency >= MIN_UNTAGGED), words, None)
    return Lexicon(known, Candidates.from_scores(np.rint(SCALE * odds).astype(np.int16)))


def _guess_unseen(words, counts):
    """Each word's tag probabilities by a guesser that was not trained on it."""
    lexicon = _lexicon(words, counts, 0, np.zeros(len(words)))
    spelling = np.column_stack(spelling_features(words, lexicon))
    probabilities = np.zeros(counts.shape)
    for fold in range(FOLDS):
        held_out = np.arange(len(words)) % FOLDS == fold
        guesser = _train_guesser(spelling[~held_out], counts[~held_out])
        scores = guesser.score_all(list(spelling[held_out].T))
        probabilities[held_out] = softmax(scores / SCALE, axis=1)
    return probabilities


def _count(folds, untagged):
    """The lexicon's words, each fold's counts by word and tag, and the untagged text as places."""
    normalised = [normalise(fold) for fold in folds]
    tagged = {
        word for forms, form in normalised for word in forms.take(np.unique(form)).to_pylist()
    }
    forms, form = normalise(untagged)
    encoded = pc.dictionary_encode(forms)
    frequency = np.bincount(encoded.indices.to_numpy()[form], minlength=len(encoded.dictionary))
    # Spelling alone says enough about numbers and codes.
    wanted = (frequency >= MIN_UNTAGGED) & matches(encoded.dictionary, "[a-z]{3}|[A-Z]s$")
    words = pa.array(
        [
            "<unknown word>",
            BLANK,
            *sorted(tagged.union(encoded.dictionary.filter(wanted).to_pylist())),
        ]
    )

    counts = np.zeros((len(folds), len(words), len(TAGS)), np.float32)
    for count, fold, (fold_forms, fold_form) in zip(counts, folds, normalised, strict=True):
        np.add.at(count, (places_in(words, fold_forms)[fold_form], fold.tag), 1)
    counts[:, :2, TAGS.index("PUNCT")] = 1e6
    return words, counts, places_in(words, forms)[form]


def _train_guesser(spelling, counts):
    seen = counts.sum(axis=1)
    rare = (seen > 0) & (seen < RARE)
    targets = counts[rare] / seen[rare, None]
    return fit(spelling[rare], np.zeros_like(targets), targets, min_count=4, epochs=8, rate=0.5)


def _company(text, likeliest_tag, frequency):
    """Per word: how its left and its right neighbours are spread over markers and tags."""
    group = likeliest_tag.copy()
    group[np.argsort(-frequency, kind="stable")[:MARKERS]] = len(TAGS) + np.arange(MARKERS)
    shape, ones = (len(group), len(TAGS) + MARKERS), np.ones(len(text), np.float32)
    by_group = [
        sparse.coo_array((ones, (text, np.roll(group[text], step))), shape).toarray()
        for step in (1, -1)
    ]
    tag_of_group = np.zeros((shape[1], len(TAGS)), np.float32)
    tag_of_group[group, likeliest_tag] = 1
    neighbours = np.hstack(by_group + [counts @ tag_of_group for counts in by_group])
    return (neighbours / (frequency[:, None] + 1)) ** POWER


def _relatives(words, frequency):
    """Per word: how common its inflected forms are beside it. Only verbs have "-ed" and "-ing"."""
    stems = pc.replace_substring_regex(words, "(e?s|ed|ing|e)$", "", max_replacements=1)
    columns = []
    for suffix in ("", "e", "s", "es", "ed", "ing", "ly", "ely"):
        place = places_in(words, pc.binary_join_element_wise(stems, suffix, ""))
        count = frequency[place] * (place > 0)
        columns.append((count / (count + frequency + 1)) ** POWER)
    return np.column_stack(columns)


def _predict_tags(evidence, counts):
    """Learn from the tagged words how evidence maps to tags, and apply that to all of them."""
    seen = counts.sum(axis=1)
    word, tag = np.nonzero(counts[2:])
    word += 2  # Past the unknown word and the blank.
    weights = counts[word, tag] / seen[word] * np.minimum(seen[word], 10) ** 0.5
    evidence = evidence.astype(np.float32)
    model = LogisticRegression(C=0.5, max_iter=300, tol=3e-4).fit(evidence[word], tag, weights)
    probabilities = np.zeros(counts.shape)
    probabilities[:, model.classes_] = model.predict_proba(evidence)
    return probabilities
