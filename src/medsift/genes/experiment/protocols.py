"""Which genes train and test, which abstracts each side may read, and a model's run through it."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Bools, Floats, Ints, find, owners
from medsift.core.progress import progress
from medsift.genes.classes import GeneClass, Task
from medsift.genes.counts import Counts

# Per protocol, the part of the corpus that its training genes read, then its test genes.
SIDES = {
    "paper": ("all", "all"),
    "disjoint": ("first half", "second half"),
    "halved": ("first half", "first half"),
    "uncited": ("uncited", "uncited"),
}


@dataclass(frozen=True)
class Split:
    """One class under one seed. Genes are rows of the gene matrices."""

    gene_class: GeneClass
    seed: int
    train: Ints
    test: Ints  # In random order.

    @property
    def train_labels(self) -> Bools:
        return self.gene_class.member[self.train]

    @property
    def test_labels(self) -> Bools:
        return self.gene_class.member[self.test]

    @property
    def balanced(self) -> Bools:
        """Which test genes form test 2: all of the rarer label, and as many of the other."""
        labels = self.test_labels
        nth_of_its_label = np.where(labels, np.cumsum(labels), np.cumsum(~labels))
        rarer = min(np.count_nonzero(labels), np.count_nonzero(~labels))
        return np.asarray(nth_of_its_label <= rarer)


@dataclass(frozen=True)
class Round:
    """The protocols whose training genes read the same abstracts, and so share their models."""

    part: str
    splits: list[Split]
    tests: dict[str, str]  # Per protocol, the part that its test genes read.


def split_genes(gene_class: GeneClass, seed: int) -> Split:
    """Half the positives train, with as many negatives, or half of them where they are fewer."""
    random = np.random.default_rng([seed, zlib.crc32(gene_class.term.encode())])
    positives = random.permutation(np.flatnonzero(gene_class.member))
    negatives = random.permutation(np.flatnonzero(gene_class.known & ~gene_class.member))
    inside, outside = len(positives) // 2, min(len(positives), len(negatives)) // 2
    train = np.sort(np.concatenate([positives[:inside], negatives[:outside]]))
    test = random.permutation(np.concatenate([positives[inside:], negatives[outside:]]))
    return Split(gene_class, seed, train, test)


def corpus_parts(documents: pa.Array, cited: pa.Array) -> dict[str, Bools]:
    """Which of the sorted documents lie in each part. The halves are the same for every seed."""
    first = np.random.default_rng(0).permutation(len(documents)) % 2 == 0
    return {
        "all": np.ones(len(documents), bool),
        "first half": first,
        "second half": ~first,
        "uncited": find(documents, cited) < 0,
    }


def has_text(links: Counts, visible: Bools) -> Bools:
    return links.matrix @ visible > 0


def plan_rounds(
    classes: list[GeneClass], seeds: int, protocols: list[str], readable: dict[str, Bools]
) -> list[Round]:
    """`readable` marks the genes with text in each part. Only they train on it."""
    usable = [gene_class for gene_class in classes if not gene_class.problem]
    splits = [split_genes(gene_class, seed) for gene_class in usable for seed in range(seeds)]
    tests: dict[str, dict[str, str]] = {}
    for protocol, (training_part, test_part) in SIDES.items():
        if protocol in protocols:
            tests.setdefault(training_part, {})[protocol] = test_part
    rounds = []
    for part in tests:
        kept = [replace(split, train=split.train[readable[part][split.train]]) for split in splits]
        rounds.append(Round(part, [s for s in kept if has_both(s.train_labels)], tests[part]))
    return [planned for planned in rounds if planned.splits]


def has_both(labels: Bools) -> bool:
    return bool(labels.any() and not labels.all())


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
NAME_COLUMNS = [field.name for field in SCHEMA if field.type == _NAME]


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

    @cached_property
    def untested(self) -> dict[str, str]:
        """Why a control would show nothing, by its protocol."""
        if "uncited" not in self.protocols:
            return {}
        if not len(self.cited):
            return {"uncited": "the labels cite no PMID, so there is no abstract to hide"}
        if not has_text(self.links, find(self.links.columns, self.cited) >= 0).any():
            return {"uncited": "the labels cite none of the abstracts that mention a gene"}
        return {}

    @property
    def testable(self) -> list[str]:
        return [protocol for protocol in self.protocols if protocol not in self.untested]

    def run(self, name: str, model: Model) -> Iterator[pa.Table]:
        """A table of scores for each `min_docs` and protocol."""
        parts = corpus_parts(self.links.columns, self.cited)
        readable = {part: has_text(self.links, visible) for part, visible in parts.items()}
        rounds = plan_rounds(self.classes, self.seeds, self.testable, readable)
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


def _tested(splits: list[Split], readable: Bools) -> dict[int, Split]:
    """By task number, the splits that still test both labels on the genes with text."""
    kept = (replace(split, test=split.test[readable[split.test]]) for split in splits)
    return {task: split for task, split in enumerate(kept) if has_both(split.test_labels)}
