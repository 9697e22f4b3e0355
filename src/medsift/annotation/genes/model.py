"""The learned parts of the gene tagger. `tools/train_gene_tagger.py` fits them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.context import NEIGHBOURS
from medsift.annotation.genes.evidence import Evidence
from medsift.annotation.genes.names import GeneNames
from medsift.core.arrays import Floats, find
from medsift.core.bundled import DATA
from medsift.core.saving import load_model, save_model

BUNDLED = DATA / "gene_tagger.zip"
KIND, VERSION = "gene tagger", 1
DIGITS = 3  # Scores are rounded, so that the size of a shard cannot change a decision.


class Network(NamedTuple):
    """One hidden layer of rectified units. It gives log odds."""

    inputs: list[str]
    hidden: Floats  # A row per input, then a row of biases.
    output: Floats  # A weight per unit, then the bias.

    def score(self, features: pd.DataFrame) -> Floats:
        units = features[self.inputs].to_numpy(np.float64) @ self.hidden[:-1] + self.hidden[-1]
        score: Floats = np.round(units.clip(0) @ self.output[:-1] + self.output[-1], DIGITS)
        return score


class Memory(NamedTuple):
    """What the training abstracts say about particular words and names."""

    neighbours: pa.Table  # word, and the log odds that it adds as each of a name's neighbours.
    names: pa.Table  # key, and the abstracts where it is a `gene`, a `family` or `neither`.
    senses: pa.Table  # "key symbol", and the abstracts where that is `right` and `wrong`.

    def features(self, evidence: Evidence, names: GeneNames) -> pd.DataFrame:
        """The evidence's options, with these features added."""
        options, use = evidence.options, evidence.options["use"].to_numpy()
        row = find(evidence.words, self.neighbours["word"])[evidence.neighbours]
        weights = (np.append(self.neighbours[name], 0) for name in NEIGHBOURS)
        scores = pd.Series(sum(weight[row[:, at]] for at, weight in enumerate(weights)))
        by_use = scores.groupby(evidence.places["use"].to_numpy()[: len(scores)])
        keys, senses = sense_keys(evidence, names)
        return options.assign(
            context_mean=by_use.mean().to_numpy()[use],
            context_best=by_use.max().to_numpy()[use],
            **_counts(keys, self.names),
            **_counts(senses, self.senses),
        )


def sense_keys(evidence: Evidence, names: GeneNames) -> tuple[pa.StringArray, pa.StringArray]:
    """Per option: its name's key, and that with its gene's symbol. Both suit any list of genes."""
    uses = evidence.uses.iloc[evidence.options["use"]]
    case = pc.if_else(uses["lower"].to_numpy(), "_", "")
    keys = pc.binary_join_element_wise(names.keys.take(uses["name"].to_numpy()), case, "")
    symbols = pa.array(names.genes["symbol"].iloc[evidence.options["gene"]].tolist(), pa.string())
    return keys, pc.binary_join_element_wise(keys, pc.ascii_upper(symbols), " ")


def _counts(keys: pa.StringArray, table: pa.Table) -> dict[str, Floats]:
    row = find(keys, table["key"])
    return {
        f"seen_{name}": np.log1p(np.append(table[name], 0).clip(0, 6))[row]
        for name in table.column_names[1:]
    }


@dataclass(frozen=True)
class GeneModel:
    memory: Memory
    abstract: Network  # Is this use of a name this gene, by its own abstract?
    corpus: Network  # The same, given those scores for the whole corpus.
    species: Network  # Is the gene at this place the study's species'?

    def save(self, path: str | Path) -> None:
        parts: dict[str, Any] = self.memory._asdict()
        for name in _NETWORKS:
            parts |= {f"{name}_{part}": it for part, it in getattr(self, name)._asdict().items()}
        save_model(path, KIND, VERSION, parts)

    @classmethod
    def load(cls, path: str | Path) -> "GeneModel":
        parts = load_model(path, KIND, VERSION)
        networks = (
            Network(*(parts[f"{name}_{it}"] for it in Network._fields)) for name in _NETWORKS
        )
        return cls(Memory(*(parts[name] for name in Memory._fields)), *networks)


_NETWORKS = ("abstract", "corpus", "species")


@cache
def bundled_model() -> GeneModel:
    return GeneModel.load(BUNDLED)


def probability(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return chance
