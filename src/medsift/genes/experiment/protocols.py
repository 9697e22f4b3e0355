"""Which genes train and test, and which abstracts each side may read."""

import zlib
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Bools, Ints, find
from medsift.genes.experiment.membership import GeneClass
from medsift.genes.features.counts import Counts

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
