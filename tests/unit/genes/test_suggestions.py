from dataclasses import replace

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from scipy.special import expit

from medsift.genes.ranker import Learner
from medsift.genes.suggestions import calibrate, cross_fit, deal_folds, suggest
from medsift.io import workbook
from support.gene_study import SUBJECTS, annotation, invent_study

BASE = invent_study()
# These three are about transport and have no accepted annotation.
NEW, PREDICTED, REFUTED = "XG000", "XG015", "XG030"
STUDY = replace(
    BASE,
    annotations=[
        *BASE.annotations,
        annotation(PREDICTED, "GO:11", "IEA"),
        annotation(REFUTED, "GO:1", negated=True),
    ],
)


@pytest.fixture(scope="module")
def learner():
    return Learner(STUDY.index())


@pytest.fixture(scope="module")
def results(learner):
    return [table.to_pandas() for table in suggest(learner.index, STUDY.gene_classes(), 0.3)]


def test_new_pairs_come_first_then_by_probability(results):
    pairs = results[0]
    assert pairs[["gene", "existing_evidence"]].iloc[-1].tolist() == [PREDICTED, "IEA"]
    assert pairs.probability[:-1].is_monotonic_decreasing
    assert not pairs.annotated[:15].any()


def test_every_gene_is_covered_but_no_accepted_or_refuted_pair(results):
    pairs = results[0]
    assert set(pairs.gene) == set(STUDY.genes.to_pylist())
    assert not {REFUTED, "XG003"} & set(pairs.gene[pairs["class"] == "GO:1"])
    assert (
        pairs.groupby("gene").probability.rank(ascending=False)[pairs.probability < 0.3] < 2
    ).all()


def test_a_suggestion_shows_its_evidence(results):
    [row] = results[0].query(f"gene == '{NEW}'").to_dict("records")
    words = {word for phrase in SUBJECTS["GO:11"] for word in phrase.split()}
    assert row["class"] == "GO:1"
    assert row["probability"] > 0.8
    assert set(row["terms"].split("|")[0].split()) & words
    assert sorted(row["pmids"].split("|")) == ["1000", "1001", "1002", "1003"]
    assert row["sentence"].startswith(f"Loss of {NEW} alters")
    assert row["sentence"] in STUDY.abstracts[row["pmids"].split("|")[0]]


def test_the_telling_terms_are_the_classs_own(results):
    top = results[1].query("`class` == 'GO:2' and rank <= 4").term
    assert set(top) <= {*SUBJECTS["GO:21"], "spindle", "assembly"}
    assert len(top) == 4


@pytest.mark.parametrize("gene", [0, 1], ids=["unlabelled", "negative"])
def test_no_gene_is_scored_by_a_model_that_saw_its_label(learner, gene):
    transport = STUDY.gene_classes()[0]
    this = np.arange(len(transport.known)) == gene
    flipped = replace(transport, known=transport.known | this, member=transport.member | this)
    fold = deal_folds(STUDY.genes)
    before, after = (scores for _, scores in cross_fit(learner, [transport, flipped], fold))
    assert ((before == after) == (fold == fold[gene])).all()


def test_a_hidden_gene_is_not_even_a_weak_negative(learner):
    transport = STUDY.gene_classes()[0]
    fold = deal_folds(STUDY.genes)
    [(fit, _)] = cross_fit(learner, [transport], fold)
    own_name = learner.index.vocabulary.spellings.index(NEW.lower()).as_py()
    assert ((fit.weights[own_name] == 0) == (np.arange(5) == fold[0])).all()


def test_probabilities_follow_the_prevalence_among_annotated_genes():
    random = np.random.default_rng(0)
    scores = random.normal(size=20_000)
    truth = expit(2 * np.arcsinh(scores) - 3)
    known = random.random(20_000) < 0.5
    found = calibrate(scores, known, known & (random.random(20_000) < truth))
    assert found == pytest.approx(truth, abs=0.04)


def test_the_workbook_keeps_text_as_text_and_every_row(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    texts = ["SEP3", "=1+1", "12345", "http://example.org"]
    workbook.write_workbook(pa.table({"symbol": texts, "p": [0.5] * 4}), tmp_path / "book.xlsx")
    rows = [
        row for sheet in openpyxl.load_workbook(tmp_path / "book.xlsx") for row in list(sheet)[1:]
    ]
    found = [(text.value, text.data_type, text.number_format, p.value) for text, p in rows]
    assert found == [(text, "s", "@", 0.5) for text in texts]


def test_a_vocabulary_too_wide_to_fit_classes_together_changes_no_score(learner, monkeypatch):
    classes = STUDY.gene_classes()
    folds = deal_folds(STUDY.genes)
    together = [scores for _, scores in cross_fit(learner, classes, folds)]
    monkeypatch.setattr(learner, "tasks_at_once", 1)
    apart = [scores for _, scores in cross_fit(learner, classes, folds)]
    assert np.array(apart) == pytest.approx(np.array(together), abs=1e-4)


def test_an_ontology_term_is_listed_only_if_a_sentence_on_the_gene_states_it(results):
    rows = results[0].query("`class` == 'GO:1' and probability > 0.5")
    stated = [
        any(f"{gene} alters sugar transport" in text for text in STUDY.abstracts.values())
        for gene in rows.gene
    ]
    assert set(stated) == {True, False}
    assert rows.ontology_terms.tolist() == ["transport|sugar transport" * it for it in stated]


def test_a_genes_fold_does_not_depend_on_the_other_genes():
    assert (deal_folds(STUDY.genes[7:]) == deal_folds(STUDY.genes)[7:]).all()
    assert np.bincount(deal_folds(STUDY.genes)).min() > 15
