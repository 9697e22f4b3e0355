"""The job that writes report.html and its plots, from the results of the stages that ran."""

from datetime import date
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from medsift.core.database import connect
from medsift.jobs.result_files import Files, read_results
from medsift.report.page import build_report
from medsift.report.tables import Results


def write_report(
    page: Path, figures: Path, settings: dict[str, Any], is_example: bool, **files: Files
) -> None:
    if isinstance(terms := files.get("terms"), Path):
        used = int(pq.read_schema(terms).metadata[b"min_frequency"])
        settings = settings | {"terms": settings["terms"] | {"min_frequency": used}}
    with connect() as database:
        results = Results(database, read_results(database, files))
        html, plots = build_report(results, settings, is_example, date.today().isoformat())
    figures.mkdir(exist_ok=True)
    for name, svg in plots.items():
        (figures / f"{name}.svg").write_text(svg, encoding="utf-8")
    page.write_text(html, encoding="utf-8")
