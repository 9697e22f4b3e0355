"""Fingerprints of the code that a job runs, so that an edit reruns just the jobs it affects.

Snakemake watches a rule's script, but not the modules that the script imports.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent

# Parsing every module would double the time that the workflow takes to start.
_IMPORT = re.compile(
    r"^ *(?:import (medsift[\w.]*)|from (medsift[\w.]*) import (\([^)]*|.*))", re.MULTILINE
)


def hash_code(script: Path, package: Path = PACKAGE) -> str:
    """A hash of the script, the modules it reaches, and the bundled files that they name."""
    reached, waiting = set(), [script]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _needs(path, package)
    # Only contents count, so moving or reinstalling the project reruns nothing.
    return hashlib.sha256(b"".join(sorted(map(_digest, reached)))).hexdigest()[:16]


@cache
def _needs(path: Path, package: Path) -> list[Path]:
    if path.suffix != ".py":
        return []
    source = path.read_text(encoding="utf-8")
    modules = []
    for whole, parent, names in _IMPORT.findall(source):
        modules += [whole or parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    by_module, data = _contents(package)
    imported = [by_module[module] for module in modules if module in by_module]
    return imported + [file for file in data if file.name in source]


@cache
def _contents(package: Path) -> tuple[dict[str, Path], list[Path]]:
    """The package's modules by name, and its bundled files."""
    modules = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    return modules, [path for path in package.glob("data/**/*") if path.is_file()]


@cache
def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()
