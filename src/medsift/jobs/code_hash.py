"""Fingerprints of the code that a job runs, so that an edit reruns just the jobs it affects."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

# Parsing every module would double the time that the workflow takes to start.
_IMPORT = re.compile(
    r"^ *(?:import (medsift[\w.]*)|from (medsift[\w.]*) import (\([^)]*|.*))", re.MULTILINE
)


@cache
def hash_code(module: str, package: Path = PACKAGE) -> str:
    """A hash of the module, those that it reaches, and the bundled files that they name."""
    reached, waiting = set(), [_contents(package)[0][module]]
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
    # Importing a module runs the `__init__.py` of each package above it. The root's is lazy.
    parts = (module.split(".") for module in modules)
    modules = [".".join(part[:depth]) for part in parts for depth in range(2, len(part) + 1)]
    imported = [by_module[module] for module in modules if module in by_module]
    return imported + [file for file in data if _is_named(file, path, source)]


def _is_named(file: Path, module: Path, source: str) -> bool:
    """A bundled file counts by its name, and a folder of templates beside a module by its own."""
    parts, depth = file.parts, len(module.parts) - 1  # Tuples, since paths compare slowly.
    if parts[:depth] == module.parts[:depth]:
        return f'"{parts[depth]}"' in source
    return parts[-2] == "data" and parts[-1] in source


@cache
def _contents(package: Path) -> tuple[dict[str, Path], list[Path]]:
    """The package's modules by name, and its bundled files."""
    files = list(package.rglob("*"))
    modules = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path
        for path in files
        if path.suffix == ".py"
    }
    return modules, [
        path for path in files if path.is_file() and path.suffix not in (".py", ".pyc")
    ]


@cache
def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()
