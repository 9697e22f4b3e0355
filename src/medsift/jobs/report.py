"""The jobs that write report.html and the explorer. They show only the files that they are given.

Each takes the results of the stages that ran, by their names in report/tables.py.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from medsift.core.database import connect
from medsift.ontology.thesaurus import Thesaurus
from medsift.report.explorer import build_explorer
from medsift.report.page import build_report
from medsift.report.tables import Results

Files = Path | Sequence[Path]


def write_report(
    page: Path, figures: Path, settings: dict[str, Any], is_example: bool, **files: Files
) -> None:
    if isinstance(terms := files.get("terms"), Path):
        used = int(pq.read_schema(terms).metadata[b"min_frequency"])
        settings = settings | {"terms": settings["terms"] | {"min_frequency": used}}
    with connect() as database:
        results = Results(database, _read_all(database, files))
        html, plots = build_report(results, settings, is_example, date.today().isoformat())
    figures.mkdir(exist_ok=True)
    for name, svg in plots.items():
        (figures / f"{name}.svg").write_text(svg, encoding="utf-8")
    page.write_text(html, encoding="utf-8")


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
        tables = _read_all(database, files)
        if indexes := [Thesaurus.load(path) for path in (mesh_index, ontology_index) if path]:
            tables["vocabulary"] = pa.concat_tables(index.concepts for index in indexes)
        build_explorer(Results(database, tables), settings, is_example, save)


def _read_all(
    database: DuckDBPyConnection, files: Mapping[str, Files]
) -> dict[str, DuckDBPyRelation | pa.Table]:
    return {name: _read(database, paths) for name, paths in files.items() if paths}


def _read(database: DuckDBPyConnection, files: Files) -> DuckDBPyRelation:
    """The rows of a TSV file or of Parquet files, with their order as `place`."""
    paths = [files] if isinstance(files, Path) else files
    names = ", ".join("'{}'".format(str(path).replace("'", "''")) for path in paths)
    if paths[0].suffix == ".tsv":
        # Without the apostrophe that keeps a spreadsheet from running a cell.
        return database.sql(rf"""
            SELECT regexp_replace(COLUMNS(* EXCLUDE ordinality), '^''([=+@-])', '\1'),
                ordinality AS place
            FROM read_csv({names}, delim = '\t', quote = '"', escape = '"', comment = '', skip = 0,
                header = true, all_varchar = true) WITH ORDINALITY
        """)
    return database.sql(f"""
        SELECT *, (file_index::BIGINT << 32) + file_row_number AS place
        FROM read_parquet([{names}], hive_partitioning = false, union_by_name = true)
    """)
