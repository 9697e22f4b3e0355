"""Fills the templates. Every value is escaped, and only a well-formed id becomes a link."""

import re
from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_SITES = {
    "pubmed": (re.compile(r"[1-9][0-9]{0,7}"), "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    "mesh": (re.compile(r"D[0-9]{6,9}"), "https://meshb.nlm.nih.gov/record/ui?ui={}"),
    "go": (re.compile(r"GO:[0-9]{7}"), "https://amigo.geneontology.org/amigo/term/{}"),
}
MISSING = "–"


def render_page(**context: Any) -> str:
    environment = Environment(
        loader=PackageLoader("medsift.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    environment.filters.update(link=link, number=number, counted=counted, embedded=embedded)
    # As globals, so that imported macros see them too.
    environment.globals.update(context)
    return environment.get_template("report.html").render()


def link(identifier: str | None, site: str | None, text: str | None = None) -> str | None:
    """`text`, or else the id, linked to `site` if the id is one of that site's."""
    text = text or identifier
    if site and identifier:
        pattern, address = _SITES[site]
        if pattern.fullmatch(identifier):
            return Markup('<a href="{}">{}</a>').format(address.format(identifier), text)
    return text


def number(value: float | None, digits: int = 0, signed: bool = False) -> str:
    if value is None:
        return MISSING
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def counted(count: float, singular: str, plural: str = "") -> str:
    """As in "1 class" and "2,000 classes"."""
    return f"{number(count)} {singular if round(count) == 1 else plural or singular + 's'}"


def embedded(svg: str) -> str:
    """An address that holds the image. As an image, an SVG can run and fetch nothing."""
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
