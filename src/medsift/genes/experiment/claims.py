"""The five claims of Nenadic et al. (2003), tested on the AP of test 1."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pyarrow as pa

from medsift.core.claims import Estimate, Verdict, joint_verdict
from medsift.genes.experiment.metrics import METRICS, Run, Scope, Summary, mean_of

SMALL_CLASS = 50  # Training positives.
SCHEMA = pa.schema(
    dict.fromkeys(("claim", "comparison"), pa.string())
    | dict.fromkeys(("value", "low", "high"), pa.float64())
    | dict.fromkeys(("verdict", "claim_verdict", "note"), pa.string())
)
Results = dict[Run, dict[Scope, Summary]]


@dataclass(frozen=True)
class Comparison:
    first: Run
    second: Run
    test: Callable[[Estimate], Verdict]
    metric: str = "ap"
    small_only: bool = False

    def __str__(self) -> str:
        measure = "mean AP" if self.metric == "ap" else "mean precision at low recall"
        classes = " of the small classes" if self.small_only else ""
        names = map(_named, (self.first, self.second))
        return f"{' minus '.join(names)}: {measure}{classes}, protocol {self.first.protocol}"


def judge_claims(results: Results, min_docs: list[int], small: set[str]) -> pa.Table:
    """A comparison that the study did not run is "not tested", and its note says why."""
    rows = []
    for claim, comparisons in _claims(min_docs):
        estimates = [_estimate(comparison, results, small) for comparison in comparisons]
        verdicts = [
            c.test(e) if e else "not tested" for c, e in zip(comparisons, estimates, strict=True)
        ]
        for comparison, estimate, verdict in zip(comparisons, estimates, verdicts, strict=True):
            row = {"claim": claim, "comparison": str(comparison), "verdict": verdict}
            row["claim_verdict"] = joint_verdict(verdicts)
            row["note"] = "" if estimate else _why_untested(comparison, results)
            rows.append(row | (vars(estimate) if estimate else {}))
    return pa.Table.from_pylist(rows, SCHEMA)


def _why_untested(comparison: Comparison, results: Results) -> str:
    if not results:
        return "no class has enough genes inside and outside it"
    for run in (comparison.first, comparison.second):
        if run not in results:
            return f"the study has no scores for {_named(run)} under protocol {run.protocol}"
    return f"no scored class has fewer than {SMALL_CLASS} training genes"


def _named(run: Run) -> str:
    return run.model if run.model == "pmids" else f"{run.model} (min_docs {run.min_docs})"


def _claims(min_docs: list[int]) -> Iterator[tuple[str, list[Comparison]]]:
    no_gain, better = Estimate.is_no_gain, Estimate.is_positive

    def pairs(first: str, second: str, protocol: str = "paper") -> list[tuple[Run, Run]]:
        def run(model: str, least: int) -> Run:
            return Run(model, 1 if model == "pmids" else least, protocol)

        return [(run(first, least), run(second, least)) for least in sorted(set(min_docs))]

    yield (
        "Lemmas and stems do no better than words",
        [Comparison(*pair, no_gain) for pair in pairs("lemmas", "words") + pairs("stems", "words")],
    )
    yield (
        "Dropping features found in one document costs nothing",
        [
            Comparison(Run(model, 1, "paper"), Run(model, 2, "paper"), no_gain)
            for model in ("words", "lemmas", "stems", "terms", "words+terms")
        ],
    )
    yield (
        "Terms beat words at low recall and on small classes",
        [Comparison(*pair, better, "ap_low_recall") for pair in pairs("terms", "words")]
        + [Comparison(*pair, better, small_only=True) for pair in pairs("terms", "words")],
    )
    yield (
        "Words added to terms bring nothing",
        [Comparison(*pair, no_gain) for pair in pairs("words+terms", "terms")],
    )
    closed_then_open = pairs("pmids", "terms") + pairs("terms", "pmids", "disjoint")
    yield (
        "PMIDs beat terms, but only inside a closed corpus",
        [Comparison(*pair, better) for pair in closed_then_open],
    )


def _estimate(comparison: Comparison, results: Results, small: set[str]) -> Estimate | None:
    first, second = results.get(comparison.first, {}), results.get(comparison.second, {})
    scopes = [Scope(1, "class", label) for label in sorted(small)]
    differences = [
        (first[scope].values - second[scope].values)[METRICS.index(comparison.metric)]
        for scope in (scopes if comparison.small_only else [Scope(1, "mean")])
        if scope in first and scope in second
    ]
    return Estimate.of(mean_of(differences)) if differences else None
