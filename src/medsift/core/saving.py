"""The file of a fitted model: a zip of arrays, tables and JSON, which runs no code when loaded."""

import json
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.errors import InputError
from medsift.core.files import written_whole

_HEADER = "model.json"


def save_model(path: str | Path, kind: str, version: int, parts: Mapping[str, Any]) -> None:
    """Each part is a NumPy array, an Arrow table, or a value that JSON can hold."""
    values = {}
    with written_whole(Path(path)) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, part in parts.items():
            data = BytesIO()
            if isinstance(part, np.ndarray):
                np.save(data, part, allow_pickle=False)
                _add(archive, f"{name}.npy", data.getvalue(), zipfile.ZIP_DEFLATED)
            elif isinstance(part, pa.Table):
                pq.write_table(part, data, compression="zstd")
                _add(archive, f"{name}.parquet", data.getvalue(), zipfile.ZIP_STORED)
            else:
                values[name] = part
        header = json.dumps({"kind": kind, "format_version": version, "values": values})
        _add(archive, _HEADER, header.encode(), zipfile.ZIP_DEFLATED)


def load_model(path: str | Path, kind: str, version: int) -> dict[str, Any]:
    """The parts that `save_model` was given."""
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(_HEADER))
            files = {Path(name): archive.read(name) for name in archive.namelist()}
    except (OSError, KeyError, zipfile.BadZipFile):
        raise InputError(path, "is not a saved model", "Name a file that `save` wrote") from None
    if header["kind"] != kind:
        raise InputError(path, f"holds a {header['kind']}", f"Name a saved {kind}")
    if header["format_version"] != version:
        problem = f"has format version {header['format_version']}, and this release reads {version}"
        raise InputError(path, problem, "Upgrade medsift, or fit the model again")
    parts: dict[str, Any] = header["values"]
    for name, data in files.items():
        if name.suffix == ".npy":
            parts[name.stem] = np.load(BytesIO(data), allow_pickle=False)
        elif name.suffix == ".parquet":
            parts[name.stem] = pq.ParquetFile(pa.BufferReader(data)).read()
    return parts


def _add(archive: zipfile.ZipFile, name: str, data: bytes, compression: int) -> None:
    archive.writestr(zipfile.ZipInfo(name), data, compression)  # No date: equal models hash alike.
