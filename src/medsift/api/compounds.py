"""Noun compounds for notebooks: strings in, a DataFrame out. The workflow runs the same code."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from medsift.api.strings import as_strings
from medsift.compounds.classifier import RelationClassifier, bundled_classifier
from medsift.compounds.relations import interpret, parse
from medsift.core.errors import InputError
from medsift.io.readers.compounds import MOST_WORDS

ROWS_AT_ONCE = 100_000


def classify_compounds(
    compounds: Iterable[str | None] | pd.DataFrame,
    model: RelationClassifier | str | Path | None = None,
) -> pd.DataFrame:
    """A row per compound, in order, with its brackets, relation, probability and paraphrase.

    `compounds` are strings, or a frame with the column `compound`, or with `modifier` and `head`.
    A Series or a frame keeps its index. A single word, a long text or None gets missing values.
    `model` is a `RelationClassifier` fitted on your own labels, or the file that it was saved to.
    """
    if isinstance(model, str | Path):
        model = RelationClassifier.load(Path(model).expanduser())
    rows = [tuple(map(str.strip, row)) for row in zip(*_columns(compounds), strict=True)]
    usable = [place for place, row in enumerate(rows) if all(row) and _is_compound(row)]
    batches = [
        interpret(
            parse([rows[place] for place in usable[start : start + ROWS_AT_ONCE]]),
            model or bundled_classifier(),
        )
        for start in range(0, max(len(usable), 1), ROWS_AT_ONCE)
    ]
    frame: pd.DataFrame = pa.Table.from_batches(batches).to_pandas()
    frame = frame.set_axis(usable).reindex(pd.RangeIndex(len(rows)))
    frame["compound"] = pd.Series([" ".join(row).strip() for row in rows], dtype="str")
    if isinstance(compounds, pd.Series | pd.DataFrame):
        frame.index = compounds.index
    return frame


def _columns(compounds: Iterable[str | None] | pd.DataFrame) -> list[list[str]]:
    """The whole compounds, or else their modifiers and their heads."""
    if not isinstance(compounds, pd.DataFrame):
        return [as_strings(compounds, "compounds")]
    for names in (["modifier", "head"], ["compound"]):
        if set(names) <= set(compounds.columns):
            return [as_strings(compounds[name], name) for name in names]
    fix = "Name them `compound`, or `modifier` and `head`, or pass one column"
    raise InputError("the DataFrame", "has no columns of compounds", fix)


def _is_compound(row: tuple[str, ...]) -> bool:
    return len(row) > 1 or 1 < len(row[0].split()) <= MOST_WORDS
