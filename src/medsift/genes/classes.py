"""Which mentioned genes belong to which class, and which abstracts the curators cited."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, among, find
from medsift.core.errors import InputError, examples
from medsift.genes.sparse import sorted_distinct
from medsift.ontology.graph import Ontology


@dataclass(frozen=True)
class GeneClass:
    """A class, with one flag or code per mentioned gene, in the order of their sorted ids."""

    label: str  # As written in the study.
    term: str
    name: str
    problem: str  # Why it cannot be scored, or "".
    known: Bools  # Has an accepted annotation in the class's aspect. The others are not negatives.
    member: Bools
    negated: Bools
    evidence: list[str]  # The codes under which it is annotated to the class, accepted or not.


@dataclass(frozen=True)
class Task:
    """All that a model is told of one class's labels."""

    term: str
    genes: Ints
    labels: Bools


def find_classes(
    classes: pa.Table, genes: pa.Array, annotations: pa.Table, ontology: Ontology, least: int
) -> list[GeneClass]:
    labelled = sorted_distinct(annotations["gene"].filter(annotations["accepted"]))
    if (find(genes, labelled) < 0).all():
        left, right = examples(genes.to_pylist()), examples(labelled.to_pylist())
        raise InputError(
            "genes.labels",
            f"no labelled gene is mentioned in the corpus (mentioned: {left}; labelled: {right})",
            "Check that the corpus, the names and the labels are about the same organism",
        )
    return [find_members(row, genes, annotations, ontology, least) for row in classes.to_pylist()]


def find_members(
    row: dict[str, str], genes: pa.Array, annotations: pa.Table, ontology: Ontology, least: int
) -> GeneClass:
    """Carry the annotations up the ontology to one class, a row of classes.parquet."""
    gene = find(annotations["gene"], genes)
    accepted, negated = (np.asarray(annotations[name], bool) for name in ("accepted", "negated"))
    below = among(annotations["term"], ontology.descendants(row["term"]))
    above = among(annotations["term"], ontology.ancestors(row["term"]))

    def genes_with(rows: Bools) -> Bools:
        return np.bincount(gene[rows & (gene >= 0)], minlength=len(genes)) > 0

    known = genes_with(accepted & among(annotations["aspect"], {row["aspect"]}))
    member = genes_with(accepted & below)
    # A gene that acts upstream of the class is no member, but nor is it a fair negative.
    known &= member | ~genes_with(np.asarray(annotations["indirect"], bool) & below & ~negated)
    return GeneClass(
        label=row["class"],
        term=row["term"],
        name=row["name"],
        problem=row["problem"] or _size_problem(member.sum(), (known & ~member).sum(), least),
        known=known,
        member=member,
        # A NOT below the class leaves it open in logic, but refutes what the text most likely says.
        negated=genes_with(negated & (below | above)),
        evidence=_codes(annotations.filter(below & ~negated), genes),
    )


def cited_documents(annotations: pa.Table, aspects: set[str]) -> pa.Array:
    """The sources of the accepted annotations in these aspects."""
    used = np.asarray(annotations["accepted"], bool) & among(annotations["aspect"], aspects)
    return pc.unique(pc.list_flatten(annotations["pmids"].filter(used))).cast(pa.string()).sort()


def _size_problem(inside: int, outside: int, least: int) -> str:
    if min(inside, outside) >= least:
        return ""
    return f"too few genes: {inside} in the class and {outside} outside it; each needs {least}"


def _codes(annotations: pa.Table, genes: pa.Array) -> list[str]:
    codes: dict[str, set[str]] = {}
    for row in annotations.select(["gene", "evidence"]).to_pylist():
        codes.setdefault(row["gene"], set()).add(row["evidence"])
    return ["|".join(sorted(codes.get(gene, ()))) for gene in genes.to_pylist()]
