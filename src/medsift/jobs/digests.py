"""The SHA-256 of the study's files, remembered so that an idle rerun reads none of them."""

import hashlib
import json
import time
from pathlib import Path

from medsift.core.files import written_whole
from medsift.io.folders import files_in

# A file this fresh could change again within one tick of its file system's clock.
SETTLED_NS = 2_000_000_000


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Digests:
    def __init__(self, memo: Path) -> None:
        self._memo = memo
        self._known: dict[str, list[str]] = json.loads(memo.read_bytes()) if memo.exists() else {}
        self._this_run: dict[str, str] = {}
        self._changed = False

    def of(self, path: Path) -> str | None:
        """For a folder, the digest of what `sha256sum` prints for its files."""
        if not path.is_dir():
            return self._of_file(path) if path.exists() else None
        lines = (f"{self._of_file(file)}  {file.relative_to(path)}\n" for file in files_in(path))
        return hashlib.sha256("".join(lines).encode(errors="replace")).hexdigest()

    def save(self) -> None:
        if self._changed:
            self._memo.parent.mkdir(parents=True, exist_ok=True)
            with written_whole(self._memo) as draft:
                draft.write_text(json.dumps(self._known))
            self._changed = False

    def _of_file(self, path: Path) -> str:
        status = path.stat()
        # `cp -p` and `rsync` can restore a file's size and date, but never its change time.
        state = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        known_state, digest = self._known.get(str(path), ("", ""))
        if known_state == state:
            return digest
        if state not in self._this_run:
            self._this_run[state] = digest_of(path)
            if time.time_ns() - status.st_ctime_ns > SETTLED_NS:
                self._known[str(path)], self._changed = [state, self._this_run[state]], True
        return self._this_run[state]
