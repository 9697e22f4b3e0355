"""Moves what the current study did not make out of results/, into a folder beside it."""

from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path
from shutil import copy2, move

from medsift.jobs.recipes import Recipe, paths_of, read_recipe

RESULTS = Path("results")
RECIPES = RESULTS / "work/recipes"
SETTINGS = RESULTS / "settings.yaml"
EARLIER = Path("earlier-results")


def current_files(
    wanted: Iterable[str], just_run: Collection[Path], is_unchanged: Callable[[Recipe], bool]
) -> set[str]:
    """What the up-to-date jobs behind the wanted files wrote.

    `just_run` are the recipes that this run has seen to. Any other job is up to date if the study
    would give it the same recipe, and it ran after that recipe and all its inputs were written.
    """
    recipes = {path: read_recipe(path) for path in sorted(RECIPES.rglob("*.json"), key=_written)}
    maker = {file: path for path, recipe in recipes.items() for file in paths_of(recipe["outputs"])}

    @cache
    def is_current(path: Path) -> bool:
        recipe = recipes[path]
        if path in just_run:
            return True
        if not is_unchanged(recipe):
            return False
        inputs = [file for file in paths_of(recipe["inputs"]) if file in maker]
        newest = max(map(_written, [str(path), *inputs]))
        upstream = [is_current(maker[file]) for file in inputs]
        return all(upstream) and min(map(_written, paths_of(recipe["outputs"]))) >= newest

    reached: set[Path] = set()
    waiting = [*just_run, *(maker[file] for file in wanted if file in maker)]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += (maker[file] for file in paths_of(recipes[path]["inputs"]) if file in maker)
    current = (recipes[path] for path in reached if is_current(path))
    return {file for job in current for file in [*paths_of(job["outputs"]), *job["records"]]}


def set_aside(files: Collection[Path]) -> Path:
    """Move these results to a new folder, with the settings that made them, and return it."""
    now = f"{datetime.now():%Y-%m-%d-%H%M%S}"
    names = (EARLIER / (f"{now}-{number}" if number else now) for number in count())
    folder = next(name for name in names if not name.exists())
    for file in files:
        place = folder / file.relative_to(RESULTS)
        place.parent.mkdir(parents=True, exist_ok=True)
        move(file, place)
        for parent in file.parents[:-2]:
            if not any(parent.iterdir()):
                parent.rmdir()
    if SETTINGS.exists():
        copy2(SETTINGS, folder)
    return folder


def _written(file: str | Path) -> int:
    return Path(file).stat().st_mtime_ns if Path(file).exists() else 0
