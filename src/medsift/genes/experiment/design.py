"""The job that settles the classes' members before any model runs."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.core.arrays import find
from medsift.core.errors import InputError
from medsift.genes.catalogue.examples import examples
from medsift.genes.experiment.membership import cited_documents, find_members, write_classes
from medsift.genes.features.sparse import sorted_distinct
from medsift.ontology.graph import Ontology


def write_design(
    mentions: Path,
    annotations: Path,
    ontology: Path,
    classes: Path,
    members: Path,
    cited: Path,
    tally: Path,
    min_positives: int,
) -> None:
    genes = sorted_distinct(pq.read_table(mentions, columns=["gene"])["gene"])
    labels, rows = pq.read_table(annotations), pq.read_table(classes).to_pylist()
    _require_overlap(genes, sorted_distinct(labels.filter(labels["accepted"])["gene"]))
    hierarchy = Ontology.read(ontology)
    found = [find_members(row, genes, labels, hierarchy, min_positives) for row in rows]
    write_classes(found, members)
    sources = cited_documents(labels, {row["aspect"] for row in rows})
    pq.write_table(pa.table({"document": sources}), cited)

    counts = Tally("gene experiment")
    known = np.any([gene_class.known for gene_class in found], axis=0).sum()
    counts.keep("mentioned genes", known)
    counts.drop("mentioned genes", len(genes) - known, "no accepted annotation: only suggested")
    scored = sum(not gene_class.problem for gene_class in found)
    counts.keep("classes", scored)
    counts.drop("classes", len(found) - scored, "unknown, or too few genes")
    counts.write(tally)


def _require_overlap(mentioned: pa.Array, labelled: pa.Array) -> None:
    if (find(mentioned, labelled) < 0).all():
        left, right = examples(mentioned.to_pylist()), examples(labelled.to_pylist())
        raise InputError(
            "genes.labels",
            f"no labelled gene is mentioned in the corpus (mentioned: {left}; labelled: {right})",
            "Check that the corpus, the names and the labels are about the same organism",
        )
