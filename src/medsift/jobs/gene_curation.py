"""The jobs that suggest GO annotations, and test the suggestions on the study's own labels."""

import logging
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.core.errors import InputError, examples
from medsift.genes.curation.candidates import Proposer
from medsift.genes.curation.dated_test import dated_test
from medsift.genes.curation.precedents import Precedents
from medsift.genes.curation.queue import DECISIONS, accepted_annotations, make_queue
from medsift.genes.curation.scoring import Network, score_terms
from medsift.genes.index import Index
from medsift.genes.search import GeneSpace
from medsift.io.gaf import write_gaf
from medsift.io.readers.gene_lists import read_decisions
from medsift.jobs.gene_index import write_copies


def write_queue(
    index_file: Path,
    space: Path,
    annotations: Path,
    network: Path,
    decisions_file: Path | None,
    earlier_file: Path | None,
    suggestions: list[Path],
    accepted: list[Path],
    decisions: Path,
    tally: Path,
    min_probability: float,
) -> None:
    index, labels, counts = Index.load(index_file), pq.read_table(annotations), Tally("curation")
    decided = (
        _decisions(decisions_file, index, counts) if decisions_file else DECISIONS.empty_table()
    )
    earlier = pq.read_table(earlier_file, columns=["gene", "term"]) if earlier_file else None
    proposer = Proposer(index, Precedents.fit(index, GeneSpace.load(space).embedding, labels))
    scored = score_terms(proposer, Network.load(network))
    queue = make_queue(index, scored, labels, min_probability, decided, earlier)
    write_copies(queue, suggestions)
    pq.write_table(decided, decisions)
    for path in accepted:
        rows = accepted_annotations(index, queue, labels, decided)
        write_gaf(rows, path, date.today())
        if bare := [f"{it['gene']} {it['term']}" for it in rows.to_pylist() if not it["pmid"]]:
            logging.warning("%s has no reference for %s: not suggested now", path, examples(bare))
    served = len(queue["gene"].unique())
    counts.keep("mentioned genes", served)
    counts.drop("mentioned genes", len(index.ids) - served, "no term to suggest")
    counts.write(tally)


def write_dated_test(
    index_file: Path,
    space: Path,
    annotations: Path,
    corpus: Path,
    network: Path,
    results: list[Path],
) -> None:
    sources = Index.load(index_file), GeneSpace.load(space).embedding, Network.load(network)
    ids = pq.read_table(corpus, columns=["id"])["id"].combine_chunks()
    write_copies(dated_test(*sources, pq.read_table(annotations), ids), results)


def _decisions(path: Path, index: Index, counts: Tally) -> pa.Table:
    """With ids for genes and terms, and the last decision on each pair."""
    rows = read_decisions(path, counts)
    senses = index.genes_named([gene for gene, _, _ in rows])
    ids, names = (index.terms[column].to_pylist() for column in ("term", "name"))
    terms = {
        written.casefold(): term
        for term, *both in zip(ids, ids, names, strict=True)
        for written in both
    }
    decided, unknown = {}, []
    for (written, term, decision), genes in zip(rows, senses, strict=True):
        if len(genes) == 1 and term.casefold() in terms:
            decided[genes[0], terms[term.casefold()]] = decision
        else:
            unknown.append(f"{written} {term}")
    if unknown and not decided:
        problem = f"none of its genes and terms is known ({examples(unknown)})"
        raise InputError(path, problem, "Copy the gene and term columns of go_suggestions.tsv")
    if unknown:
        logging.warning("%s: unknown gene or term in %s", path, examples(unknown))
    counts.keep("decisions", len(decided))
    counts.drop("decisions", len(unknown), "its gene or its term is unknown")
    counts.drop("decisions", len(rows) - len(unknown) - len(decided), "replaced by a later row")
    cells = [dict(zip(DECISIONS.names, (*pair, it), strict=True)) for pair, it in decided.items()]
    return pa.Table.from_pylist(cells, DECISIONS)
