"""The MeSH and ontology files that a function is given."""

from collections.abc import Iterable
from pathlib import Path

from medsift.io.readers.mesh import read_mesh
from medsift.ontology.thesaurus import Thesaurus
from medsift.terminology.extractor import Mesh
from medsift.terminology.placement.placer import Placer

Files = str | Path | Iterable[str | Path] | None


def as_paths(files: Files) -> list[Path]:
    listed = [files] if isinstance(files, str | Path) else files or []
    return [Path(file).expanduser() for file in listed]


def load_mesh(files: Files) -> Mesh:
    """MeSH from these files, or else the bundled one."""
    if not (paths := as_paths(files or None)):
        return Mesh.bundled()
    records = read_mesh(*paths)
    return Mesh(Thesaurus.of_mesh(records), lambda: Placer(records))
