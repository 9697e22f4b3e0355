"""Joins a study's names, labels and ontology into the four tables of its catalogue."""

import logging
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pyarrow as pa

from medsift.core.accounting import Tally
from medsift.core.errors import InputError, examples
from medsift.core.gene_records import GeneList, Label, Name, Subject
from medsift.core.obo_term import Term
from medsift.genes.catalogue.classes import Resolver, class_table, ontology_table
from medsift.genes.catalogue.register import Register, name_table, names_of

ANNOTATIONS = pa.schema(
    dict.fromkeys(("gene", "term", "aspect", "evidence"), pa.string())
    | {"negated": pa.bool_(), "accepted": pa.bool_(), "pmids": pa.list_(pa.string())}
    | {"qualifier": pa.string(), "indirect": pa.bool_()}
    | dict.fromkeys(("database", "object_id", "object_symbol", "object_type", "taxon"), pa.string())
)
# These relations do not say that the gene is in the class (GAF 2.2). acts_upstream_of_or_within
# is not among them, since some databases use it for most of their process annotations.
INDIRECT = {"colocalizes_with", "contributes_to"} | {
    f"acts_upstream_of{effect}" for effect in ("", "_positive_effect", "_negative_effect")
}

_ITEM = "annotations"
_LABELS = "setting `genes.labels`"


class Catalogue(NamedTuple):
    names: pa.Table
    annotations: pa.Table
    ontology: pa.Table
    classes: pa.Table


def build_catalogue(
    listed: GeneList,
    labels: list[Label],
    terms: list[Term],
    wanted: Sequence[str],
    evidence: Sequence[str] | None,
    counts: Tally,
) -> Catalogue:
    """Names or labels may be missing, and so may the ontology's terms.

    `wanted` are the classes as the study writes them. With none, every label is a class, unless
    the labels are annotations to the ontology.
    """
    resolver = Resolver(terms, labels)
    genes = _genes_of(labels, listed.names) if labels else {}
    rows = _annotations(labels, genes, resolver, evidence, counts)
    if labels and not any(rows["accepted"].to_pylist()):
        raise _nothing_accepted(labels)
    if not wanted and not (terms and any(label.aspect for label in labels)):
        wanted = sorted(set(rows["term"].to_pylist()))
    classes = class_table(wanted, resolver)
    if wanted:
        _check_classes(classes, labels, counts)

    known = {name.gene for name in listed.names}
    carried = [name for it in genes for gene in genes[it] for name in names_of(it, gene, known)]
    symbols = {gene: subject.symbol for subject in sorted(genes) for gene in genes[subject]}
    taxon = listed.taxon or next((int(it.taxon) for it in genes if it.taxon), None)
    names = name_table(GeneList(listed.names + carried, listed.types, taxon), symbols)
    return Catalogue(names, rows, ontology_table(terms), classes)


def _genes_of(labels: list[Label], listed: list[Name]) -> dict[Subject, list[str]]:
    """The genes that each subject stands for. One that the names lack joins if it has names."""
    register = Register(listed)
    found = {it: register.find(it) for it in dict.fromkeys(label.subject for label in labels)}
    if listed and not any(found.values()):
        problem = (
            f"none of its genes ({examples(it.gene for it in found)}) is among the gene names "
            f"({examples(name.gene for name in listed)})"
        )
        raise InputError(
            _LABELS, problem, "Give names and labels of one species, with the same ids"
        )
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
            counts.drop(_ITEM, 1, problem)
            continue
        if refusal := _refusal(label, codes):
            counts.drop(_ITEM, 1, refusal)
        else:
            counts.keep(_ITEM)
        shared = (term.term, term.aspect, label.evidence, label.negated, not refusal, label.pmids)
        relation, it = (label.qualifier, label.qualifier in INDIRECT), label.subject
        source = (it.database, it.gene, it.symbol, it.type, it.taxon)
        rows += [(gene, *shared, *relation, *source) for gene in genes[it]]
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
    if label.qualifier in INDIRECT:
        return "its relation does not put the gene in the class"
    accepted = label.evidence != "IEA" if codes is None else label.evidence in codes
    return "" if accepted or not label.evidence else "its evidence code is not accepted"


def _nothing_accepted(labels: list[Label]) -> InputError:
    problem = (
        f"none of its annotations counts (its labels include {examples(it.label for it in labels)}"
        f", and its evidence codes {examples(it.evidence or 'none' for it in labels)})"
    )
    return InputError(
        _LABELS, problem, "Check genes.evidence, and that genes.ontology has its terms"
    )


def _check_classes(table: pa.Table, labels: list[Label], counts: Tally) -> None:
    rows = table.to_pylist()
    problems = [f"{row['class']} is {row['problem']}" for row in rows if row["problem"]]
    if len(problems) == len(rows):
        fix = f"List ids or labels such as {examples(it.label for it in labels)}"
        raise InputError(
            "setting `genes.classes`", f"no class can be used: {examples(problems)}", fix
        )
    for problem in problems:
        logging.warning("class %s", problem)
    counts.keep("classes", len(rows) - len(problems))
    counts.drop("classes", len(problems), "unknown, obsolete, a root or a repeat")
