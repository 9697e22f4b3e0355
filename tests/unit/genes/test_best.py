from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from medsift.genes import ridge, sparse
from medsift.genes.abstracts import Mentions
from medsift.genes.classes import Task
from medsift.genes.counts import link_genes
from medsift.genes.experiment.protocols import Experiment, split_genes
from medsift.genes.index import Index
from medsift.genes.ranker import PENALTY, BestModel, GeneRanker, Learner
from medsift.genes.vocabulary import Texts, Vocabulary, cover_phrases, word_shares
from support.gene_study import invent_study

STUDY = invent_study()
LINKS = link_genes(STUDY.tables()["mentions"], pa.array(STUDY.abstracts))
EVERYTHING = np.ones(len(STUDY.abstracts), bool)


@pytest.fixture(scope="module")
def index():
    return STUDY.index()


def scores_of(index, classes, protocols=("paper",), seeds=1):
    experiment = Experiment(LINKS, classes, pa.array(["1003"]), seeds, protocols)
    return pa.concat_tables(experiment.run("best", BestModel(index, LINKS.columns))).to_pandas()


def first_task(study=STUDY):
    split = split_genes(study.gene_classes()[0], 0)
    return Task(split.gene_class.term, split.train, split.train_labels)


@pytest.mark.parametrize("eased", [False, True])
def test_the_ridges_are_scikit_learns_after_the_steps_that_ship(index, eased):
    """On real profiles and at the real penalty. Slack is the same as stretching a feature."""
    vectors, random = Learner(index).profiles.vectors, np.random.default_rng(0)
    targets = (np.arange(150) % 3 == 0)[:, None] ^ (random.random((150, 2)) < 0.2)
    weights = random.choice([0, 0.25, 1, 1.4], (150, 2))
    slack = eased * random.choice([0, 0, 0, 2], (vectors.shape[1], 2)).astype(np.float32)
    found = ridge.fit_ridges(vectors, targets, weights, PENALTY, csr_array(slack))
    for task, stretch in enumerate(np.sqrt(1 + slack.T)):
        exact = Ridge(PENALTY).fit(vectors.toarray() * stretch, targets[:, task], weights[:, task])
        expected = stretch * exact.coef_
        assert np.linalg.norm(found[:, task] - expected) < 0.01 * np.linalg.norm(expected)


def test_a_term_matches_in_any_order_and_form():
    sentences = ["Sugars are transported", "chromosomes segregate in meiosis", "Iron transport"]
    phrases = ["sugar transport", "meiotic chromosome segregation", "zinc transport"]
    texts = [Texts.of(pa.array(group)) for group in (sentences, phrases)]
    said, wanted = map(Vocabulary.fit(*texts).encode, texts)
    assert cover_phrases(said, word_shares(wanted)).toarray() == pytest.approx(np.diag([1, 1, 0]))


def test_features_are_shown_as_most_often_written():
    corpus = ["Cell walls"] * 2 + ["wall of the cell", "walls", "rare pair"]
    spellings = Vocabulary.fit(Texts.of(pa.array(corpus))).spellings
    assert spellings.to_pylist() == ["cell", "pair", "rare", "walls", "cell walls"]


def test_it_learns_under_every_protocol(index):
    protocols = ["paper", "disjoint", "halved", "uncited"]
    groups = scores_of(index, STUDY.gene_classes(), protocols).groupby(["protocol", "class"])
    assert len(groups) == 8
    assert all(roc_auc_score(rows.label, rows.score) > 0.95 for _, rows in groups)


def test_it_learns_plain_labels_without_an_ontology():
    study = replace(STUDY, terms={}, classes=("GO:11",), aspect="")
    scores = scores_of(study.index(), study.gene_classes())
    assert roc_auc_score(scores.label, scores.score) > 0.95


def test_the_prior_reads_the_terms_below_the_class(index):
    fit = Learner(index, EVERYTHING).fit([first_task()])
    counted = index.topics["phrase"].filter(fit.under[:, 0] > 0)
    assert counted.to_pylist() == ["transport", "sugar transport"]


def test_shuffled_labels_leave_nothing_to_learn(index):
    shuffles = (STUDY.with_shuffled_labels(seed).gene_classes() for seed in range(10))
    groups = (group for it in shuffles for group in scores_of(index, it).groupby("class"))
    areas = [roc_auc_score(rows.label, rows.score) for _, rows in groups]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.05)


def test_annotations_reach_the_model_through_its_task_alone(index):
    other = STUDY.with_shuffled_labels(0).index()
    first, second = (Learner(it, EVERYTHING).fit([first_task()]) for it in (index, other))
    assert (first.weights == second.weights).all()


def test_neither_half_of_the_corpus_reaches_the_other(index):
    """Rewriting the test abstracts of one gene changes that gene's score, and no other."""
    training = np.arange(len(EVERYTHING)) % 2 == 0
    text = "Sugar transport, uptake, carrier, frost, frost efflux. Loss of XG001 alters phloem."
    rewritten = replace(STUDY, abstracts=STUDY.abstracts | {"1005": text, "1007": text})
    before, after = (
        next(BestModel(it, LINKS.columns)([first_task()], training, [~training]))[1][0][:, 0]
        for it in (index, rewritten.index())
    )
    assert np.flatnonzero(abs(before - after) > 1e-5).tolist() == [1]


def test_the_order_and_shards_of_the_corpus_do_not_matter(index):
    backwards = dict(reversed(STUDY.abstracts.items()))
    other = replace(STUDY, abstracts=backwards, mentions=STUDY.mentions[::-1]).index(250)
    classes = STUDY.gene_classes()
    assert scores_of(other, classes).equals(scores_of(index, classes))


def test_products_in_chosen_cells_are_those_of_the_whole_product(monkeypatch):
    monkeypatch.setattr(sparse, "CELLS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    left, right, cells = random.random((6, 4)), random.random((9, 4)), random.random((6, 9)) < 0.5
    found = sparse.products_at(*map(csr_array, (cells, left, right)))
    assert found == pytest.approx((left @ right.T)[cells])


def profiles_of(abstracts, mentions, full_name="sugar transporter"):
    """Of genes A, which has the full name, and B. `mentions` are pairs of gene and document."""
    rows = [{"gene": gene, "document": at, "sentence": 0, "text": gene} for gene, at in mentions]
    study = replace(STUDY, abstracts=abstracts, mentions=rows)
    tables = study.tables()
    names = {"gene": ["A", "B"], "symbol": ["A", "B"], "alias": [full_name, "B"]}
    names = pa.table(names | {"kind": ["name", "symbol"]})
    sources = Mentions.of(tables["mentions"]), names, tables["ontology"], tables["classes"]
    read = Index.build(study.shards(), *sources)
    return read, Learner(read).profiles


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


def test_a_saved_index_gives_the_same_scores(index, tmp_path):
    index.save(tmp_path / "index.zip")
    classes = STUDY.gene_classes()
    assert scores_of(Index.load(tmp_path / "index.zip"), classes).equals(scores_of(index, classes))


def test_a_saved_ranker_ranks_the_genes_of_another_corpus(index, tmp_path):
    ranker = GeneRanker.fit(index, {"GO:1": ["XG000", "XG003", "XG006", "XG009"]})
    ranker.save(tmp_path / "ranker.zip")
    loaded = GeneRanker.load(tmp_path / "ranker.zip")
    assert loaded.score(index).equals(ranker.score(index))
    scores = loaded.score(invent_study(60, abstracts_each=3).index())["GO:1"]
    assert roc_auc_score(np.arange(60) % 3 == 0, scores) > 0.95
