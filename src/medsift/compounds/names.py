"""Picks models by their names."""

from collections.abc import Collection


def deepest_mesh(models: Collection[str]) -> str:
    """The model that stands for MeSH in claims and curves. The paper's is its deepest too."""
    return max((model for model in models if model.startswith("mesh")), default="mesh6")


def curve_models(models: Collection[str]) -> list[str]:
    """One of each kind, since the MeSH levels learn alike."""
    kinds = ("lexical-lr", "lexical-nn", deepest_mesh(models), "best")
    return [model for model in kinds if model in models]
