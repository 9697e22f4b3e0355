"""Tests the suggestions on the future: made from older annotations, and scored on later ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, among, find
from medsift.genes.curation.candidates import Proposer
from medsift.genes.curation.precedents import (
    ASPECTS,
    UNINFORMATIVE,
    Precedents,
    numbered,
    pmid_numbers,
)
from medsift.genes.curation.queue import rank_terms
from medsift.genes.curation.scoring import Network, pool, probabilities, rated, with_statements
from medsift.genes.index import Index
from medsift.genes.sparse import count_pairs, values_at

MAX_CITED_GENES = 5  # A paper that is cited for more is a screen, whose abstract cannot name them.
EARLIER_SHARE = 0.75  # Of the cited papers, unless a cut is given.
MIN_GENES = 10
METHODS = ("medsift", "nearest neighbours")
SCHEMA = pa.schema(
    {"aspect": pa.string(), "method": pa.string(), "cut": pa.int64(), "genes": pa.int64()}
    | {"first": pa.float64(), "within_five": pa.float64(), "note": pa.string()}
)


def dated_test(
    index: Index,
    embedding: Floats,
    network: Network,
    annotations: pa.Table,
    corpus: pa.Array,
    cut: int | None = None,
) -> pa.Table:
    """Per aspect and method: for what share of genes a later term is first, or within five.

    A gene that later papers annotate counts as a miss if no abstract is found to mention it.
    """
    cited = citations(annotations)
    if not len(cited):
        return _untested("the labels cite no PMID, so they cannot be put in order of time")
    if cut is None:
        cut = int(np.quantile(np.unique(cited["number"]), EARLIER_SHARE, method="higher"))
    earlier, later = split_at(index, cited, corpus, cut)
    if not len(earlier) or not len(later):
        return _untested("too few of the papers that the labels cite are in the corpus")
    rows = []
    for method, table in zip(
        METHODS, rank_later(index, embedding, network, earlier, later), strict=True
    ):
        for aspect in ASPECTS:
            genes = len(later["id"].filter(pc.equal(later["aspect"], aspect)).unique())
            hits = table.filter((pc.field("aspect") == aspect) & pc.field("later"))
            row: dict[str, Any] = {"aspect": aspect, "method": method, "cut": cut, "genes": genes}
            if genes < MIN_GENES:
                rows.append(row | {"note": f"not tested: later papers annotate {genes} genes only"})
                continue
            for name, most in (("first", 1), ("within_five", 5)):
                row[name] = len(hits.filter(pc.field("rank") <= most)["gene"].unique()) / genes
            rows.append(row | {"note": ""})
    return pa.Table.from_pylist(rows, SCHEMA)


def rank_later(
    index: Index, embedding: Floats, network: Network, earlier: pa.Table, later: pa.Table
) -> Iterator[pa.Table]:
    """For each of METHODS, its ranked terms for the genes of `later`, and which of them came."""
    later = later.filter(pc.field("gene") >= 0)
    shape = (len(index.ids), len(index.terms))
    gold = count_pairs(later["gene"].to_numpy(), later["term"].to_numpy(), shape)
    proposer = Proposer(index, Precedents.fit(index, embedding, earlier))
    pooled = [pool(proposer, [])] * len(METHODS)
    for abstracts in index.parts:
        ours, theirs = [], []
        for found in proposer.propose(abstracts, np.diff(gold.indptr) > 0):
            ours.append(rated(proposer, found, *network.predict(found.features)))
            votes = found.features["votes"] ** 2 * found.features["share of mentions"]
            theirs.append(rated(proposer, found, votes, votes))
        ours = [with_statements(proposer, abstracts, ours)]
        pooled = [pool(proposer, [pooled[0], *ours]), pool(proposer, [pooled[1], *theirs])]
    for scored in pooled:
        gene, term = scored["gene"].to_numpy(), scored["term"].to_numpy()
        columns = {
            "gene": gene,
            "aspect": index.terms["aspect"].take(term),
        }
        columns["probability"] = probabilities(scored)
        columns |= {"rank": rank_terms(index, scored), "later": values_at(gold, gene, term) > 0}
        yield pa.table(columns).filter(pc.field("rank") > 0)


def _untested(reason: str) -> pa.Table:
    rows = [{"aspect": it, "method": METHODS[0], "note": f"not tested: {reason}"} for it in ASPECTS]
    return pa.Table.from_pylist(rows, SCHEMA)


def citations(annotations: pa.Table) -> pa.Table:
    """The accepted annotations, once for each `pmid` that they cite, with that PMID's `number`."""
    accepted = annotations.filter(annotations["accepted"]).combine_chunks()
    pmids = pc.list_flatten(accepted["pmids"])
    rows = accepted.take(pc.list_parent_indices(accepted["pmids"])).append_column("pmid", pmids)
    return rows.append_column("number", pa.array(pmid_numbers(pmids)))


def split_at(
    index: Index, cited: pa.Table, corpus: pa.Array, cut: float
) -> tuple[pa.Table, pa.Table]:
    """The annotations from before this PMID, and the gene, term and pmid of the new later ones.

    Later genes and terms are numbered as in the index, where an unmentioned gene is -1.
    """
    is_early = cited["number"].to_numpy() < cut
    earlier = cited.filter(is_early).combine_chunks()
    own = pa.ListArray.from_arrays(np.arange(len(earlier) + 1), earlier["pmid"].combine_chunks())
    earlier = earlier.drop_columns(["pmids", "pmid", "number"]).append_column("pmids", own)

    genes = cited.group_by("pmid").aggregate([("gene", "count_distinct")])
    focused = genes["pmid"].filter(pc.less_equal(genes["gene_count_distinct"], MAX_CITED_GENES))
    is_fair = (find(cited["pmid"], focused.combine_chunks()) >= 0) & (
        find(cited["pmid"], corpus) >= 0
    )
    later = cited.filter(~is_early & is_fair & ~among(cited["term"], UNINFORMATIVE))
    ids = pc.unique(cited["gene"])
    before, after = (
        numbered(index, it.append_column("id", pa.array(find(it["gene"], ids))))
        for it in (earlier, later)
    )
    known = count_pairs(
        before["id"].to_numpy(), before["term"].to_numpy(), (len(ids), len(index.terms))
    )
    is_new = (
        values_at(known @ index.ontology.closure, after["id"].to_numpy(), after["term"].to_numpy())
        == 0
    )
    return earlier, after.filter(is_new).select(["id", "gene", "term", "aspect", "pmid"])
