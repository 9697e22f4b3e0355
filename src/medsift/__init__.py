"""Ranked terminology, gene classes and noun-compound relations from Medline abstracts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from medsift.api import extract_terms, find_acronyms, tag_tokens

__all__ = ["extract_terms", "find_acronyms", "tag_tokens"]


def __getattr__(name: str) -> Any:
    """The API loads on first use, since every job of the workflow imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'medsift' has no attribute {name!r}")
    return getattr(import_module("medsift.api"), name)
