"""The job that builds the gene index, and those that rank genes with it."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.genes.counts import MAX_GENES
from medsift.genes.index import Index, Mentions
from medsift.genes.ranker import BestModel
from medsift.genes.suggestions import suggest
from medsift.io.tsv import write_tsv
from medsift.io.workbook import write_workbook
from medsift.jobs.gene_experiment import read_experiment, write_scores
from medsift.jobs.token_store import read_tokens


def write_index(
    tokens: list[Path],
    survivors: Path,
    mentions: Path,
    names: Path,
    ontology: Path,
    classes: Path,
    index_file: Path,
    tally: Path,
) -> None:
    found = read_mentions(mentions)
    catalogue = map(pq.read_table, (names, ontology, classes))
    Index.build(read_tokens(tokens, survivors), found, *catalogue).save(index_file)
    indexed, rest = (int(part.sum()) for part in found.parts())
    counts, item = Tally("gene index"), "abstracts with a gene"
    counts.keep(item, indexed)
    counts.drop(item, rest, "past the size of the index: read for curation only")
    counts.drop(item, len(found.documents) - indexed - rest, f"a list of over {MAX_GENES} genes")
    counts.write(tally)


def run_best(
    index_file: Path,
    scores: Path,
    suggestions: list[Path],
    telling_terms: list[Path],
    min_probability: float,
    **design: Any,
) -> None:
    """`design` is what `read_experiment` takes."""
    experiment, index = read_experiment(**design), Index.load(index_file)
    write_scores(experiment.run("best", BestModel(index, experiment.links.columns)), scores)
    usable = [gene_class for gene_class in experiment.classes if not gene_class.problem]
    pairs, terms = suggest(index, usable, min_probability)
    write_copies(pairs, suggestions)
    write_copies(terms, telling_terms)


def write_copies(table: pa.Table, paths: list[Path]) -> None:
    """The same table in the format of each path."""
    writers = {".tsv": write_tsv, ".parquet": pq.write_table, ".xlsx": write_workbook}
    for path in paths:
        writers[path.suffix](table, path)


def read_mentions(path: Path) -> Mentions:
    return Mentions.of(pq.read_table(path, columns=["gene", "document", "sentence", "text"]))
