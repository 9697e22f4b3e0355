"""The table that a curator works through, and the annotations that the curator has accepted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, among, find, offsets_of, owners, ranges
from medsift.genes.curation.precedents import ASPECTS, numbered
from medsift.genes.curation.scoring import probabilities
from medsift.genes.index import Index
from medsift.genes.sparse import Matrix, binary, count_pairs, place_in_group, values_at

PER_ASPECT = 5
_TEXT = pa.string()
SCHEMA = pa.schema(
    dict.fromkeys(("gene", "symbol", "term", "name", "aspect"), _TEXT)
    | {"probability": pa.float64()}
    | dict.fromkeys(("pmid", "sentence", "alias"), _TEXT)
    | {"rank": pa.int32(), "abstracts": pa.int32(), "existing_evidence": _TEXT, "related": _TEXT}
    | {"new": pa.bool_(), "decision": _TEXT}
)
DECISIONS = pa.schema(dict.fromkeys(("gene", "term", "decision"), _TEXT))


def make_queue(
    index: Index,
    scored: pa.Table,
    annotations: pa.Table,
    min_probability: float,
    decisions: pa.Table,
    earlier: pa.Table | None = None,
) -> pa.Table:
    """Each gene's best terms, likeliest first. `earlier` is an older queue."""
    labels = numbered(index, annotations)
    denied = _marks(index, annotations.filter(annotations["negated"])) @ index.ontology.closure.T
    rejected, accepted = (
        _marks(index, decisions.filter(pc.equal(decisions["decision"], decision)))
        for decision in ("reject", "accept")
    )
    scored = scored.filter(~_marked(denied + rejected, scored))
    rank, probability = rank_terms(index, scored), probabilities(scored)
    is_accepted = _marked(accepted, scored)
    kept = is_accepted | (rank > 0) & ((rank <= PER_ASPECT) | (probability >= min_probability))
    rows = scored.filter(kept)
    columns = [
        *index.genes.select(["gene", "symbol"]).take(rows["gene"]).columns,
        *index.terms.select(["term", "name", "aspect"]).take(rows["term"]).columns,
        probability[kept],
        *rows.select(["pmid", "sentence", "alias"]).columns,
        pa.array(rank[kept], mask=rank[kept] == 0),
        np.maximum(rows["abstracts"].to_numpy(), 1),
        *_existing(index, rows, labels.filter(pc.invert(labels["negated"]))),
        pa.nulls(len(rows)) if earlier is None else ~_marked(_marks(index, earlier), rows),
        pc.if_else(is_accepted[kept], "accept", ""),
    ]
    keys = [("probability", "descending"), ("gene", "ascending"), ("term", "ascending")]
    return pa.table(columns, SCHEMA.names).cast(SCHEMA).sort_by(keys)


def rank_terms(index: Index, scored: pa.Table) -> Ints:
    """Each row's rank within its gene and aspect, or 0 for a term that a better one implies."""
    gene, term = scored["gene"].to_numpy(), scored["term"].to_numpy()
    group = 3 * gene + find(index.terms["aspect"], pa.array(ASPECTS))[term]
    place = place_in_group(group, term, -probabilities(scored))
    order = np.lexsort((place, group))
    counts = place[order]
    row, better = np.repeat(order, counts), order[ranges(np.arange(len(order)) - counts, counts)]
    implies = values_at(index.ontology.closure, term[better], term[row]) > 0
    is_implied = np.bincount(row[implies], minlength=len(order)) > 0
    return np.where(is_implied, 0, place_in_group(group, place, is_implied) + 1)


def accepted_annotations(
    index: Index, queue: pa.Table, annotations: pa.Table, decisions: pa.Table
) -> pa.Table:
    """The accepted pairs that the labels still lack, with what the labels know of each gene."""
    wanted = decisions.filter(pc.equal(decisions["decision"], "accept"))
    done = annotations.filter(annotations["accepted"])
    wanted = wanted.filter(find(_pair_names(wanted), _pair_names(done)) < 0)
    subjects = annotations.filter(pc.not_equal(annotations["object_id"], ""))

    def looked_up(table: pa.Table, column: str, place: Ints) -> pa.Array:
        return table[column].take(pa.array(place, mask=place < 0)).fill_null("")

    term = find(wanted["term"], index.terms["term"])
    subject = find(wanted["gene"], subjects["gene"])
    columns = {
        "gene": wanted["gene"],
        "symbol": looked_up(index.genes, "symbol", find(wanted["gene"], index.ids)),
        "term": wanted["term"],
        "aspect": looked_up(index.terms, "aspect", term),
        "is_complex": among(wanted["term"], index.ontology.descendants("GO:0032991")),
        "pmid": looked_up(queue, "pmid", find(_pair_names(wanted), _pair_names(queue))),
    }
    for name in ("object_id", "object_symbol", "database", "object_type"):
        columns[name] = looked_up(subjects, name, subject)
    # A gene without any annotation is of the same species as the others.
    columns["taxon"] = looked_up(subjects, "taxon", np.maximum(subject, min(len(subjects) - 1, 0)))
    return pa.table(columns)


def _pair_names(table: pa.Table) -> pa.Array:
    return pc.binary_join_element_wise(table["gene"], table["term"], "\t")


def _marks(index: Index, pairs: pa.Table) -> Matrix:
    """Genes by terms, from a table of their ids."""
    rows = numbered(index, pairs.select(["gene", "term"]))
    gene, term = rows["gene"].to_numpy(), rows["term"].to_numpy()
    return count_pairs(gene[gene >= 0], term[gene >= 0], (len(index.ids), len(index.terms)))


def _marked(marks: Matrix, rows: pa.Table) -> Bools:
    return values_at(marks, rows["gene"].to_numpy(), rows["term"].to_numpy()) > 0


def _existing(index: Index, rows: pa.Table, labels: pa.Table) -> tuple[pa.Array, pa.Array]:
    """Per row: the codes under which the gene has the term already, and its nearest annotation."""
    labels = labels.filter(pc.greater_equal(labels["gene"], 0))
    labels = labels.group_by(["gene", "term", "evidence"]).aggregate([])
    labels = labels.sort_by([(name, "ascending") for name in ("gene", "evidence", "term")])
    gene = rows["gene"].to_numpy()
    bounds = offsets_of(np.bincount(labels["gene"].to_numpy(), minlength=len(index.ids)))
    label, row = ranges(bounds[gene], np.diff(bounds)[gene]), owners(np.diff(bounds)[gene])
    suggested, annotated = rows["term"].to_numpy()[row], labels["term"].to_numpy()[label]

    regulates = index.ontology.links("regulates")
    is_regulation = binary(
        index.ontology.closure @ regulates + regulates.T + regulates @ regulates.T
    )
    nearness = 4 * index.ontology.closure + 2 * is_regulation + index.ontology.links("parents").T
    near = values_at(nearness, annotated, suggested)
    order = np.flatnonzero(near)[np.argsort(-near[near > 0], kind="stable")]
    place = find(np.arange(len(rows)), row[order])
    nearest = labels.take(label[order]).take(pa.array(place, mask=place < 0))
    term = index.terms.select(["term", "name"]).take(nearest["term"])
    source = pc.utf8_rtrim(
        pc.binary_join_element_wise(term["term"], nearest["evidence"], ", "), ", "
    )
    related = pc.binary_join_element_wise(term["name"], " (", source, ")", "")

    codes = pa.table({"row": row[near >= 4], "code": labels["evidence"].take(label[near >= 4])})
    codes = codes.group_by("row", use_threads=False).aggregate([("code", "distinct")])
    place = find(np.arange(len(rows), dtype=np.int32), codes["row"])
    joined = pc.binary_join(codes["code_distinct"], "|").take(pa.array(place, mask=place < 0))
    return joined.fill_null(""), related.fill_null("")
