"""The gene experiment's figures."""

from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from medsift.report.experiments import CLASSES_DRAWN, GeneResults
from medsift.report.plots import GREY, add_legend, draw_estimates, look, panels, short

_TICKS = ([0, 0.5, 1], ["0", "0.5", "1"])


def draw_genes(genes: GeneResults) -> Iterator[tuple[str, Figure]]:
    if genes.runs:
        yield "gene-protocols", _protocols(genes)
        yield "gene-curves", _overall_curves(genes)
        for test in (1, 2):
            yield f"gene-classes-test-{test}", _class_curves(genes, test)


def _protocols(genes: GeneResults) -> Figure:
    models = genes.mean_aps.distinct("model")
    figure, all_axes = panels(len(genes.protocols), 0.5 + 0.27 * len(models), sharey=True)
    right = min(1.0, 0.05 + max(run["high"] or run["value"] or 0 for run in genes.mean_aps))
    for axes, protocol in zip(all_axes, genes.protocols, strict=True):
        for (model,), runs in genes.mean_aps.where(protocol=protocol).grouped("model").items():
            for number, run in enumerate(runs):
                place = models.index(model) + 0.3 * (number - (len(runs) - 1) / 2)
                style = _dot(look(model)["color"], run["min_docs"])
                draw_estimates(axes, [place], [run], across=True, **style)
        axes.set(title=protocol, xlim=(0, right), ylim=(len(models) - 0.4, -0.6))
        axes.set_yticks(range(len(models)), models)
        axes.locator_params("x", nbins=4)
        axes.grid()
    names = {1: "All features", 2: "Features in two or more documents"}
    used = sorted(genes.mean_aps.distinct("min_docs"))
    add_legend(figure, {names[least]: _dot(GREY, least) for least in used})
    figure.supxlabel("Mean average precision on test 1")
    return figure


def _dot(colour: str, min_docs: int) -> dict[str, Any]:
    fill = colour if min_docs == 1 else "white"
    return {"color": colour, "markerfacecolor": fill, "marker": "o", "linestyle": ""}


def _overall_curves(genes: GeneResults) -> Figure:
    figure, (left, right) = panels(2, 2.9, sharey=True)
    _draw_curves(left, genes, "Test 1, mean over classes", test=1, scope="mean")
    _draw_curves(right, genes, "Test 2, micro-averaged", test=2, scope="micro")
    return _label_curves(figure, genes)


def _class_curves(genes: GeneResults, test: int) -> Figure:
    classes = genes.scored[:CLASSES_DRAWN]
    figure, all_axes = panels(len(classes), 1.8, sharey=True)
    for axes, row in zip(all_axes, classes, strict=True):
        _draw_curves(axes, genes, short(row["name"]), test=test, scope="class", label=row["label"])
    return _label_curves(figure, genes)


def _draw_curves(axes: Axes, genes: GeneResults, title: str, **which: Any) -> None:
    for run in genes.main_runs:
        if curve := genes.curve(run, **which):
            axes.plot(curve["recall"], curve["precision"], **_line(run["model"]))
    axes.set(title=title, xlim=(0, 1), ylim=(0, 1.02))
    axes.set_xticks(*_TICKS)
    axes.set_yticks(*_TICKS)
    axes.grid()


def _line(model: str) -> dict[str, Any]:
    return look(model) | {"marker": "", "linewidth": 1.9 if model == "best" else 1.2}


def _label_curves(figure: Figure, genes: GeneResults) -> Figure:
    add_legend(figure, {model: _line(model) for model in genes.runs.distinct("model")})
    figure.supxlabel("Recall")
    figure.supylabel("Precision")
    return figure
