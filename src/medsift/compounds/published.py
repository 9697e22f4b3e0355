"""The figures that Rosario and Hearst (2001) published, on 1,660 compounds of their own."""

from collections.abc import Iterator
from typing import Any

# Inputs per noun; Acc1, Acc2 and Acc3 on 50-50; Acc1 on 5-95, for all and with both nouns unseen.
_MODELS = {
    "lexical-lr": (1184, 0.31, 0.58, 0.62, None, None),
    "lexical-nn": (1184, 0.62, 0.73, 0.78, 0.23, 0.08),
    "mesh2": (42, 0.52, 0.65, 0.72, 0.44, 0.38),
    "mesh3": (315, 0.58, 0.70, 0.76, 0.41, 0.35),
    "mesh4": (687, 0.60, 0.70, 0.76, 0.42, 0.38),
    "mesh5": (950, 0.60, 0.72, 0.78, 0.46, 0.40),
    "mesh6": (1111, 0.61, 0.71, 0.76, 0.44, 0.39),
}
_COLUMNS = (
    *({"split": "50-50", "metric": metric} for metric in ("inputs", "acc1", "acc2", "acc3")),
    {"split": "5-95", "metric": "acc1"},
    {"split": "5-95", "metric": "acc1_unseen", "group": "both"},
)
_SPLITS: dict[str, dict[str, float]] = {
    "50-50": {"train": 855, "test": 805, "majority": 393 / 1660},
    "5-95": {"train": 73, "test": 1587},
}


def published_rows() -> Iterator[dict[str, Any]]:
    for model, values in _MODELS.items():
        for column, value in zip(_COLUMNS, values, strict=True):
            if value is not None:
                yield {"model": model, **column, "value": value}
    for split, figures in _SPLITS.items():
        yield from ({"split": split, "metric": name, "value": n} for name, n in figures.items())
