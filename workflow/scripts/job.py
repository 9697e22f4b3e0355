"""What every script does around its one library call: paths, threads, the log and errors."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A checkout runs its own library, which a conda environment has no other way to find.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from medsift.errors import PROBLEMS, InputError

# Set before NumPy loads. Jobs share their cores out among workers, and a sum that BLAS splits
# over threads depends on how many there are.
os.environ.update(OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")


def run(snakemake: Any, function: Callable[..., object], **extra: Any) -> None:
    """Call `function` with the rule's named inputs, outputs and params as keyword arguments."""
    logging.basicConfig(
        filename=snakemake.log[0], filemode="w", level="INFO", format="%(asctime)s %(message)s"
    )
    logging.captureWarnings(True)
    files = {**_paths(snakemake.input), **_paths(snakemake.output)}
    settings = {name: value for name, value in snakemake.params.items() if name != "code"}
    try:
        function(**files, **settings, **extra)
    except InputError as error:
        logging.error(error)
        if not PROBLEMS.exists():
            sys.exit(f"\nmedsift: {error}\n")
        with PROBLEMS.open("a", encoding="utf-8") as problems:
            print(*str(error).splitlines(), file=problems)
        sys.exit(1)
    except Exception:
        logging.exception("unexpected error")
        raise


def _paths(files: Any) -> dict[str, Path | list[Path]]:
    return {
        name: Path(value) if isinstance(value, str) else [Path(item) for item in value]
        for name, value in files.items()
    }
