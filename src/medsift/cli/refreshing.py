"""`medsift refresh`: repeats a study's PubMed searches."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from medsift.cli.arguments import Request
from medsift.core.errors import InputError
from medsift.io.fetch.sources import local_path
from medsift.jobs.fetch import search_pubmed
from medsift.settings import load_settings


def refresh_searches(request: Request) -> Request:
    """A search's earlier records stay until the new ones have all arrived."""
    study: dict[str, Any] = {}
    for name in request.studies:
        study |= yaml.safe_load(Path(name).read_text(encoding="utf-8"))
    settings = load_settings(study | ({"corpus": request.corpus} if request.corpus else {}))
    searches = [source for source in settings.corpus if source.lower().startswith("pubmed:")]
    if not searches:
        fix = "Give a study whose `corpus` has a `pubmed:` query, or use `medsift run`"
        raise InputError("refresh", "there is no PubMed search to repeat", fix)
    if {"-n", "--dry-run"} & set(request.options):
        raise InputError("refresh", "it has no dry run", "Use `medsift run --dry-run`")
    for source in searches:
        print(f"medsift: searching {source}", file=sys.stderr)
        records = request.folder / local_path(source)
        records.parent.mkdir(parents=True, exist_ok=True)
        pmids, tally = records.with_name("pmids.txt"), records.with_name("tally.parquet")
        search_pubmed(source, records, pmids, tally, settings.fetch.model_dump())
    # The report gives the search's date, which is new even if the records are not.
    return replace(request, options=[*request.options, "--forcerun", "list_inputs"])
