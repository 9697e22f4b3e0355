"""The file of a fitted model: a zip of arrays, tables and JSON, which runs no code when loaded."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.errors import InputError
from medsift.core.files import written_whole

_HEADER = "model.json"
_NO_MODEL = "is not a saved model", "Name a file that `save` wrote"


def save_model(
    path: str | Path, kind: str, version: int, parts: Mapping[str, Any] | Iterable[tuple[str, Any]]
) -> None:
    """Each part is a NumPy array, an Arrow table, or a value that JSON can hold."""
    values = {}
    with written_whole(Path(path)) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, part in parts.items() if isinstance(parts, Mapping) else parts:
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
    return dict(SavedModel(path, kind, version))


class SavedModel(Mapping[str, Any]):
    """The same, but a part is read when it is asked for. The file stays open until then."""

    def __init__(self, path: str | Path, kind: str, version: int) -> None:
        try:
            self._archive = zipfile.ZipFile(path)
            header = json.loads(self._archive.read(_HEADER))
        except (OSError, KeyError, zipfile.BadZipFile):
            raise InputError(path, *_NO_MODEL) from None
        if header["kind"] != kind:
            raise InputError(path, f"holds a {header['kind']}", f"Name a saved {kind}")
        if (found := header["format_version"]) != version:
            problem = f"has format version {found}, and this release reads {version}"
            raise InputError(path, problem, "Upgrade medsift, or fit the model again")
        self._path, self._values = path, header["values"]
        self._files = {Path(it).stem: it for it in self._archive.namelist() if it != _HEADER}

    def __getitem__(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        try:
            data = self._archive.read(self._files[name])
        except zipfile.BadZipFile:
            raise InputError(self._path, *_NO_MODEL) from None
        if self._files[name].endswith(".npy"):
            return np.load(BytesIO(data), allow_pickle=False)
        return pq.ParquetFile(pa.BufferReader(data)).read()

    def __contains__(self, name: object) -> bool:
        return name in self._values or name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter([*self._values, *self._files])

    def __len__(self) -> int:
        return len(self._values) + len(self._files)


def _add(archive: zipfile.ZipFile, name: str, data: bytes, compression: int) -> None:
    archive.writestr(zipfile.ZipInfo(name), data, compression)  # No date: equal models hash alike.
