"""Opens result files for the report and the explorer, by their names in report/tables.py."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

Files = Path | Sequence[Path]


def read_results(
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
