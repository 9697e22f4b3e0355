"""Runs a model through the protocols, and stores the scores of the test genes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.arrays import Bools, Floats, Ints, owners
from medsift.core.progress import progress
from medsift.genes.experiment.membership import GeneClass, read_classes
from medsift.genes.experiment.protocols import (
    Split,
    corpus_parts,
    has_both,
    has_text,
    plan_rounds,
)
from medsift.genes.features.counts import Counts

_NAME = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema(
    {
        "model": _NAME,
        "min_docs": pa.int8(),
        "protocol": _NAME,
        "class": _NAME,
        "seed": pa.int32(),
        "gene": _NAME,
        "label": pa.bool_(),
        "score": pa.float32(),
        "balanced": pa.bool_(),
    }
)
_NAMES = [field.name for field in SCHEMA if field.type == _NAME]


@dataclass(frozen=True)
class Task:
    """All that a model is told of the labels."""

    term: str
    genes: Ints
    labels: Bools


# Given the tasks, the documents to learn from and several sets of documents to test on, a model
# yields its `min_docs` and, for each of those sets, a genes-by-tasks matrix of scores.
Model = Callable[[list[Task], Bools, list[Bools]], Iterable[tuple[int, list[Floats]]]]


@dataclass(frozen=True)
class Experiment:
    links: Counts
    classes: list[GeneClass]
    cited: pa.Array
    seeds: int
    protocols: list[str]

    @classmethod
    def read(
        cls, links: Counts, members: Path, cited: Path, seeds: int, protocols: list[str]
    ) -> "Experiment":
        sources = pq.read_table(cited)["document"].combine_chunks()
        return cls(links, read_classes(members), sources, seeds, protocols)

    def run(self, name: str, model: Model) -> Iterator[pa.Table]:
        """A table of scores for each `min_docs` and protocol."""
        parts = corpus_parts(self.links.columns, self.cited)
        readable = {part: has_text(self.links, visible) for part, visible in parts.items()}
        rounds = plan_rounds(self.classes, self.seeds, self.protocols, readable)
        for planned in progress(rounds, f"Scoring {name}", unit="round"):
            tasks = [Task(s.gene_class.term, s.train, s.train_labels) for s in planned.splits]
            tests = [parts[part] for part in planned.tests.values()]
            for min_docs, all_scores in model(tasks, parts[planned.part], tests):
                for (protocol, part), scores in zip(planned.tests.items(), all_scores, strict=True):
                    if tested := _tested(planned.splits, readable[part]):
                        yield self._table(name, min_docs, protocol, tested, scores)

    def _table(
        self, model: str, min_docs: int, protocol: str, tested: dict[int, Split], scores: Floats
    ) -> pa.Table:
        splits = list(tested.values())
        split = owners(np.array([len(s.test) for s in splits]))
        gene = np.concatenate([s.test for s in splits]).astype(np.int32)
        same = np.zeros_like(split)
        columns = [
            pa.DictionaryArray.from_arrays(same, [model]),
            np.full(len(gene), min_docs, np.int8),
            pa.DictionaryArray.from_arrays(same, [protocol]),
            pa.array([s.gene_class.label for s in splits]).dictionary_encode().take(split),
            np.array([s.seed for s in splits], np.int32)[split],
            pa.DictionaryArray.from_arrays(gene, self.links.rows),
            np.concatenate([s.test_labels for s in splits]),
            scores[gene, np.array(list(tested))[split]].astype(np.float32),
            np.concatenate([s.balanced for s in splits]),
        ]
        return pa.table(columns, schema=SCHEMA)


def write_scores(tables: Iterable[pa.Table], path: Path) -> None:
    """A row group per table. Names read back as plain strings."""
    with pq.ParquetWriter(
        path, SCHEMA, use_dictionary=[*_NAMES, "min_docs", "seed"], store_schema=False
    ) as writer:
        for table in tables:
            writer.write_table(table, row_group_size=len(table))


def read_scores(path: Path) -> Iterator[pa.Table]:
    """The tables that `write_scores` was given."""
    file = pq.ParquetFile(path, read_dictionary=_NAMES)
    return map(file.read_row_group, range(file.num_row_groups))


def _tested(splits: list[Split], readable: Bools) -> dict[int, Split]:
    """By task number, the splits that still test both labels on the genes with text."""
    kept = (replace(split, test=split.test[readable[split.test]]) for split in splits)
    return {task: split for task, split in enumerate(kept) if has_both(split.test_labels)}
