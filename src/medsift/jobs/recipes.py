"""A job's recipe: its function, files and settings, and hashes of its code and the user's files.

Snakemake trusts dates and its own metadata, and both can mislead it. So every job has its recipe
as an input, and that file is rewritten exactly when its content changes.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from medsift.core.files import written_whole


class Recipe(TypedDict):
    name: str  # The rule's.
    wildcards: dict[str, str]
    function: str  # Its full dotted name.
    inputs: dict[str, str | list[str]]
    outputs: dict[str, str | list[str]]
    records: list[str]  # Its log and its benchmark.
    settings: dict[str, Any]
    code: str
    digests: dict[str, str | None]  # Of the study's own files. None for one not yet downloaded.


def read_recipe(path: Path) -> Recipe:
    recipe: Recipe = json.loads(path.read_bytes())
    return recipe


def paths_of(files: Mapping[str, str | list[str]]) -> list[str]:
    """All the paths of a recipe's `inputs` or `outputs`."""
    return [path for named in files.values() for path in as_list(named)]


def as_list(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


def is_stored(recipe: Recipe, path: Path) -> bool:
    return path.exists() and path.read_bytes() == _as_json(recipe)


def store_recipe(recipe: Recipe, path: Path) -> None:
    if not is_stored(recipe, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with written_whole(path) as draft:
            draft.write_bytes(_as_json(recipe))


def _as_json(recipe: Recipe) -> bytes:
    return json.dumps(recipe, indent=1).encode()
