from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from medsift.genes.best import ridge
from medsift.genes.best.matching import match_phrases
from medsift.genes.best.model import BestModel, Learner
from medsift.genes.best.phrases import Texts, Vocabulary
from medsift.genes.experiment.protocols import split_genes
from medsift.genes.experiment.trials import Experiment, Task
from medsift.genes.features.words import split_words
from support.gene_study import invent_study

STUDY = invent_study()
EVERYTHING = np.ones(len(STUDY.abstracts), bool)


@pytest.fixture(scope="module")
def literature():
    return STUDY.literature()


def scores_of(literature, classes, protocols=("paper",), seeds=1):
    experiment = Experiment(literature.links, classes, pa.array(["1003"]), seeds, protocols)
    return pa.concat_tables(experiment.run("best", BestModel(literature))).to_pandas()


def first_task(study=STUDY):
    split = split_genes(study.gene_classes()[0], 0)
    return Task(split.gene_class.term, split.train, split.train_labels)


def test_the_ridges_are_scikit_learns(monkeypatch):
    monkeypatch.setattr(ridge, "STEPS", 40)
    random = np.random.default_rng(0)
    vectors = (random.random((40, 30)) * (random.random((40, 30)) < 0.2)).astype(np.float32)
    targets, weights = random.random((40, 3)) < 0.3, random.integers(3, size=(40, 3)) / 2
    found = ridge.fit_ridges(csr_array(vectors), targets, weights, 2.0)
    for task in range(3):
        expected = Ridge(2.0).fit(vectors, targets[:, task], weights[:, task]).coef_
        assert found[:, task] == pytest.approx(expected, abs=1e-5)


def test_a_term_matches_in_any_order_and_form():
    sentences = ["Sugars are transported", "chromosomes segregate in meiosis", "Iron transport"]
    phrases = ["sugar transport", "meiotic chromosome segregation", "zinc transport"]
    texts = [Texts.of(split_words(pa.array(group))) for group in (sentences, phrases)]
    vocabulary = Vocabulary(*texts)
    matched = match_phrases(*(vocabulary.encode(it)[:, : vocabulary.stems] for it in texts))
    assert matched.toarray() == pytest.approx(np.diag([2 / 3, 2 / 3, 0]))


def test_features_are_shown_as_most_often_written():
    corpus = ["Cell walls"] * 2 + ["wall of the cell", "walls", "rare pair"]
    spellings = Vocabulary(Texts.of(split_words(pa.array(corpus)))).spellings
    assert spellings.to_pylist() == ["cell", "pair", "rare", "walls", "cell walls"]


def test_it_learns_under_every_protocol(literature):
    protocols = ["paper", "disjoint", "halved", "uncited"]
    groups = scores_of(literature, STUDY.gene_classes(), protocols).groupby(["protocol", "class"])
    assert len(groups) == 8
    assert all(roc_auc_score(rows.label, rows.score) > 0.95 for _, rows in groups)


def test_it_learns_plain_labels_without_an_ontology():
    study = replace(STUDY, terms={}, classes=("GO:11",), aspect="")
    scores = scores_of(study.literature(), study.gene_classes())
    assert roc_auc_score(scores.label, scores.score) > 0.95


def test_the_prior_reads_the_terms_below_the_class(literature):
    fit = Learner(literature, EVERYTHING).fit([first_task()])
    counted = literature.topics["phrase"].filter(fit.under[:, 0] > 0)
    assert counted.to_pylist() == ["transport", "sugar transport"]


def test_shuffled_labels_leave_nothing_to_learn(literature):
    shuffles = (STUDY.with_shuffled_labels(seed).gene_classes() for seed in range(10))
    groups = (group for it in shuffles for group in scores_of(literature, it).groupby("class"))
    areas = [roc_auc_score(rows.label, rows.score) for _, rows in groups]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.05)


def test_annotations_reach_the_model_through_its_task_alone(literature):
    other = STUDY.with_shuffled_labels(0).literature()
    first, second = (Learner(it, EVERYTHING).fit([first_task()]) for it in (literature, other))
    assert (first.weights == second.weights).all()


def test_neither_half_of_the_corpus_reaches_the_other(literature):
    """Rewriting the test abstracts of one gene changes that gene's score, and no other."""
    training = np.arange(len(EVERYTHING)) % 2 == 0
    text = "Sugar transport, uptake, carrier, frost, frost efflux. Loss of XG001 alters phloem."
    rewritten = replace(STUDY, abstracts=STUDY.abstracts | {"1005": text, "1007": text})
    before, after = (
        next(BestModel(it)([first_task()], training, [~training]))[1][0][:, 0]
        for it in (literature, rewritten.literature())
    )
    assert np.flatnonzero(abs(before - after) > 1e-5).tolist() == [1]


def test_the_order_and_shards_of_the_corpus_do_not_matter(literature):
    backwards = dict(reversed(STUDY.abstracts.items()))
    other = replace(STUDY, abstracts=backwards, mentions=STUDY.mentions[::-1]).literature(250)
    classes = STUDY.gene_classes()
    assert scores_of(other, classes).equals(scores_of(literature, classes))
