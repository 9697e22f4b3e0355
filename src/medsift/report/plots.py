"""What all plots share: their style, each model's colour and line, and the way to SVG."""

from collections.abc import Iterable, Sequence
from io import StringIO
from typing import Any

import numpy as np
from matplotlib import style as styles
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from medsift.report.tables import Row

WIDTH = 9.0  # Inches.
INK, GREY, FAINT = "#1d2329", "#66707a", "#e4e7ea"

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,  # A dollar sign in a label is a dollar sign.
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "figure.labelsize": 9,
    "figure.constrained_layout.wspace": 0.04,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    "svg.fonttype": "none",
    "svg.hashsalt": "medsift",  # Ids are random without one.
}

# Okabe and Ito's colour-blind-safe palette. Lines and markers repeat what the colours say.
_LOOKS = {
    "best": ("#D55E00", "-", "D"),
    "words": ("#0072B2", "-", "o"),
    "lemmas": ("#56B4E9", "--", "s"),
    "stems": ("#009E73", ":", "^"),
    "terms": ("#CC79A7", "-.", "v"),
    "words+terms": ("#E69F00", "--", "P"),
    "pmids": ("#444444", ":", "X"),
    "lexical-lr": ("#444444", ":", "s"),
    "lexical-nn": ("#009E73", "--", "^"),
    "mesh": ("#0072B2", "-", "o"),
}


def look(model: str) -> dict[str, Any]:
    """The MeSH levels share one, and a model that has none of its own is grey."""
    style = _LOOKS.get(model.rstrip("23456"), (GREY, "-", "o"))
    return dict(zip(("color", "linestyle", "marker"), style, strict=True))


def panels(count: int, height: float, columns: int = 4, **share: Any) -> tuple[Figure, list[Axes]]:
    """Rows of panels, each row `height` inches high."""
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure((WIDTH, rows * height + 0.7), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **share).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def draw_estimates(
    axes: Axes, places: Iterable[float], rows: Sequence[Row], across: bool = False, **style: Any
) -> None:
    """A marker for each value, on a bar for its interval. `across` lays the values along x."""
    value, low, high = (
        np.array([row[name] for row in rows], float) for name in ("value", "low", "high")
    )
    place = list(places)
    bars = axes.hlines if across else axes.vlines
    bars(place, low, high, color=style["color"], linewidth=1)
    axes.plot(*((value, place) if across else (place, value)), clip_on=False, **style)


def add_legend(figure: Figure, entries: dict[str, dict[str, Any]]) -> None:
    handles = [Line2D([], [], **style) for style in entries.values()]
    figure.legend(handles, list(entries), loc="outside upper left", ncols=len(entries))


def short(label: str, width: int = 32) -> str:
    """A user's label, cut to fit and without the control characters that SVG forbids."""
    printable = "".join(character if character.isprintable() else " " for character in label)
    return printable if len(printable) <= width else printable[: width - 1] + "…"


def render(drawings: Iterable[tuple[str, Figure]]) -> dict[str, str]:
    """The SVG of each figure. They are drawn lazily, so that this style applies."""
    with styles.context(STYLE, after_reset=True):
        return {name: _to_svg(figure) for name, figure in drawings}


def _to_svg(figure: Figure) -> str:
    """Laid out in Matplotlib's own font, so alike on every machine, and shown in a narrower one."""
    text = StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue().replace("'DejaVu Sans', ", "Helvetica, Arial, 'DejaVu Sans', ")
