"""The job that draws the figures and writes report.html. It shows only the files it is given."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from matplotlib import style

from medsift.core.claims import MARGIN, RESAMPLES
from medsift.report import listings
from medsift.report.compound_plots import RELATIONS_DRAWN, draw_compounds
from medsift.report.compounds import UNSEEN, CompoundResults
from medsift.report.gene_plots import CLASSES_DRAWN, draw_genes
from medsift.report.genes import GeneResults
from medsift.report.page import render_page
from medsift.report.plots import STYLE, to_svg
from medsift.report.provenance import (
    describe_corpus,
    flatten_settings,
    installed_versions,
    sum_tallies,
)
from medsift.report.rows import read_tsv

Files = Mapping[str, Path]


def write_report(
    page: Path,
    figures: Path,
    tallies: list[Path],
    settings: Mapping[str, Any],
    is_example: bool,
    **files: Path,
) -> None:
    """`files` holds the results of the stages that ran, and the page has a section for each."""
    corpus = describe_corpus(files["corpus"]) if "corpus" in files else None
    genes = _genes(files)
    compounds = CompoundResults.read(files["compound_metrics"], files["compound_claims"])
    html = render_page(
        is_example=is_example,
        corpus=corpus,
        pubmed="pubmed" if corpus and corpus["has_pmids"] and not is_example else None,
        genes=genes,
        telling_terms=read_tsv(files["telling_terms"]) if "telling_terms" in files else None,
        compounds=compounds,
        listings=_listings(files),
        figures=_write_figures(genes, compounds, figures),
        tallies=sum_tallies(tallies),
        settings=settings,
        flat_settings=dict(flatten_settings(settings)),
        versions=installed_versions(),
        UNSEEN=UNSEEN,
        MARGIN=MARGIN,
        RESAMPLES=RESAMPLES,
        CLASSES_DRAWN=CLASSES_DRAWN,
        RELATIONS_DRAWN=RELATIONS_DRAWN,
    )
    page.write_text(html, encoding="utf-8")


def _genes(files: Files) -> GeneResults | None:
    if "gene_metrics" not in files:
        return None
    names = ("gene_metrics", "gene_curves", "gene_claims", "gene_classes")
    return GeneResults.read(*(files[name] for name in names))


def _listings(files: Files) -> dict[str, listings.Listing]:
    readers = {
        "terms": listings.list_terms,
        "acronyms": listings.list_acronyms,
        "suggestions": listings.list_suggestions,
        "relations": listings.list_relations,
        "inputs": listings.list_inputs,
    }
    found = {name: read(files[name]) for name, read in readers.items() if name in files}
    if "aliases" in files:
        for status in ("matched", "refused"):
            found[status] = listings.list_aliases(files["aliases"], status)
    return found


def _write_figures(
    genes: GeneResults | None, compounds: CompoundResults, folder: Path
) -> dict[str, str]:
    drawings = chain(draw_genes(genes) if genes else [], draw_compounds(compounds))
    with style.context(STYLE, after_reset=True):
        svgs = {name: to_svg(figure) for name, figure in drawings}
    folder.mkdir(exist_ok=True)
    for name, svg in svgs.items():
        (folder / f"{name}.svg").write_text(svg, encoding="utf-8")
    return svgs
