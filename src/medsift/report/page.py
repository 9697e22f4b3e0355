"""Builds report.html. Every value is escaped, and only a well-formed id becomes a link."""

import json
import platform
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import distributions
from itertools import chain
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from medsift.core.claims import MARGIN, RESAMPLES
from medsift.report import experiments, findings
from medsift.report.experiments import CompoundResults, GeneResults
from medsift.report.links import Site, sites_for
from medsift.report.sources import name_sources
from medsift.report.tables import Results

MISSING = "–"
PACKAGES = (
    *("medsift", "snakemake", "numpy", "scipy", "scikit-learn", "pandas", "pyarrow", "duckdb"),
    *("matplotlib", "torch", "transformers"),
)


def build_report(
    results: Results, settings: Mapping[str, Any], is_example: bool, day: str
) -> tuple[str, dict[str, str]]:
    """The page, and the SVG of each plot in it."""
    genes = GeneResults.of(results) if "gene_metrics" in results else None
    compounds = CompoundResults.of(results) if "compound_metrics" in results else None
    figures = _draw(genes, compounds) if genes or compounds else {}
    environment = Environment(
        loader=PackageLoader("medsift.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    environment.filters.update(
        {
            each.__name__: each
            for each in (number, percent, counted, sentence, embedded, marked, labelled)
        },
        link=partial(link, sites_for(results, settings, is_example)),
    )
    # As globals, so that imported macros see them too.
    environment.globals.update(
        made=results.made,
        is_example=is_example,
        day=day,
        source=name_sources(settings),
        corpus=findings.describe_corpus(results) if "corpus" in results else None,
        heads=findings.find_heads(results),
        rankings=findings.lead_rankings(results),
        dated_test=results.all("dated_test"),
        definitions={row["relation"]: row["definition"] for row in results.all("definitions")},
        genes=genes,
        compounds=compounds,
        figures=figures,
        tallies=findings.sum_tallies(results),
        settings=settings,
        flat_settings=dict(_flatten(settings)),
        versions=_installed_versions(),
        experiments=experiments,
        LIKELY=findings.LIKELY,
        MARGIN=MARGIN,
        RESAMPLES=RESAMPLES,
    )
    return environment.get_template("report.html").render(), figures


def _draw(genes: GeneResults | None, compounds: CompoundResults | None) -> dict[str, str]:
    # Matplotlib takes longer to import than a report without plots takes to write.
    from medsift.report.compound_plots import draw_compounds
    from medsift.report.gene_plots import draw_genes
    from medsift.report.plots import render

    return render(
        chain(draw_genes(genes) if genes else [], draw_compounds(compounds) if compounds else [])
    )


def _flatten(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each setting's dotted name, with its value as a study file would give it."""
    for name, value in settings.items():
        if isinstance(value, Mapping) and value:
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, json.dumps(value, ensure_ascii=False)


def _installed_versions() -> dict[str, str]:
    versions = {name: found.version for name in PACKAGES for found in distributions(name=name)}
    return {"Python": platform.python_version(), **versions}


def link(
    sites: Mapping[str, list[Site]], identifier: str | None, kind: str, text: str | None = None
) -> str | None:
    """`text`, or else the id, linked to the first site of that kind that knows the id."""
    for site in sites.get(kind, []):
        if identifier and re.fullmatch(site.pattern, identifier):
            address = site.address.format(quote(identifier, safe=":/"))
            return Markup('<a href="{}">{}</a>').format(address, text or identifier)
    return text or identifier


def number(value: float | None, digits: int = 0, signed: bool = False) -> str:
    if value is None:
        return MISSING
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def percent(share: float | None, digits: int = 0) -> str:
    return MISSING if share is None else f"{number(100 * share, digits)}%"


def counted(count: float, singular: str, plural: str = "") -> str:
    """As in "1 class" and "2,000 classes"."""
    return f"{number(count)} {singular if round(count) == 1 else plural or singular + 's'}"


def sentence(note: str) -> str:
    """A table's note, with a capital and a full stop."""
    return f"{note[:1].upper()}{note[1:].rstrip('.')}."


def embedded(svg: str) -> str:
    """An address that holds the image. As an image, an SVG can run and fetch nothing."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()


def marked(sentence: str | None, names: Sequence[str]) -> Markup:
    """The sentence, with these names marked wherever they stand."""
    choice = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({choice or '(?!)'})(?!\w)", sentence or "")
    return Markup().join(
        Markup("<mark>{}</mark>").format(part) if place % 2 else part
        for place, part in enumerate(parts)
    )


def labelled(rows: Markup, labels: Sequence[str]) -> Markup:
    """Table rows whose cells carry their column's name, which a phone shows beside each."""

    def label(row: str) -> str:
        names = map(escape, labels)
        return re.sub("<td", lambda _: f'<td data-label="{next(names)}"', row)

    return Markup("<tr".join(map(label, str(rows).split("<tr"))))
