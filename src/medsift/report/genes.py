"""The gene experiment's results, arranged for the page and its plots."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import get_args

from medsift.genes.settings import Model, Protocol
from medsift.report.rows import Row, Rows, query, read_tsv

_CURVES = """
    SELECT model, min_docs, protocol, test, scope, class,
        list(recall ORDER BY recall) AS recall, list(precision ORDER BY recall) AS precision
    FROM read_parquet($path) GROUP BY ALL
"""


@dataclass(frozen=True)
class GeneResults:
    metrics: Rows
    curves: Rows
    claims: Rows
    terms: dict[str, str]  # The ontology's current id for each class.

    @classmethod
    def read(cls, metrics: Path, curves: Path, claims: Path, classes: Path) -> "GeneResults":
        named = query("FROM read_parquet($path)", classes)
        terms = {row["label"]: row["term"] for row in named}
        return cls(read_tsv(metrics), query(_CURVES, curves), read_tsv(claims), terms)

    @cached_property
    def mean_aps(self) -> Rows:
        """The headline figure of each model, `min_docs` and protocol."""
        rows = self.metrics.where(test=1, scope="mean", metric="ap")
        models, protocols = get_args(Model), get_args(Protocol)

        def order(row: Row) -> tuple[int, ...]:
            return protocols.index(row["protocol"]), models.index(row["model"]), row["min_docs"]

        return Rows(sorted(rows, key=order))

    @property
    def protocols(self) -> list[str]:
        """Those under which something was scored. The first is the one shown in detail."""
        return self.mean_aps.distinct("protocol")

    @cached_property
    def runs(self) -> Rows:
        return self.mean_aps.where(protocol=self.protocols[0]) if self.protocols else Rows()

    @property
    def main_runs(self) -> Rows:
        """Each model once, at its highest `min_docs`."""
        return Rows(runs[-1] for runs in self.runs.grouped("model").values())

    def rival(self, protocol: str) -> Row | None:
        """The strongest of the paper's models."""
        runs = self.mean_aps.where(protocol=protocol)
        return Rows(run for run in runs if run["model"] != "best").highest()

    @cached_property
    def classes(self) -> Rows:
        """A row per class, whose `note` says why it was not scored, if it was not."""
        rows = self.metrics.where(scope="class", metric="positives")
        return Rows(row | {"name": row["name"] or row["label"]} for row in rows)

    @property
    def scored(self) -> Rows:
        return self.classes.where(note=None)

    def figure(
        self, run: Row, metric: str, test: int = 1, scope: str = "mean", label: str | None = None
    ) -> Row | None:
        return self.metrics.one(**_keys(run), metric=metric, test=test, scope=scope, label=label)

    def curve(self, run: Row, test: int, scope: str, label: str = "") -> Row | None:
        return self.curves.one(**_keys(run), test=test, scope=scope, label=label)


def _keys(run: Row) -> Row:
    return {name: run[name] for name in ("model", "min_docs", "protocol")}
