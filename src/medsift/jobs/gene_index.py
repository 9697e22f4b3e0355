"""The job that builds the gene index, and those that rank genes with it."""

import logging
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.accounting import Tally
from medsift.genes.abstracts import Mentions
from medsift.genes.counts import MAX_GENES
from medsift.genes.index import Index
from medsift.genes.ranker import BestModel
from medsift.genes.search import SCHEMA, GeneSpace, Search
from medsift.genes.suggestions import suggest
from medsift.io.readers.gene_lists import read_gene_list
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
    space: Path,
    tally: Path,
) -> None:
    found = read_mentions(mentions)
    catalogue = pq.read_table(names), pq.read_table(ontology), pq.read_table(classes)
    index = Index.build(read_tokens(tokens, survivors), found, *catalogue, space.parent)
    index.save(index_file)
    index, mentioning = Index.load(index_file), len(found.documents)
    del found
    GeneSpace.fit(index).save(space)
    counts, item = Tally("gene index"), "abstracts with a gene"
    counts.keep(item, len(index.documents))
    counts.drop(item, mentioning - len(index.documents), f"a list of over {MAX_GENES} genes")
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


def write_rankings(
    index_file: Path,
    space: Path,
    lists: list[Path],
    annotations: Path,
    classes: Path,
    rankings: list[Path],
    left_out: Path,
    tally: Path,
    phrases: list[str],
) -> None:
    search, counts = Search(Index.load(index_file), GeneSpace.load(space)), Tally("rankings")
    tables, unused = [SCHEMA.empty_table()], []
    for phrase in dict.fromkeys(phrases):
        table, problem = search.rank_phrase(phrase)
        tables.append(table)
        if problem:
            logging.warning(problem)
    taken = Counter([*phrases, *(_stem(path) for path in dict.fromkeys(lists))])
    for path in dict.fromkeys(lists):
        names = read_gene_list(path, lambda it: sum(map(bool, search.index.genes_named(it))))
        query = _stem(path) if taken[_stem(path)] == 1 else str(path)
        table, problem = search.rank_list(query, names)
        tables.append(table)
        if problem:
            logging.warning("%s: %s. All are listed in %s", path, problem, left_out)
        problems = search.resolve(names)[1]
        unused += [(query, name, why) for why, some in problems.items() for name in some]
        counts.keep("listed genes", len(names) - sum(map(len, problems.values())))
        for why, some in problems.items():
            counts.drop("listed genes", len(some), why)
    tables += search.rank_labels(pq.read_table(classes), pq.read_table(annotations))
    write_copies(pa.concat_tables(tables), rankings)
    columns = [pa.array([row[at] for row in unused], pa.string()) for at in range(3)]
    write_tsv(pa.table(columns, ["query", "name", "reason"]), left_out)
    counts.write(tally)


def write_copies(table: pa.Table, paths: list[Path]) -> None:
    """The same table in the format of each path."""
    writers = {".tsv": write_tsv, ".parquet": pq.write_table, ".xlsx": write_workbook}
    for path in paths:
        writers[path.suffix](table, path)


def read_mentions(path: Path) -> Mentions:
    return Mentions.of(
        pq.read_table(path, columns=["gene", "document", "sentence", "text", "probability"])
    )


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
