from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csc_array, csr_array
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from medsift.genes.best import matching, ridge
from medsift.genes.best.literature import index_literature
from medsift.genes.best.matching import match_phrases
from medsift.genes.best.model import BestModel, Learner
from medsift.genes.best.phrases import Texts, Vocabulary
from medsift.genes.experiment.protocols import split_genes
from medsift.genes.experiment.trials import Experiment, Task
from medsift.genes.features.words import split_words
from medsift.ontology.graph import Ontology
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
    found = ridge.fit_ridges(csc_array(vectors), targets, weights, 2.0)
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


def test_slack_is_a_ridge_on_stretched_features(monkeypatch):
    monkeypatch.setattr(ridge, "STEPS", 40)
    random = np.random.default_rng(0)
    vectors, targets = random.random((20, 6), np.float32), random.random((20, 2)) < 0.4
    slack = random.integers(3, size=(6, 2)).astype(np.float32)
    found = ridge.fit_ridges(csc_array(vectors), targets, np.ones((20, 2)), 2.0, csr_array(slack))
    for task, stretch in enumerate(np.sqrt(1 + slack.T)):
        expected = stretch * Ridge(2.0).fit(vectors * stretch, targets[:, task]).coef_
        assert found[:, task] == pytest.approx(expected, abs=1e-5)


def test_products_in_chosen_cells_are_those_of_the_whole_product(monkeypatch):
    monkeypatch.setattr(matching, "CELLS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    left, right, cells = random.random((6, 4)), random.random((9, 4)), random.random((6, 9)) < 0.5
    found = matching.products_at(*map(csr_array, (cells, left, right)))
    assert found == pytest.approx((left @ right.T)[cells])


def profiles_of(abstracts, mentions, full_name="sugar transporter"):
    """Of genes A, which has the full name, and B. `mentions` are pairs of gene and document."""
    rows = [{"gene": gene, "document": at, "sentence": 0} for gene, at in mentions]
    study = replace(STUDY, abstracts=abstracts, mentions=rows)
    tables = study.tables()
    names = pa.table({"gene": ["A"], "alias": [full_name], "kind": ["name"]})
    sources = tables["mentions"], names, Ontology(tables["ontology"])
    read = index_literature(study.shards(), *sources, STUDY.gene_classes())
    return read, Learner(read, np.ones(len(abstracts), bool)).profiles


def test_an_abstract_that_echoes_a_genes_name_weighs_more_for_it():
    abstracts = {"1": "Sugar uptake.", "2": "Frost damage.", "3": "Sugar and frost."}
    _, profiles = profiles_of(abstracts, [("A", "1"), ("A", "2"), ("B", "3")])
    assert profiles.centrality[0, 0] > profiles.centrality[0, 1] == profiles.centrality[1, 2]


def test_a_genes_name_matches_the_ontology():
    read, profiles = profiles_of({"1": "Frost."}, [("A", "1")], "spindle assembly factor")
    assert read.topics["phrase"].take(profiles.topics.indices).to_pylist() == ["spindle assembly"]


def test_a_gene_with_no_abstract_to_itself_is_scored_with_less_confidence():
    _, profiles = profiles_of({"1": "Frost.", "2": "Frost."}, [("A", "1"), ("A", "2"), ("B", "2")])
    assert profiles.confidence[1] < profiles.confidence[0] == pytest.approx(1)
