"""Ranked terminology, gene classes and noun-compound relations from Medline abstracts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from medsift.api.terms import extract_terms as extract_terms
    from medsift.api.terms import find_acronyms as find_acronyms
    from medsift.api.terms import tag_tokens as tag_tokens

_MODULES = {
    "GeneIndex": "genes",
    "annotate": "annotations",
    "classify_compounds": "compounds",
    "extract_terms": "terms",
    "find_acronyms": "terms",
    "link_terms": "placement",
    "read_abstracts": "abstracts",
    "tag_tokens": "terms",
}
__all__ = [*_MODULES]


def __getattr__(name: str) -> Any:
    """Each name loads on first use, since every job of the workflow imports this package."""
    if name not in _MODULES:
        raise AttributeError(f"module 'medsift' has no attribute {name!r}")
    return getattr(import_module(f"medsift.api.{_MODULES[name]}"), name)
