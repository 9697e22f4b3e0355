"""What `best` knows of a list of compounds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from medsift.compounds.labelled import Texts
from medsift.compounds.mapping import NounMapper
from medsift.compounds.nouns import NounVectors, NounViews
from medsift.compounds.pretrained import PretrainedEncoder
from medsift.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Features:
    nouns: NounVectors  # A row per distinct noun.
    pairs: Ints  # Per compound: the rows of its modifier and its head.
    encoded: Floats | None = None  # Per compound: a pretrained encoder's vector for each noun.

    def __len__(self) -> int:
        return len(self.pairs)

    def take(self, rows: Ints) -> "Features":
        used, pairs = np.unique(self.pairs[rows], return_inverse=True)
        encoded = None if self.encoded is None else self.encoded[rows]
        return Features(self.nouns.take(used), pairs, encoded)


def describer(mapper: NounMapper, encoder: str | None, workers: int) -> Callable[[Texts], Features]:
    """A function from rows of two normalised nouns to their features. It learns nothing."""
    pretrained = PretrainedEncoder(encoder, workers) if encoder else None
    views = NounViews(mapper)

    def describe(nouns: Texts) -> Features:
        distinct, pairs = np.unique(nouns, return_inverse=True)
        return Features(views(list(distinct)), pairs, pretrained(nouns) if pretrained else None)

    return describe
