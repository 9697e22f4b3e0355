"""The study's input files, as the report and the explorer name them."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any


def name_sources(settings: Mapping[str, Any]) -> str:
    """As in "From pubmed.nbib and scopus.ris"."""
    names = [
        f"the PubMed search “{source.removeprefix('pubmed:')}”"
        if source.startswith("pubmed:")
        else PurePath(source).name
        for source in settings["corpus"]
    ]
    if len(names) > 3:
        names[2:] = [f"{len(names) - 2:,} more sources"]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return listed and f"From {listed}"


def gene_source(settings: Mapping[str, Any]) -> str:
    """The names of the gene files, which show what database the genes' ids belong to."""
    genes = settings["genes"] or {}
    return f"{genes.get('names')} {genes.get('labels')}"
