"""From a study's files of names, labels and terms to the four tables of its catalogue."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.genes.catalogue.classes import Resolver, class_table, ontology_table
from medsift.genes.catalogue.examples import examples
from medsift.genes.catalogue.register import Register, name_table, names_of
from medsift.io.readers.gene_labels import ITEM, Label, Subject, read_labels
from medsift.io.readers.gene_names import Name, read_names
from medsift.io.readers.obo import read_obo

ANNOTATIONS = pa.schema(
    [(name, pa.string()) for name in ("gene", "term", "aspect", "evidence")]
    + [("negated", pa.bool_()), ("accepted", pa.bool_()), ("pmids", pa.list_(pa.string()))]
)


def write_catalogue(
    *,
    names_file: Path | None,
    labels_file: Path,
    ontology_file: Path | None,
    wanted: Sequence[str],
    evidence: Sequence[str] | None,
    taxon: int | None,
    names: Path,
    annotations: Path,
    ontology: Path,
    classes: Path,
    tally: Path,
) -> None:
    """`wanted` are the classes as the study writes them; none means every label."""
    counts = Tally("gene catalogue")
    listed, taxon = read_names(names_file, taxon, counts) if names_file else ([], taxon)
    labels = read_labels(labels_file, taxon, counts)
    terms = read_obo(ontology_file) if ontology_file else []
    resolver = Resolver(terms, labels)

    genes = _genes_of(labels, listed, labels_file)
    known = {name.gene for name in listed}
    carried = [name for it in genes for gene in genes[it] for name in names_of(it, gene, known)]
    rows = _annotations(labels, genes, resolver, evidence, counts)
    if not any(rows["accepted"].to_pylist()):
        raise _nothing_accepted(labels_file, labels)
    if not wanted and terms and any(label.aspect for label in labels):
        problem = "holds GO annotations, but the study names no class to predict"
        raise InputError(labels_file, problem, "List some GO ids under genes.classes")
    resolved = class_table(wanted or sorted(set(rows["term"].to_pylist())), resolver)
    _check_classes(resolved, ontology_file or labels_file, labels, counts)

    symbols = {gene: subject.symbol for subject in sorted(genes) for gene in genes[subject]}
    pq.write_table(name_table(listed + carried, symbols), names)
    pq.write_table(rows, annotations)
    pq.write_table(ontology_table(terms), ontology)
    pq.write_table(resolved, classes)
    counts.write(tally)


def _genes_of(labels: list[Label], listed: list[Name], path: Path) -> dict[Subject, list[str]]:
    """The genes that each subject stands for. One that the names lack joins if it has names."""
    register = Register(listed)
    found = {it: register.find(it) for it in dict.fromkeys(label.subject for label in labels)}
    if listed and not any(found.values()):
        problem = (
            f"none of its genes ({examples(it.gene for it in found)}) is among the gene names "
            f"({examples(name.gene for name in listed)})"
        )
        raise InputError(path, problem, "Give names and labels of one species, with the same ids")
    spelled: dict[str, str] = {}  # Without a file of names, "abc1" and "ABC1" are one gene.
    for subject, genes in found.items():
        if not genes and (not listed or subject.name or subject.synonyms):
            genes += [spelled.setdefault(new.upper(), new) for new in register.new_ids(subject)]
    return found


def _annotations(
    labels: list[Label],
    genes: dict[Subject, list[str]],
    resolver: Resolver,
    evidence: Sequence[str] | None,
    counts: Tally,
) -> pa.Table:
    """Rows that are not accepted stay, so that suggestions can tell what is known already."""
    resolve = cache(resolver.resolve)
    codes = None if evidence is None else {code.upper() for code in evidence}
    rows = []
    for label in labels:
        term = resolve(label.label)
        if problem := _unusable(label, term.problem, genes[label.subject]):
            counts.drop(ITEM, 1, problem)
            continue
        if refusal := _refusal(label, codes):
            counts.drop(ITEM, 1, refusal)
        else:
            counts.keep(ITEM)
        shared = (term.term, term.aspect, label.evidence, label.negated, not refusal, label.pmids)
        rows += [(gene, *shared) for gene in genes[label.subject]]
    columns = list(zip(*sorted(rows), strict=True))
    return pa.table(columns, ANNOTATIONS) if rows else ANNOTATIONS.empty_table()


def _unusable(label: Label, term_problem: str, genes: list[str]) -> str:
    if not genes:
        return "its gene is not among the names, or could be several"
    if term_problem:
        return f"its term is {term_problem}"
    return "no data (ND)" if label.evidence == "ND" else ""


def _refusal(label: Label, codes: set[str] | None) -> str:
    if label.negated:
        return "marked NOT"
    accepted = label.evidence != "IEA" if codes is None else label.evidence in codes
    return "" if accepted or not label.evidence else "its evidence code is not accepted"


def _nothing_accepted(path: Path, labels: list[Label]) -> InputError:
    problem = (
        f"none of its annotations counts (its labels include {examples(it.label for it in labels)}"
        f", and its evidence codes {examples(it.evidence or 'none' for it in labels)})"
    )
    return InputError(path, problem, "Check genes.evidence, and that genes.ontology has its terms")


def _check_classes(table: pa.Table, source: Path, labels: list[Label], counts: Tally) -> None:
    rows = table.to_pylist()
    problems = [f"{row['class']} is {row['problem']}" for row in rows if row["problem"]]
    if len(problems) == len(rows):
        fix = f"List ids or labels such as {examples(it.label for it in labels)} in genes.classes"
        raise InputError(source, f"no class can be used: {examples(problems)}", fix)
    for problem in problems:
        logging.warning("class %s", problem)
    counts.keep("classes", len(rows) - len(problems))
    counts.drop("classes", len(problems), "unknown, obsolete, a root or a repeat")
