"""A labelled set of compounds, and the paper's ways to split it."""

import csv
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, among
from medsift.core.bundled import DATA

Texts = NDArray[np.object_]

BUNDLED_SET = DATA / "compounds.tsv"
CURVE_SHARES = (0.1, 0.25, 0.5)  # Of the training rows. The whole of them ends the curve.


class Example(NamedTuple):
    modifier: str
    head: str
    relations: list[str]  # Empty where the row has not been labelled.
    part: str = ""  # train, validation or test, if the set gives a split.


@dataclass(frozen=True)
class Labelled:
    """A row per distinct compound, in an order that does not depend on the file's."""

    written: Texts  # Modifier and head as the file has them.
    nouns: Texts  # The same, normalised.
    relations: Texts  # The distinct relations: the columns of `targets`.
    targets: Bools
    labels: Texts  # All of a row's relations, joined by "|".
    parts: Texts


def bundled_examples(*samples: str) -> list[Example]:
    """The bundled compounds of these samples, or of all."""
    rows = csv.DictReader(BUNDLED_SET.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return [
        Example(row["modifier"], row["head"], row["relation"].split("|"))
        for row in rows
        if not samples or row["sample"] in samples
    ]


def collect(examples: Sequence[Example], normalise: Callable[[str], str], tally: Tally) -> Labelled:
    """Merge a compound's repeats, which would otherwise be both trained and tested on.

    A split that the file gives is kept as it is: only exact repeats within one part merge.
    Relations that differ only in case are one, under their commonest spelling.
    """
    counts = Counter(name for example in examples for name in example.relations)
    spelling = {name.casefold(): name for name in sorted(counts, key=lambda n: (counts[n], n))}
    known = sorted(spelling)
    groups: defaultdict[tuple[str, ...], list[Example]] = defaultdict(list)
    for example in examples:
        if example.relations:
            nouns = (normalise(example.modifier), normalise(example.head))
            groups[*nouns, example.part, *(example[:2] if example.part else ())].append(example)
    with_relation = sum(map(len, groups.values()))
    tally.keep("labelled compounds", len(groups))
    tally.drop("labelled compounds", with_relation - len(groups), "merged with a repeat")
    tally.drop("labelled compounds", len(examples) - with_relation, "no relation")

    keys = sorted(groups)
    found = [{name.casefold() for row in groups[key] for name in row.relations} for key in keys]
    targets = np.array([[name in names for name in known] for names in found])
    relations = np.array([spelling[name] for name in known], object)
    return Labelled(
        written=np.array([min(groups[key])[:2] for key in keys], object),
        nouns=np.array([key[:2] for key in keys], object),
        relations=relations,
        targets=targets,
        labels=np.array(["|".join(relations[row]) for row in targets], object),
        parts=np.array([key[2] for key in keys], object),
    )


class Split(NamedTuple):
    name: str
    seed: int
    train: Ints
    test: Ints


def make_splits(labelled: Labelled, seeds: int) -> Iterator[Split]:
    """The file's own split, or else 50-50 and 5-95 within each relation."""
    for seed in range(seeds):
        if labelled.parts[0]:
            train, test = (np.flatnonzero(labelled.parts == part) for part in ("train", "test"))
            yield Split("given", seed, train, test)
            continue
        for name, share in (("50-50", 0.5), ("5-95", 0.05)):
            chosen = sample(labelled.labels, share, seed)
            yield Split(name, seed, np.flatnonzero(chosen), np.flatnonzero(~chosen))


def shrink(split: Split, labelled: Labelled) -> Iterator[Split]:
    """The same test rows with ever more of the training rows, for a learning curve."""
    for share in CURVE_SHARES:
        chosen = sample(labelled.labels[split.train], share, split.seed)
        yield split._replace(train=split.train[chosen])


def sample(labels: Texts, share: float, seed: int) -> Bools:
    """This share of each label's rows, and at least one. Larger shares contain smaller ones."""
    random = np.random.default_rng(seed)
    chosen = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        rows = random.permutation(np.flatnonzero(labels == label))
        chosen[rows[: max(1, math.floor(share * len(rows) + 0.5))]] = True
    return chosen


def unseen_cases(nouns: Texts, split: Split) -> Texts:
    """Which of each test row's nouns occur nowhere in training, in either place."""
    seen = set(nouns[split.train].ravel())
    first, second = (~among(pa.array(side, pa.string()), seen) for side in nouns[split.test].T)
    cases: Texts = np.array(["neither", "first", "second", "both"], object)[first + 2 * second]
    return cases
