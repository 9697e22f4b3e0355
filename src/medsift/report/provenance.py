"""What a run was made from and with: its corpus, counts, settings and versions."""

import json
import platform
from collections.abc import Iterator, Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from medsift.report.rows import Row, Rows, query

PACKAGES = (
    *("medsift", "snakemake", "numpy", "scipy", "scikit-learn", "pandas", "pyarrow", "duckdb"),
    *("nltk", "matplotlib", "torch", "transformers"),
)

# A table's own numbering, 1, 2, 3 and so on, looks like PMIDs and would link to strangers' papers.
# PubMed's files run through the numbers too, but they carry MeSH headings.
_CORPUS = """
    SELECT count(*) AS documents, min(year) AS first_year, max(year) AS last_year,
        coalesce(
            bool_or(len(mesh) > 0) OR max(number) > 100000 + count(*), false
        ) AS has_pmids
    FROM (SELECT *, try_cast(id AS INTEGER) AS number FROM read_parquet($path))
"""
_TALLIES = """
    SELECT stage, item, outcome, reason, sum(count) AS count
    FROM read_parquet($path, hive_partitioning = false) GROUP BY ALL
    ORDER BY min((file_index, file_row_number))
"""


def describe_corpus(corpus: Path) -> Row:
    return query(_CORPUS, corpus)[0]


def sum_tallies(tallies: list[Path]) -> Rows:
    """The counts of all jobs, summed by stage, in the order of the files."""
    return query(_TALLIES, tallies)


def flatten_settings(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each setting's dotted name, with its value as a study file would give it."""
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from flatten_settings(value, f"{prefix}{name}.")
        else:
            yield prefix + name, json.dumps(value, ensure_ascii=False)


def installed_versions() -> dict[str, str]:
    versions = {name: found.version for name in PACKAGES for found in distributions(name=name)}
    return {"Python": platform.python_version(), **versions}
