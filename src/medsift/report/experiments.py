"""The two papers' experiments, arranged for the report and its plots."""

from dataclasses import dataclass
from functools import cached_property

from medsift.report.tables import Results, Row, Rows

# In the order shown.
MODELS = ("words", "lemmas", "stems", "terms", "words+terms", "pmids", "best")
PROTOCOLS = ("paper", "disjoint", "halved", "uncited")
UNSEEN = {"neither": "Neither", "first": "First noun", "second": "Second noun", "both": "Both"}
CLASSES_DRAWN = 12
RELATIONS_DRAWN = 40

BETTER = "better than claimed"  # How the note on such a comparison starts.
_SIDES = ("positives", "negatives")
_CURVES = """
    SELECT model, min_docs, protocol, test, scope, class,
        list(recall ORDER BY recall) AS recall, list(precision ORDER BY recall) AS precision
    FROM gene_curves GROUP BY ALL
"""


@dataclass(frozen=True)
class GeneResults:
    metrics: Rows
    curves: Rows
    claims: Rows
    terms: dict[str, str]  # The ontology's current id for each class.

    @classmethod
    def of(cls, results: Results) -> "GeneResults":
        terms = {row["label"]: row["term"] for row in results.all("classes")}
        metrics, claims = results.all("gene_metrics"), _reworded(results.all("gene_claims"))
        return cls(metrics, results.rows(_CURVES), claims, terms)

    @cached_property
    def mean_aps(self) -> Rows:
        """The headline figure of each model, `min_docs` and protocol."""
        rows = self.metrics.where(test=1, scope="mean", metric="ap")

        def order(row: Row) -> tuple[int, ...]:
            return PROTOCOLS.index(row["protocol"]), MODELS.index(row["model"]), row["min_docs"]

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

    @property
    def chance(self) -> float:
        """The mean share of a class's test genes that belong to it."""
        shares = []
        for row in self.scored:
            counts = self.metrics.where(label=row["label"], model=None)
            inside, outside = (counts.where(metric=f"test_{side}")[0]["value"] for side in _SIDES)
            shares.append(inside / (inside + outside))
        return float(sum(shares) / len(shares))

    def figure(
        self, run: Row, metric: str, test: int = 1, scope: str = "mean", label: str | None = None
    ) -> Row | None:
        return self.metrics.one(**_keys(run), metric=metric, test=test, scope=scope, label=label)

    def curve(self, run: Row, test: int, scope: str, label: str = "") -> Row | None:
        return self.curves.one(**_keys(run), test=test, scope=scope, label=label)


def _keys(run: Row) -> Row:
    return {name: run[name] for name in ("model", "min_docs", "protocol")}


@dataclass(frozen=True)
class CompoundResults:
    metrics: Rows  # Measured on the labelled set.
    published: Rows
    mined: Rows  # Measured on the corpus.
    claims: Rows
    is_model_labelled: bool

    @classmethod
    def of(cls, results: Results) -> "CompoundResults":
        rows = results.all("compound_metrics")
        bundled = rows.where(data="model-labelled")
        return cls(
            metrics=bundled or rows.where(data="study"),
            published=rows.where(data="paper"),
            mined=rows.where(data="corpus"),
            claims=_reworded(results.all("compound_claims")),
            is_model_labelled=bool(bundled),
        )

    @property
    def data_name(self) -> str:
        return "the model-labelled set" if self.is_model_labelled else "the study’s labelled set"

    @property
    def models(self) -> list[str]:
        return self.metrics.where(metric="acc1").distinct("model")

    @property
    def splits(self) -> list[str]:
        """The first is the one shown in detail."""
        splits = self.metrics.where(metric="acc1").distinct("split")
        return sorted(splits, key=lambda split: split == "5-95")

    def leader(self, split: str) -> Row | None:
        return self.metrics.where(metric="acc1", split=split).highest()

    def rival(self, split: str) -> Row | None:
        """The strongest of the paper's models."""
        rows = self.metrics.where(metric="acc1", split=split)
        return Rows(row for row in rows if row["model"] != "best").highest()

    def in_paper(self, split: str) -> Rows:
        """A split that a file gives is set beside the paper's main one."""
        return self.published.where(split="50-50" if split == "given" else split)


def _reworded(claims: Rows) -> Rows:
    """A claim that falls only because a model did better than the paper said is no failure."""
    reworded = Rows()
    for rows in claims.grouped("claim").values():
        for row in rows:
            if (row["note"] or "").startswith(BETTER):
                row.update(verdict=BETTER, note=row["note"].removeprefix(BETTER).lstrip(":,; "))
        verdicts = rows.column("verdict")
        is_better = BETTER in verdicts and "contradicted" not in verdicts
        reworded += [row | {"claim_verdict": BETTER} if is_better else row for row in rows]
    return reworded
