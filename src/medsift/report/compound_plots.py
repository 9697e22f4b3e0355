"""The compound experiment's figures."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from medsift.report.experiments import RELATIONS_DRAWN, UNSEEN, CompoundResults
from medsift.report.plots import GREY, INK, add_legend, draw_estimates, look, panels, short
from medsift.report.tables import Rows

SMALLEST_PRINTED = 0.095  # In the confusion matrix; smaller shares are only shaded.
_PUBLISHED: dict[str, Any] = {"color": GREY, "linestyle": "--", "marker": "o", "mfc": "white"}


def draw_compounds(results: CompoundResults) -> Iterator[tuple[str, Figure]]:
    drawings = {
        "levels": _levels,
        "relations": _relations,
        "unseen": _unseen,
        "confusion": _confusion,
        "learning": _learning_curve,
    }
    for name, draw in drawings.items():
        if figure := draw(results):
            yield f"compound-{name}", figure


def _levels(results: CompoundResults) -> Figure | None:
    if not _mesh_rows(results.metrics):
        return None
    figure, all_axes = panels(len(results.splits), 2.7, sharey=True)
    others = {m: look(m) | {"marker": ""} for m in results.models if not m.startswith("mesh")}
    for axes, split in zip(all_axes, results.splits, strict=True):
        ours = results.metrics.where(split=split)
        for rows, style in ((results.in_paper(split), _PUBLISHED), (ours, look("mesh"))):
            levels = _mesh_rows(rows)
            draw_estimates(axes, (int(row["model"][-1]) for row in levels), levels, **style)
        for model, style in others.items():
            for row in ours.where(metric="acc1", model=model):
                axes.axhline(row["value"], **style)
        axes.set(title=f"The {split} split", xticks=range(2, 7), xlabel="MeSH level")
        axes.grid(axis="y")
    all_axes[0].set_ylabel(_accuracy(results))
    add_legend(figure, {"MeSH": look("mesh"), **others, "MeSH, published (other data)": _PUBLISHED})
    return figure


def _mesh_rows(rows: Rows) -> Rows:
    found = (row for row in rows.where(metric="acc1") if row["model"].startswith("mesh"))
    return Rows(sorted(found, key=lambda row: row["model"]))


def _relations(results: CompoundResults) -> Figure:
    split = results.splits[0]
    rows = results.metrics.where(metric="acc1_relation", split=split)
    relations = _commonest(rows)
    rival = results.rival(split)
    models = [m for m in results.models if m == "best" or (rival and m == rival["model"])]
    figure, (axes,) = panels(1, 0.4 + 0.21 * len(relations))
    for number, model in enumerate(models):
        shift = 0.3 * (number - (len(models) - 1) / 2)
        found = [row for name in relations for row in rows.where(model=model, group=name)]
        places = (relations.index(row["group"]) + shift for row in found)
        draw_estimates(axes, places, found, across=True, **_dots(model))
    sizes = {row["group"]: row["n"] for row in rows}
    axes.set_yticks(range(len(relations)), [f"{short(r)} ({sizes[r]:,.0f})" for r in relations])
    axes.set(xlim=(0, 1), ylim=(len(relations) - 0.4, -0.6), xlabel=_accuracy(results))
    axes.grid()
    add_legend(figure, {model: _dots(model) for model in models})
    return figure


def _commonest(by_relation: Rows) -> list[str]:
    ranked = Rows(sorted(by_relation, key=lambda row: -row["n"]))
    return ranked.distinct("group")[:RELATIONS_DRAWN]


def _unseen(results: CompoundResults) -> Figure:
    cases, models = list(UNSEEN), _one_of_each_kind(results)
    figure, all_axes = panels(len(results.splits), 2.5, sharey=True)
    for axes, split in zip(all_axes, results.splits, strict=True):
        for number, model in enumerate(models):
            rows = results.metrics.where(metric="acc1_unseen", split=split, model=model)
            shift = 0.14 * (number - (len(models) - 1) / 2)
            places = (cases.index(row["group"]) + shift for row in rows)
            draw_estimates(axes, places, rows, **_dots(model))
        axes.set_xticks(range(len(cases)), list(UNSEEN.values()))
        axes.set(
            title=f"The {split} split", xlim=(-0.5, 3.5), ylim=(0, 1), xlabel="Unseen in training"
        )
        axes.grid(axis="y")
    all_axes[0].set_ylabel(_accuracy(results))
    add_legend(figure, {model: _dots(model) for model in models})
    return figure


def _one_of_each_kind(results: CompoundResults) -> list[str]:
    return [m for m in results.models if results.metrics.where(metric="acc1_curve", model=m)]


def _confusion(results: CompoundResults) -> Figure:
    cells = results.metrics.where(metric="confusion")
    truths = _commonest(results.metrics.where(metric="acc1_relation", split=results.splits[0]))
    # A compound with several relations has a row of its own, but a prediction is always one.
    truths.sort(key=lambda truth: "|" in truth)
    single = [truth for truth in truths if "|" not in truth]
    guesses = list(dict.fromkeys(single + cells.distinct("predicted")))[:RELATIONS_DRAWN]
    figure, (axes,) = panels(1, 1.2 + 0.23 * len(truths))
    shares = np.zeros((len(truths), len(guesses)))
    for cell in cells:
        if cell["group"] in truths and cell["predicted"] in guesses:
            shares[truths.index(cell["group"]), guesses.index(cell["predicted"])] = cell["value"]
    edges = (np.arange(size + 1) - 0.5 for size in shares.shape[::-1])
    axes.pcolormesh(*edges, shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for row, column in np.argwhere(shares >= SMALLEST_PRINTED):
        colour = "white" if shares[row, column] > 0.55 else INK
        percent = f"{100 * shares[row, column]:.0f}"
        axes.text(column, row, percent, color=colour, size=7.5, ha="center", va="center_baseline")
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(range(len(guesses)), list(map(short, guesses)), **slanted)
    axes.set_yticks(range(len(truths)), list(map(short, truths)))
    axes.set(xlabel="Predicted relation", ylabel=f"Relation in {results.data_name}")
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure


def _learning_curve(results: CompoundResults) -> Figure:
    figure, (axes,) = panels(1, 2.6)
    models = _one_of_each_kind(results)
    for model in models:
        rows = results.metrics.where(metric="acc1_curve", model=model)
        draw_estimates(axes, map(float, rows.column("group")), rows, **look(model))
    axes.set(xlim=(0, None), xlabel="Training compounds", ylabel=_accuracy(results))
    axes.grid(axis="y")
    add_legend(figure, {model: look(model) for model in models})
    return figure


def _dots(model: str) -> dict[str, Any]:
    return look(model) | {"linestyle": ""}


def _accuracy(results: CompoundResults) -> str:
    """Names the data, since an SVG may be used apart from its caption."""
    return f"Acc1 on {results.data_name}"
