"""The compound experiment's results, arranged for the page and its plots."""

from dataclasses import dataclass
from pathlib import Path

from medsift.report.rows import Row, Rows, read_tsv

UNSEEN = {"neither": "Neither", "first": "First noun", "second": "Second noun", "both": "Both"}


@dataclass(frozen=True)
class CompoundResults:
    metrics: Rows  # Measured on the labelled set.
    published: Rows
    mined: Rows  # Measured on the corpus.
    claims: Rows
    is_model_labelled: bool

    @classmethod
    def read(cls, metrics: Path, claims: Path) -> "CompoundResults":
        rows = read_tsv(metrics)
        bundled = rows.where(data="model-labelled")
        return cls(
            metrics=bundled or rows.where(data="study"),
            published=rows.where(data="paper"),
            mined=rows.where(data="corpus"),
            claims=read_tsv(claims),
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
