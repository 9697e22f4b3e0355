"""A corpus in many parts must give what it gives in one, and lose no abstract."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.sparse import csr_array

import medsift
from medsift.genes.curation import precedents
from medsift.genes.curation.dated_test import dated_test
from medsift.genes.curation.scoring import Network
from medsift.genes.index import Index
from medsift.genes.ranker import Learner
from medsift.genes.search import GeneSpace
from medsift.genes.sparse import trimmed
from medsift.genes.suggestions import suggest
from support.gene_study import NETWORK, invent_study, run_curation

STUDY = invent_study(60)
LAST = {
    "9998": ("XG001", "Loss of XG001 alters thigmotropism."),
    "9999": ("LATE1", "We show that LATE1 is required for spindle assembly."),
}
for document, (gene, text) in LAST.items():
    STUDY.abstracts[document] = text
    STUDY.mentions.append({"gene": gene, "document": document, "sentence": 0, "text": gene})


def in_parts(patch, size):
    patch.setattr("medsift.genes.abstracts.PART", size)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """The study's results from one part, and from four."""
    made = [tmp_path_factory.mktemp("whole"), tmp_path_factory.mktemp("parts")]
    run_curation(STUDY, made[0])
    with pytest.MonkeyPatch.context() as patch:
        in_parts(patch, 70)
        run_curation(STUDY, made[1])
    return made


@pytest.fixture(scope="module")
def indexes(folders):
    return [Index.load(folder / "genes/index.zip") for folder in folders]


def test_every_abstract_is_in_one_part_and_no_scratch_is_left(folders, indexes):
    ids = [part.ids.to_pylist() for part in indexes[1].parts]
    assert len(ids) == 4
    assert sum(ids, []) == indexes[1].documents.to_pylist()  # noqa: RUF017
    assert sorted(indexes[1].documents.to_pylist()) == list(STUDY.abstracts)
    assert not list(folders[1].rglob(".spill-*"))


def test_the_parts_ignore_the_order_and_shards_of_the_corpus(tmp_path, monkeypatch):
    in_parts(monkeypatch, 70)
    backwards = replace(STUDY, abstracts=dict(reversed(STUDY.abstracts.items())))
    STUDY.index().save(tmp_path / "a")
    backwards.index(50).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("query", [{"phrase": "frost"}, {"genes": ["XG000", "XG003", "XG006"]}])
def test_rankings_are_those_of_one_part(folders, query):
    whole, parts = (medsift.GeneIndex.load(it).rank(**query).sort_values("gene") for it in folders)
    assert parts.score.tolist() == pytest.approx(whole.score.tolist(), abs=0.01)
    assert parts.sentence.tolist() == whole.sentence.tolist()


def test_go_suggestions_are_those_of_one_part(folders):
    whole, parts = (
        medsift.GeneIndex.load(it).suggestions.to_pandas().set_index(["gene", "term"]).probability
        for it in folders
    )
    assert parts.to_dict() == pytest.approx(whole.to_dict(), abs=0.001)


def test_class_suggestions_are_those_of_one_part(indexes):
    whole, parts = (
        suggest(it, STUDY.gene_classes(), 0)[0].to_pandas().set_index(["gene", "class"])
        for it in indexes
    )
    assert parts.probability.to_dict() == pytest.approx(whole.probability.to_dict(), abs=0.001)
    for column in ("pmids", "sentence", "ontology_terms"):
        assert parts[column].to_dict() == whole[column].to_dict()


def test_the_dated_test_is_that_of_one_part(indexes):
    given = Network.load(NETWORK), STUDY.tables()["annotations"], pa.array(STUDY.abstracts)
    whole, parts = (dated_test(it, GeneSpace.fit(it).embedding, *given) for it in indexes)
    assert parts == whole
    assert whole["first"][0].as_py() > 0.9


def test_one_abstract_is_found_when_every_bound_is_passed(tmp_path, monkeypatch):
    in_parts(monkeypatch, 30)
    monkeypatch.setattr("medsift.genes.index.SAMPLE_PARTS", 1)
    monkeypatch.setattr("medsift.genes.profiles.MAX_CELLS", 1000)
    monkeypatch.setattr("medsift.genes.search.HELD_PARTS", 2)
    monkeypatch.setattr(precedents, "MAX_EXAMPLES", 20)
    assert set(run_curation(STUDY, tmp_path).gene) == set(STUDY.genes.to_pylist())
    index = medsift.GeneIndex.load(tmp_path)
    first = index.rank("thigmotropism").iloc[0]
    assert (first.gene, first.sentence) == LAST["9998"]
    assert index.suggest("LATE1").iloc[0][["name", "pmid"]].tolist() == ["spindle assembly", "9999"]
    assert Learner(index.search.index).profiles.vectors.nnz < 2500


def test_trimming_takes_the_lightest_cells_of_the_longest_rows():
    matrix = csr_array(np.array([[5, 1, 4, 2, 3], [0, 1, 0, 0, 0], [1, 0, 2, 3, 0]], np.float32))
    assert trimmed(matrix, 5).toarray().tolist() == [
        [5, 0, 4, 0, 0],
        [0, 1, 0, 0, 0],
        [0, 0, 2, 3, 0],
    ]


def test_a_rare_term_keeps_its_examples_and_cited_ones_go_before_guesses(monkeypatch):
    monkeypatch.setattr(precedents, "MAX_EXAMPLES", 12)
    labels = csr_array(np.array([[1, 0]] * 10 + [[0.5, 0]] * 30 + [[0, 0.5]] * 2 + [[0, 0]], "f"))
    chosen = precedents.choose_examples(labels, pa.array(map(str, range(43))))
    assert np.flatnonzero(chosen).tolist() == [*range(10), 40, 41]
