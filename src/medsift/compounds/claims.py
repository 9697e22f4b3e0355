"""The four claims of Rosario and Hearst (2001), tested on the predictions."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from medsift.compounds.experiment import deepest_mesh
from medsift.compounds.metrics import Bootstrap
from medsift.core.arrays import Floats
from medsift.core.claims import Estimate, Verdict, joint_verdict

MATCHES = "MeSH matches the lexical network with far fewer inputs"
BEAT_LOGISTIC = "Both networks beat logistic regression"
SCARCE = "MeSH wins when training data is scarce and nouns are unseen"
SECOND_NOUN = "The second noun matters more than the first"
ONE_RELATION = "every test compound has the same relation, so no model can be wrong"

COMPACT = "mesh4"  # In the paper, the smallest input that comes within 0.02 of lexical-nn.
FAR_FEWER = 0.25  # The least share of the lexical inputs that MeSH must save.
FEWEST = 20  # Resamples of fewer compounds can all agree by chance, so they give no interval.


class Figure(NamedTuple):
    values: Floats  # On the data, then on each resample.
    lacks: str = ""  # Why the study cannot give it.

    def minus(self, other: "Figure") -> "Figure":
        return Figure(self.values - other.values, self.lacks or other.lacks)


class Comparison(NamedTuple):
    claim: str
    comparison: str
    figure: Figure
    judge: Callable[[Estimate], Verdict] = Estimate.is_positive


def judge_claims(bootstrap: Bootstrap) -> pd.DataFrame:
    """A row per comparison. One that this study cannot make is not tested, and `note` says why."""
    alike = "" if bootstrap.rows["relation"].nunique() > 1 else ONE_RELATION
    rows = []
    for claim, comparison, (values, lacks), judge in _comparisons(bootstrap):
        figure, note = Estimate.of(values), alike or lacks
        verdict = "not tested" if note else judge(figure)
        if judge is Estimate.is_zero and verdict == "contradicted" and figure.value > 0:
            note = "better than claimed: MeSH beats the lexical network"
        row = {"claim": claim, "comparison": comparison, **vars(figure), "verdict": verdict}
        rows.append(row | {"note": note})
    table = pd.DataFrame(rows)
    joint = table.groupby("claim")["verdict"].transform(joint_verdict)
    table.insert(len(table.columns) - 1, "claim_verdict", joint)
    return table


def _comparisons(bootstrap: Bootstrap) -> Iterator[Comparison]:
    rows = bootstrap.rows
    models = set(rows["model"])
    mesh = deepest_mesh(models)
    main, hard = ("given", "given") if (rows["split"] == "given").any() else ("50-50", "5-95")

    def mean(model: str, split: str, unseen: str = "", column: str = "acc1") -> Figure:
        tried = rows[(rows["model"] == model) & (rows["split"] == split)]
        chosen = tried[tried["unseen"] == unseen] if unseen else tried
        values = bootstrap.mean(chosen, column)
        if model not in models:
            return Figure(values, f"compounds.models leaves out {model}")
        if tried.empty:
            return Figure(values, f"the labelled set gives its own split, so there is no {split}")
        if (count := chosen["compound"].nunique()) < FEWEST:
            values[1:] = np.nan
            return Figure(values, f"it needs {FEWEST} test compounds, and has {count}")
        return Figure(values)

    def lead(first: str, second: str, split: str, unseen: str = "") -> tuple[str, Figure]:
        where = f"{split}, {unseen} nouns unseen" if unseen else split
        difference = mean(first, split, unseen).minus(mean(second, split, unseen))
        return f"Acc1 of {first} minus {second} on {where}", difference

    compact = COMPACT if COMPACT in models else mesh
    yield Comparison(MATCHES, *lead(compact, "lexical-nn", main), Estimate.is_zero)
    lexical = mean("lexical-nn", main, column="inputs")
    fewer, lacks = lexical.minus(mean(compact, main, column="inputs"))
    wording = f"Share of lexical-nn's inputs that {compact} saves on {main} (at least {FAR_FEWER})"
    yield Comparison(MATCHES, wording, Figure(fewer / lexical.values, lacks), _is_far_fewer)
    for model in ("lexical-nn", mesh):
        yield Comparison(BEAT_LOGISTIC, *lead(model, "lexical-lr", main))
    yield Comparison(SCARCE, *lead(mesh, "lexical-nn", "5-95"))
    yield Comparison(SCARCE, *lead(mesh, "lexical-nn", hard, "both"))
    wording = f"Acc1 of {mesh} on {hard} with the first noun unseen minus with the second unseen"
    gap = mean(mesh, hard, "first").minus(mean(mesh, hard, "second"))
    yield Comparison(SECOND_NOUN, wording, gap)


def _is_far_fewer(saved: Estimate) -> Verdict:
    return "supported" if saved.value >= FAR_FEWER else "contradicted"
