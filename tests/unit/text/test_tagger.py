import random

import numpy as np
import pytest

from medsift.text.tagger import tag
from medsift.text.tagger_model import (
    CANDIDATES,
    FLOOR,
    Candidates,
    Linear,
    load_model,
    save_model,
)
from medsift.text.tags import TAGS

EXAMPLES = [
    "The/DT kinase/NN controls/VBZ growth/NN in/IN healthy/JJ controls/NNS",
    "Drought/NN reduced/VBD the/DT area/NN of/IN soybean/NN leaves/NNS",
    "Elderly/JJ patients/NNS were/VBD randomized/VBN within/IN 2.5/CD hours/NNS",
    "The/DT catalyst/NN converts/VBZ aromatic/JJ aldehydes/NNS into/IN esters/NNS",
    "Mitochondria/NNS Regulate/VBP Cell/NN Death/NN in/IN Elderly/JJ Patients/NNS",
    "EFFECTS/NNS OF/IN ASPIRIN/NN ON/IN RENAL/JJ FUNCTION/NN IN/IN RATS/NNS",
    "Levels/NNS of/IN NO/NN and/CC WAS/NN protein/NN were/VBD high/JJ",
    "Zorbatinib/NN inhibits/VBZ QX7‐dependent/JJ flurbinases/NNS frobnically/RB",
    "Adults/NNS —/PUNCT age/NN ≥/SYM 18/CD and/CC p/NN =/SYM 0.01/CD",
]


def names(tokens):
    return [TAGS[number] for number in tokens.tag]


def text_of(example):
    return " ".join(pair.rpartition("/")[0] for pair in example.split())


@pytest.mark.parametrize("example", EXAMPLES)
def test_tags(tokens_of, example):
    expected = [pair.rpartition("/")[2] for pair in example.split()]
    assert names(tag(tokens_of(text_of(example)))) == expected


@pytest.mark.parametrize("abstracts", [[], [""], ["", " "]])
def test_nothing_to_tag(tokens_of, abstracts):
    assert names(tag(tokens_of(*abstracts))) == []


def test_tags_do_not_depend_on_other_documents(tokens_of):
    words, generator = " . ".join(map(text_of, EXAMPLES)).split(), random.Random(0)
    texts = [" ".join(generator.choices(words, k=generator.randrange(40))) for _ in range(30)]
    alone = [name for text in texts for name in names(tag(tokens_of(text)))]
    assert names(tag(tokens_of(*texts * 100))) == alone * 100


def test_candidates_are_the_best_tags():
    scores = np.random.default_rng(0).integers(-200, 200, (50, len(TAGS)), np.int16)
    candidates = Candidates.from_scores(scores)
    for row, tags, relative in zip(scores, candidates.tags.T, candidates.scores.T, strict=True):
        best = sorted(range(len(TAGS)), key=lambda number: -row[number])[:CANDIDATES]
        assert tags.tolist() == best
        assert relative.tolist() == [max(row[number] - row.max(), FLOOR) for number in best]


def test_a_classifier_adds_the_weights_of_the_features_it_knows():
    weights = np.random.default_rng(0).integers(-127, 127, (2, len(TAGS)), np.int8)
    classifier, features = Linear(np.array([7, 90]), weights), [np.array([7, 8]), np.array([90, 7])]
    expected = np.array([weights.sum(axis=0), weights[0]])
    assert (classifier.score_all(features) == expected).all()
    candidates = Candidates(np.array([[3, 1], [5, 2]]), np.array([[0, 0], [-4, -9]]))
    rescored = classifier.rescore(candidates, features)
    assert (rescored == candidates.scores + expected[[0, 1], candidates.tags]).all()


def test_a_saved_model_tags_alike(tokens_of, tmp_path):
    save_model(load_model(), tmp_path / "copy.npz")
    tokens = tokens_of(*map(text_of, EXAMPLES))
    assert names(tag(tokens, load_model(tmp_path / "copy.npz"))) == names(tag(tokens))
