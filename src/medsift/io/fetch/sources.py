"""What a study's input names stand for, and where the remote ones are kept."""

import hashlib
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from medsift.core.errors import InputError


def is_remote(source: str) -> bool:
    return source.lower().startswith(("http://", "https://", "pubmed:", "pypi:"))


def local_path(source: str) -> str:
    """The file that holds a source. A remote one may not have been fetched yet."""
    if source.lower().startswith("pubmed:"):
        if not (query := source.partition(":")[2].strip()):
            raise InputError(source, "the query is empty", 'Write it as "pubmed:yeast[MH]"')
        return f"downloads/pubmed/{stable_name(query, query)}/records.xml.gz"
    if is_remote(source):
        parts = urlsplit(source)
        name = re.sub(r"[^\w.-]", "_", PurePosixPath(unquote(parts.path)).name, flags=re.ASCII)
        return f"downloads/files/{stable_name(parts.hostname or '', source)}/{name or 'index'}"
    if "://" in source:
        raise InputError(source, "only http and https are fetched", "Use the https:// address")
    path = Path(source).expanduser()
    if not path.exists():
        fix = f"Check the name; relative paths start from {Path.cwd()}"
        raise InputError(source, "there is no such file", fix)
    return str(path)


def stable_name(label: str, identity: str) -> str:
    """A file name that people can recognise by `label`, and that only `identity` has."""
    digest = hashlib.sha256(identity.encode(errors="surrogateescape")).hexdigest()[:10]
    words = "-".join(re.findall("[A-Za-z0-9]+", label))[:40]
    return f"{words}-{digest}".lstrip("-")
