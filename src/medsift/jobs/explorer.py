"""The job that writes the explorer, from the results of the stages that ran."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from medsift.core.database import connect
from medsift.jobs.result_files import Files, read_results
from medsift.ontology.thesaurus import Thesaurus
from medsift.report.explorer import build_explorer
from medsift.report.tables import Results


def write_explorer(
    folder: Path,
    settings: dict[str, Any],
    is_example: bool,
    mesh_index: Path | None = None,
    ontology_index: Path | None = None,
    **files: Files,
) -> None:
    def save(name: str, content: bytes) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    with connect(scratch=folder.parent) as database:
        tables = read_results(database, files)
        if indexes := [Thesaurus.load(path) for path in (mesh_index, ontology_index) if path]:
            tables["vocabulary"] = pa.concat_tables(index.concepts for index in indexes)
        build_explorer(Results(database, tables), settings, is_example, save)
