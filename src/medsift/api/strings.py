"""The lists of strings that users pass to the API."""

from collections.abc import Iterable, Mapping

import pandas as pd
import pyarrow as pa


def as_strings(values: Iterable[object], argument: str) -> list[str]:
    """Any list or column of strings, with "" for a missing value. Errors name the `argument`."""
    if isinstance(values, str | Mapping | pd.DataFrame):
        kind = type(values).__name__
        raise TypeError(f"{argument} is a {kind}; pass a list of strings, or one column")
    if isinstance(values, pa.Array | pa.ChunkedArray):
        values = values.to_pylist()
    column = pd.Series(values if isinstance(values, pd.Series) else list(values), dtype=object)
    strings = column.where(column.notna(), "").tolist()
    for value in strings:
        if not isinstance(value, str):
            raise TypeError(f"{argument} holds {value!r:.60}, which is not a string")
    return strings
