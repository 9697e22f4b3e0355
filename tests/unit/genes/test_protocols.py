from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from medsift.core.errors import InputError
from medsift.genes.classes import GeneClass, cited_documents, find_classes
from medsift.genes.counts import link_genes
from medsift.genes.experiment.protocols import Experiment, corpus_parts, split_genes
from support.gene_study import annotation, invent_study


def class_of(positives, negatives, unknown=10):
    kind = np.repeat([2, 1, 0], [positives, negatives, unknown])
    return GeneClass("c", "c", "c", "", kind > 0, kind == 2, kind < 0, [])


@pytest.mark.parametrize(
    ("positives", "negatives", "training"),
    [(24, 500, (12, 12)), (25, 500, (12, 12)), (2236, 740, (1118, 370)), (2, 2, (1, 1))],
)
def test_the_papers_split(positives, negatives, training):
    split = split_genes(class_of(positives, negatives), seed=0)
    assert (split.train_labels.sum(), (~split.train_labels).sum()) == training
    assert sorted([*split.train, *split.test]) == list(range(positives + negatives))
    rarer = min(positives - training[0], negatives - training[1])
    assert np.bincount(split.test_labels[split.balanced]).tolist() == [rarer, rarer]


def test_each_seed_has_its_own_split():
    first, again, second = (
        split_genes(class_of(20, 80), seed).train.tolist() for seed in (0, 0, 1)
    )
    assert first == again != second


def test_annotations_count_up_the_ontology_and_within_the_aspect():
    rows = [
        annotation("XG000", "GO:11", pmids=["1"]),
        annotation("XG001", "GO:21", pmids=["2"]),
        annotation("XG001", "GO:11", "IEA", pmids=["3"]),
        annotation("XG002", "GO:1", negated=True),
        annotation("XG003", "GO:9", pmids=["4"]) | {"aspect": "F"},
        annotation("unmentioned", "GO:11"),
    ]
    study = replace(invent_study(4), annotations=rows)
    transport = study.gene_classes()[0]
    assert transport.member.tolist() == [True, False, False, False]
    assert transport.known.tolist() == [True, True, False, False]
    assert transport.negated.tolist() == [False, False, True, False]
    assert transport.evidence == ["IMP", "IEA", "", ""]
    assert transport.problem.startswith("too few genes: 1 in the class and 1 outside")
    assert cited_documents(study.tables()["annotations"], {"P"}).to_pylist() == ["1", "2"]


def test_labels_of_other_genes_are_refused_with_ids_from_each_side():
    study = replace(invent_study(3), annotations=[annotation("YAL001C", "GO:1")])
    tables = study.tables()
    with pytest.raises(InputError, match=r"XG000, XG001, XG002.*YAL001C"):
        find_classes(tables["classes"], study.genes, tables["annotations"], None, 4)


def test_a_gene_that_acts_upstream_of_a_class_is_neither_in_it_nor_outside():
    rows = [annotation("XG000", "GO:11", indirect=True), annotation("XG000", "GO:21")]
    transport, cycle = replace(invent_study(1), annotations=rows).gene_classes()
    assert (transport.known.tolist(), transport.evidence) == ([False], ["IMP"])
    assert cycle.member.tolist() == [True]


def test_each_protocol_shows_a_model_the_right_abstracts():
    study = invent_study(60, abstracts_each=2)
    documents, cited = pa.array(study.abstracts), pa.array(["1000", "1001", "1002", "1003"])
    links = link_genes(study.tables()["mentions"], documents)
    shown = []

    def model(tasks, training, tests):
        assert all((links.matrix[task.genes] @ training).all() for task in tasks)
        shown.extend((training, test) for test in tests)
        yield 1, [np.tile(links.matrix @ test, (len(tasks), 1)).T for test in tests]

    protocols = ["paper", "disjoint", "halved", "uncited"]
    tables = list(Experiment(links, study.gene_classes(), cited, 2, protocols).run("spy", model))
    assert [table["protocol"][0].as_py() for table in tables] == protocols
    assert all(min(table["score"].to_pylist()) > 0 for table in tables), "a test gene has no text"

    paper, disjoint, halved, uncited = shown
    assert np.all(paper)
    assert (disjoint[0] ^ disjoint[1]).all()
    assert disjoint[0].sum() == 60
    assert (halved == disjoint[0]).all()
    assert (uncited == (np.arange(120) > 3)).all()
    assert (corpus_parts(documents, cited[:0])["first half"] == disjoint[0]).all()
