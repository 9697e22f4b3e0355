"""Scores the candidates with a small neural network, and pools them over each gene's abstracts.

The network sees only the kinds of evidence in `candidates`, never a word, gene or term, so one set
of weights serves every organism. tools/train_curation.py fits it.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.special import expit

from medsift.core.arrays import Floats
from medsift.core.progress import progress
from medsift.core.saving import load_model, save_model
from medsift.genes.abstracts import Abstracts
from medsift.genes.curation.candidates import Candidates, Proposer
from medsift.genes.curation.statements import rate_statements
from medsift.genes.sparse import place_in_group

KIND, FORMAT = "curation network", 1
PER_ABSTRACT, PER_GENE = 12, 30  # How many terms of each aspect stay in the running.
WORTH_READING = 0.04
# The highest probability of a term that its sentence does not state. Without citations the network
# has less to go on, and its probabilities are lower throughout.
UNSTATED, UNSTATED_WITHOUT_CITATIONS = 0.24, 0.1
SUPPORTED = 0.1  # From this chance of yielding the term, an abstract is counted as support.
_RATED = pa.schema(
    {"gene": pa.int32(), "term": pa.int32(), "rate": pa.float64(), "best": pa.float32()}
    | {"abstracts": pa.int64(), "mention": pa.int32(), "ceiling": pa.float32()}
)


@dataclass(frozen=True)
class Network:
    features: list[str]
    layers: list[Floats]  # Inputs by outputs, with the biases in a last row.

    def predict(self, features: dict[str, Floats]) -> tuple[Floats, Floats]:
        """The chance that a curator who read the abstract would add the term, and that chance
        times how likely the abstract is to be read."""
        values: Floats = np.array([features[name] for name in self.features], np.float32).T
        for layer in self.layers[:-1]:
            values = values @ layer[:-1]
            values += layer[-1]
            np.maximum(values, 0, out=values)
        support, attention = (values @ self.layers[-1][:-1] + self.layers[-1][-1]).T
        return expit(support), expit(support) * np.exp(attention)

    def save(self, path: str | Path) -> None:
        layers = {f"layer{number}": layer for number, layer in enumerate(self.layers)}
        save_model(path, KIND, FORMAT, {"features": self.features} | layers)

    @classmethod
    def load(cls, path: str | Path) -> "Network":
        parts = load_model(path, KIND, FORMAT)
        return cls(parts.pop("features"), [parts[name] for name in sorted(parts)])


def score_terms(proposer: Proposer, network: Network) -> pa.Table:
    """A row per gene and term, with its summed `rate` and the evidence of its best abstract."""
    pooled: list[pa.Table] = []
    parts, genes = proposer.index.parts, np.ones(len(proposer.index.ids), bool)
    for abstracts in progress(parts, "Suggesting", total=parts.count, unit="part"):
        batches = proposer.propose(abstracts, genes)
        rows = [rated(proposer, it, *network.predict(it.features)) for it in batches]
        table = pool(proposer, [with_statements(proposer, abstracts, rows)])
        mention = table["mention"].to_numpy()
        sentence = abstracts.mentions.indices[mention]
        evidence = {
            "pmid": abstracts.ids.take(abstracts.document[sentence]),
            "sentence": abstracts.text.take(sentence),
            "alias": abstracts.alias.take(mention),
        }
        for name, column in evidence.items():
            table = table.append_column(name, column)
        pooled = [pool(proposer, [*pooled, table]) if pooled else table]
    return pooled[0]


def with_statements(proposer: Proposer, abstracts: Abstracts, tables: list[pa.Table]) -> pa.Table:
    """Read the likely rows' sentences. One that states its term becomes the one to show."""
    table = pa.concat_tables(tables or [_RATED.empty_table()])
    rate, stated = table["rate"].to_numpy(), np.zeros(len(table), np.float32)
    likely = rate >= WORTH_READING
    mention, term = (table[name].to_numpy()[likely] for name in ("mention", "term"))
    stated[likely] = rate_statements(proposer.index, abstracts, mention, term)
    lowest = UNSTATED_WITHOUT_CITATIONS if np.isnan(proposer.precedents.horizon) else UNSTATED
    columns = {name: table[name] for name in _RATED.names}
    columns |= {"ceiling": lowest + (1 - lowest) * stated**4, "best": rate * (0.05 + stated**2)}
    return pa.table(columns).cast(_RATED)


def probabilities(scored: pa.Table) -> Floats:
    """The network's probability, held under a ceiling that rises with the sentence's plainness."""
    ceiling = scored["ceiling"].to_numpy()
    return np.asarray(ceiling * -np.expm1(-scored["rate"].to_numpy() / ceiling))


def rated(proposer: Proposer, found: Candidates, support: Floats, rate: Floats) -> pa.Table:
    """The best candidates of each gene, abstract and aspect."""
    pair = np.cumsum(
        (np.diff(found.gene, prepend=-1) != 0) | (np.diff(found.document, prepend=-1) != 0)
    )
    kept = place_in_group(3 * pair + proposer.precedents.aspect[found.term], -rate) < PER_ABSTRACT
    columns = [
        found.gene,
        found.term,
        rate,
        rate,
        support >= SUPPORTED,
        found.mention,
        np.ones_like(rate),
    ]
    return pa.table([column[kept] for column in columns], _RATED.names).cast(_RATED)


def pool(proposer: Proposer, tables: list[pa.Table]) -> pa.Table:
    """Add up the rates of each gene and term, and keep each gene's best terms."""
    table = pa.concat_tables(tables or [_RATED.empty_table()])
    gene, term = table["gene"].to_numpy().astype(np.int64), table["term"].to_numpy()
    keys = gene * len(proposer.precedents.aspect) + term
    order = np.lexsort((-table["best"].to_numpy(), keys))
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sums = {
        name: np.add.reduceat(table[name].to_numpy()[order], starts)
        for name in ("rate", "abstracts")
    }
    best = order[starts]
    kept = (
        place_in_group(3 * gene[best] + proposer.precedents.aspect[term[best]], -sums["rate"])
        < PER_GENE
    )
    table = table.take(best[kept])
    for name, values in sums.items():
        table = table.set_column(table.column_names.index(name), name, [values[kept]])
    return table
