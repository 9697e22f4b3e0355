"""Train the bundled part-of-speech tagger on GENIA and CRAFT.

    python tools/train_tagger.py POS_FOLDER

Each model learns from the mistakes that the steps before it make on unseen text. So the corpus is
cut into folds, and a fold's features come from a lexicon and a first pass that never saw it.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import softmax

from medsift.text.context import FirstPass, SecondPass
from medsift.text.forms import FLOOR, normalise, spelling_features
from medsift.text.tagger import BLANK, ambiguous, lay_out, revise, tag
from medsift.text.tagger_model import BUNDLED, SCALE, Lexicon, Linear, Model, save_model
from medsift.text.tags import TAGS
from medsift.text.treebanks import accuracy, as_tokens, read_craft, read_genia

FOLDS = 6
PRIOR_COUNT = 1.5  # A word's spelling weighs as much as this many tagged occurrences.
BATCH = 512


def fit(features, offsets, targets, *, min_count, epochs, rate, shrink):
    """Softmax regression on top of `offsets`, by AdaGrad with an L1 penalty, then rounded."""
    slots, columns, counts = np.unique(features, return_inverse=True, return_counts=True)
    kept = counts >= min_count
    columns = np.where(kept, np.cumsum(kept), 0).astype(np.int32)[columns]
    weights = np.zeros((kept.sum() + 1, len(TAGS)), np.float32)
    squares = np.full(len(weights), 1.0, np.float32)
    random = np.random.default_rng(0)
    for _ in range(epochs):
        for batch in np.array_split(random.permutation(len(targets)), len(targets) // BATCH):
            rows, place = np.unique(columns[batch], return_inverse=True)
            design = sparse.csr_array(
                (
                    np.ones(place.size, np.float32),
                    place.ravel(),
                    np.arange(len(batch) + 1) * place.shape[1],
                )
            )
            current = weights[rows]
            errors = (
                softmax(design @ current + offsets[batch] / np.float32(SCALE), axis=1)
                - targets[batch]
            )
            gradient = design.T @ errors
            squares[rows] += np.einsum("ij,ij->i", gradient, gradient)
            step = (rate / np.sqrt(squares[rows]))[:, None]
            current -= step * gradient
            weights[rows] = current - np.clip(current, -shrink * step, shrink * step)
            weights[0] = 0
    rounded = np.clip(np.rint(weights[1:] * SCALE), -127, 127).astype(np.int8)
    used = np.abs(rounded).max(axis=1) > 1
    return Linear(slots[kept][used], rounded[used])


def count_tags(folds):
    """All forms, and per fold how often each has each tag."""
    normalised = [normalise(fold) for fold in folds]
    used = pa.concat_arrays([forms.take(np.unique(form)) for forms, form in normalised])
    words = pa.array(["", BLANK, *sorted(set(used.to_pylist()))])
    counts = np.zeros((len(folds), len(words), len(TAGS)), np.float32)
    for count, fold, (forms, form) in zip(counts, folds, normalised, strict=True):
        np.add.at(count, (pc.index_in(forms, words).fill_null(0).to_numpy()[form], fold.tag), 1)
    counts[:, :2, TAGS.index("PUNCT")] = 1e6
    return words, counts


def make_lexicon(words, counts, prior):
    """Words without counts keep their places, so that features mean the same in every fold."""
    odds = np.log(counts + PRIOR_COUNT * prior + 1e-9)
    scores = np.maximum(np.rint(SCALE * (odds - odds.max(axis=1, keepdims=True))), FLOOR)
    known = counts.sum(axis=1) > 0
    return Lexicon(pc.if_else(known, words, ""), scores.astype(np.int8))


def train_guesser(words, counts):
    """Learn from the words that occur in one fold alone, as unknown words would."""
    total = counts.sum(axis=0)
    features, targets = [], []
    for count in counts:
        rare = np.flatnonzero((count.sum(axis=1) > 0) & ((total - count).sum(axis=1) < 10))
        lexicon = make_lexicon(
            words, (total - count) * ~np.isin(np.arange(len(words)), rare)[:, None], 0
        )
        features.append(np.column_stack(spelling_features(words.take(rare), lexicon)))
        targets.append(count[rare] / count[rare].sum(axis=1, keepdims=True))
    features, targets = np.concatenate(features), np.concatenate(targets)
    return fit(
        features, np.zeros_like(targets), targets, min_count=4, epochs=5, rate=0.5, shrink=0.01
    )


def guess(words, counts, guesser):
    lexicon = make_lexicon(words, counts * (counts.sum(axis=1, keepdims=True) >= 10), 0)
    scores = np.zeros((len(words) - 1, len(TAGS)), np.int16)
    guesser.add_to(scores, spelling_features(words[1:], lexicon))
    return np.pad(softmax(scores / SCALE, axis=1), ((1, 0), (0, 0)))


def train_pass(make_context, laid_out, folds, **settings):
    features, offsets, tags = [], [], []
    for sentences, fold in zip(laid_out, folds, strict=True):
        at = ambiguous(sentences)
        features.append(np.column_stack(make_context(sentences).features(at)).astype(np.int32))
        offsets.append(sentences.scores(at))
        tags.append(fold.tag[np.cumsum(sentences.is_token)[at] - 1])
    targets = np.eye(len(TAGS), dtype=np.int8)[np.concatenate(tags)]
    return fit(np.concatenate(features), np.concatenate(offsets), targets, **settings)


def train(corpora):
    folds = [
        as_tokens([s for c in corpora for s in c[len(c) * k // FOLDS : len(c) * (k + 1) // FOLDS]])
        for k in range(FOLDS)
    ]
    words, counts = count_tags(folds)
    total = counts.sum(axis=0)
    guesser = train_guesser(words, counts)
    prior = guess(words, total, guesser)
    laid_out = [
        lay_out(fold, make_lexicon(words, total - count, prior), guesser)
        for fold, count in zip(folds, counts, strict=True)
    ]
    first_pass = train_pass(
        FirstPass, laid_out, folds, min_count=4, epochs=2, rate=0.4, shrink=0.002
    )
    for sentences in laid_out:
        revise(FirstPass(sentences), first_pass, ambiguous(sentences))
    second_pass = train_pass(
        SecondPass, laid_out, folds, min_count=3, epochs=3, rate=0.25, shrink=0.002
    )
    return Model(make_lexicon(words, total, prior), guesser, first_pass, second_pass)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pos", type=Path)
    parser.add_argument("--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    genia = read_genia(arguments.pos / "GENIAtrain.pos.gz")
    cut = len(genia) * 9 // 10
    model = train([genia[:cut], read_craft(arguments.pos / "craft-train.conllu.gz")])
    save_model(model, arguments.output)
    development = {"GENIA": genia[cut:], "CRAFT": read_craft(arguments.pos / "craft-dev.conllu.gz")}
    for name, sentences in development.items():
        gold = as_tokens(sentences)
        print(f"{name}, held out: {accuracy(gold, tag(gold, model).tag):.2%}")


if __name__ == "__main__":
    main()
