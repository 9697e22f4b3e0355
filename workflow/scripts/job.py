"""Runs one job from its recipe. Importing this prepares the process for the library."""

import gc
import logging
import os
import sys
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from pathlib import Path

# A checkout runs its own library, which a conda environment has no other way to find.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))
# Jobs share their cores out among workers, and a sum that BLAS splits over threads depends on
# how many there are.
os.environ.update(OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

# Imports and records make many objects but few cycles, so the collector seldom finds anything.
gc.set_threshold(100_000)

import pyarrow as pa

from medsift.core.errors import PROBLEMS, InputError
from medsift.jobs.digests import digest_of
from medsift.jobs.recipes import Recipe, read_recipe, store_recipe


class HiddenPandas:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


# Arrow's first array imports pandas if it can, which doubles the time of a small job.
sys.meta_path.insert(0, HiddenPandas)
pa.array([])
sys.meta_path.remove(HiddenPandas)


def load(recipe_file: str) -> tuple[Recipe, Callable[..., object]]:
    recipe = read_recipe(Path(recipe_file))
    module, _, name = recipe["function"].rpartition(".")
    return recipe, getattr(import_module(module), name)


def run(recipe_file: str, log: str, threads: str) -> bool:
    """Call the recipe's function with its files and settings, and say whether it succeeded."""
    recipe, function = load(recipe_file)
    _add_downloads(recipe, Path(recipe_file))
    logging.basicConfig(filename=log, filemode="w", level="INFO", format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    if PROBLEMS.exists():
        _pass_on_warnings()
    arguments = _paths(recipe["inputs"] | recipe["outputs"]) | recipe["settings"]
    offered = {"workers": int(threads), "digests": recipe["digests"]}
    arguments |= {key: offered[key] for key in offered.keys() & signature(function).parameters}
    if "pandas" in sys.modules:
        pa.table({}).to_pandas()  # This job does use pandas, so let Arrow find it.
    gc.freeze()  # Spares forked workers a copy of the imports.
    try:
        function(**arguments)
    except InputError as error:
        _report(error)
    except Exception as error:
        logging.exception("unexpected error")
        _report(InputError(f"step `{recipe['name']}`", f"{error!r:.300}", _fix_for(error, log)))
    else:
        return True
    return False


def _add_downloads(recipe: Recipe, path: Path) -> None:
    """A file fetched in this run had no digest yet, and the next run would see a change."""
    if fetched := [file for file, digest in recipe["digests"].items() if digest is None]:
        recipe["digests"] |= {file: digest_of(Path(file)) for file in fetched}
        store_recipe(recipe, path)


def _fix_for(error: Exception, log: str) -> str:
    if isinstance(error, MemoryError):
        return "Give the run more memory, or fewer cores"
    if isinstance(error, OSError):
        return f"Check the disk's free space and the file's permissions; {log} has the details"
    return f"This is a fault in medsift: please report it, with {log}"


def _pass_on_warnings() -> None:
    """Our own warnings are about the user's data, so the run ends by repeating them."""
    handler = logging.FileHandler(PROBLEMS, encoding="utf-8", delay=True)
    handler.addFilter(lambda record: record.name == "root" and record.levelname == "WARNING")
    handler.setFormatter(logging.Formatter("warning: %(message)s"))
    logging.getLogger().addHandler(handler)


def _report(error: InputError) -> None:
    logging.error(error)
    if not PROBLEMS.exists():
        print(f"\nmedsift: {error}\n", file=sys.stderr, flush=True)
        return
    with PROBLEMS.open("a", encoding="utf-8") as problems:
        print(*str(error).splitlines(), file=problems)


def _paths(files: dict[str, str | list[str]]) -> dict[str, Path | list[Path]]:
    return {
        name: Path(value) if isinstance(value, str) else [Path(item) for item in value]
        for name, value in files.items()
    }
