"""The four claims of Rosario and Hearst (2001), tested on the predictions."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from medsift.compounds.accuracy import Bootstrap
from medsift.compounds.names import deepest_mesh
from medsift.core.arrays import Floats
from medsift.core.claims import Estimate, Verdict, joint_verdict

MATCHES = "MeSH matches the lexical network with far fewer inputs"
BEAT_LOGISTIC = "Both networks beat logistic regression"
SCARCE = "MeSH wins when training data is scarce and nouns are unseen"
SECOND_NOUN = "The second noun matters more than the first"

COMPACT = "mesh4"  # In the paper, the smallest input that comes within 0.02 of lexical-nn.
FAR_FEWER = 0.25  # The least share of the lexical inputs that MeSH must save.
FEWEST = 20  # Resamples of fewer compounds can all agree by chance, so they give no interval.


class Comparison(NamedTuple):
    claim: str
    comparison: str
    values: Floats  # On the data, then on each resample. NaN if the study lacks what it needs.
    judge: Callable[[Estimate], Verdict] = Estimate.is_positive


def judge_claims(bootstrap: Bootstrap) -> pd.DataFrame:
    """A row per comparison. One that this study cannot make is undecided."""
    rows = []
    for claim, comparison, values, judge in _comparisons(bootstrap):
        figure = Estimate.of(values)
        note = " (not run on this study)" if np.isnan(values[0]) else ""
        verdict = "undecided" if note else judge(figure)
        rows.append(
            {"claim": claim, "comparison": comparison + note, **vars(figure), "verdict": verdict}
        )
    table = pd.DataFrame(rows)
    return table.assign(claim_verdict=table.groupby("claim")["verdict"].transform(joint_verdict))


def _comparisons(bootstrap: Bootstrap) -> Iterator[Comparison]:
    rows = bootstrap.rows
    mesh = deepest_mesh(rows["model"].unique())
    main, hard = ("given", "given") if (rows["split"] == "given").any() else ("50-50", "5-95")

    def mean(model: str, split: str, unseen: str = "", column: str = "acc1") -> Floats:
        chosen = rows[(rows["model"] == model) & (rows["split"] == split)]
        chosen = chosen[chosen["unseen"] == unseen] if unseen else chosen
        values = bootstrap.mean(chosen, column)
        if chosen["compound"].nunique() < FEWEST:
            values[1:] = np.nan
        return values

    def lead(first: str, second: str, split: str, unseen: str = "") -> tuple[str, Floats]:
        where = f"{split}, {unseen} nouns unseen" if unseen else split
        difference = mean(first, split, unseen) - mean(second, split, unseen)
        return f"Acc1 of {first} minus {second} on {where}", difference

    compact = COMPACT if (rows["model"] == COMPACT).any() else mesh
    yield Comparison(MATCHES, *lead(compact, "lexical-nn", main), Estimate.is_zero)
    saved = 1 - mean(compact, main, column="inputs") / mean("lexical-nn", main, column="inputs")
    wording = f"Share of lexical-nn's inputs that {compact} saves on {main} (at least {FAR_FEWER})"
    yield Comparison(MATCHES, wording, saved, _is_far_fewer)
    for model in ("lexical-nn", mesh):
        yield Comparison(BEAT_LOGISTIC, *lead(model, "lexical-lr", main))
    yield Comparison(SCARCE, *lead(mesh, "lexical-nn", "5-95"))
    yield Comparison(SCARCE, *lead(mesh, "lexical-nn", hard, "both"))
    wording = f"Acc1 of {mesh} on {hard} with the first noun unseen minus with the second unseen"
    yield Comparison(SECOND_NOUN, wording, mean(mesh, hard, "first") - mean(mesh, hard, "second"))


def _is_far_fewer(saved: Estimate) -> Verdict:
    return "supported" if saved.value >= FAR_FEWER else "contradicted"
