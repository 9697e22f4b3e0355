"""The files that a folder stands for."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# A mirror of NLM's folders holds checksums and a README beside the records.
_NOT_DATA = re.compile(r"^\.|^~\$|^readme\b|\.md5$|_stats\.html$|^(thumbs\.db|desktop\.ini)$", re.I)
_TEXT_SUFFIX = re.compile(r"\.txt(\.gz)?$", re.IGNORECASE)


def files_in(path: Path) -> Iterator[Path]:
    """Every data file below a folder, in order of name. A file stands for itself."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not _NOT_DATA.search(child.name):
            yield from files_in(child)


def text_stem(path: Path) -> str:
    """The name of a file of plain text without its ending, or "" for any other file."""
    stem, endings = _TEXT_SUFFIX.subn("", path.name)
    return stem if endings else ""


def holds_texts(source: str) -> bool:
    return bool(text_stem(Path(source))) or Path(source).is_dir()


def text_root(sources: Iterable[str]) -> str:
    """The deepest folder above all of a corpus's text files. Their paths below it are unique."""
    paths = (Path(source).absolute() for source in sources if holds_texts(source))
    folders = [path if path.is_dir() else path.parent for path in paths]
    return os.path.relpath(os.path.commonpath(map(os.path.normpath, folders))) if folders else ""
