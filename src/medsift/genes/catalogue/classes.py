"""Resolves labels and the study's classes, however written, to one set of current terms."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from medsift.core.gene_records import Label, aspect_letter
from medsift.core.obo_term import Term
from medsift.ontology.graph import SCHEMA as ONTOLOGY_SCHEMA

SCHEMA = pa.schema([(name, pa.string()) for name in ("class", "term", "name", "aspect", "problem")])

ROOTS = ("GO:0008150", "GO:0003674", "GO:0005575")  # An annotation to these says "unknown".


class Resolved(NamedTuple):
    term: str
    name: str = ""
    aspect: str = ""
    problem: str = ""


class Resolver:
    """Finds a term by its id, a former id or its name, in any letter case."""

    def __init__(self, terms: list[Term], labels: list[Label]) -> None:
        self._has_ontology = bool(terms)
        by_id = {term.term: term for term in terms}
        by_id |= {alt_id: term for term in terms for alt_id in term.alt_ids}
        self._known = {_fold(term.name): _current(term, by_id) for term in terms}
        self._known |= {_fold(key): _current(term, by_id) for key, term in by_id.items()}
        # Sorted, so that the spelling shown for a label does not depend on the order of the rows.
        for label, name, aspect in sorted({(it.label, it.label_name, it.aspect) for it in labels}):
            if not (terms and re.fullmatch(r"[A-Za-z]+:\d+", label)):
                found = self._known.setdefault(_fold(label), Resolved(label, name or label, aspect))
                self._known.setdefault(_fold(name or label), found)

    def resolve(self, written: str) -> Resolved:
        absent = "not in the ontology" if self._has_ontology else "not among the labels"
        found = self._known.get(_fold(written), Resolved(written, written, problem=absent))
        return found._replace(problem="a root term") if found.term in ROOTS else found


def class_table(classes: Iterable[str], resolver: Resolver) -> pa.Table:
    """A row per class as written. Of two that are one term, the second has a problem."""
    rows = []
    first: dict[str, str] = {}
    for written in dict.fromkeys(classes):
        found = resolver.resolve(written)
        if first.setdefault(found.term, written) != written and not found.problem:
            found = found._replace(problem=f"the same term as {first[found.term]}")
        rows.append({"class": written, **found._asdict()})
    return pa.Table.from_pylist(rows, SCHEMA)


def ontology_table(terms: list[Term]) -> pa.Table:
    """The terms that are not obsolete."""
    current = {alt_id: term.term for term in terms for alt_id in term.alt_ids}
    rows = [
        term._asdict()
        | {
            "aspect": aspect_letter(term.namespace),
            "parents": [current.get(parent, parent) for parent in term.parents],
            "regulates": [current.get(other, other) for other in term.regulates],
        }
        for term in terms
        if not term.obsolete
    ]
    return pa.Table.from_pylist(rows, ONTOLOGY_SCHEMA)


def _current(term: Term, by_id: dict[str, Term]) -> Resolved:
    seen = {term.term}
    while term.obsolete and term.replaced_by in by_id and term.replaced_by not in seen:
        seen.add(term.replaced_by)
        term = by_id[term.replaced_by]
    problem = "obsolete, with no replacement" if term.obsolete else ""
    return Resolved(term.term, term.name, aspect_letter(term.namespace), problem)


def _fold(written: str) -> str:
    return " ".join(written.casefold().split())
