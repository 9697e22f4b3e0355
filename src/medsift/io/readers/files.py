"""Opens users' files, whatever their name, compression and encoding."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes
from isal import igzip, isal_zlib

from medsift.core.errors import InputError

HEAD_BYTES = 1 << 16
MAX_RECORD = 16_000_000  # Characters in a line or a record, far more than any real one.

_SAVE_AS_UTF8 = 'Save it as UTF-8; in Excel, choose "CSV UTF-8" or xlsx'
_UNPACK = "Unpack it and give the files inside, plain or gzipped"
_NOT_TEXT = (
    (rb"%PDF-", "is a PDF", "Give its text, or an export from PubMed"),
    (rb"PK\x03\x04", "is a zip archive or an office document", _UNPACK),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf", "is compressed, but not by gzip", _UNPACK),
    (rb"\x1f\x8b", "is gzipped twice", "Unpack it once"),
    (rb"(?s).{257}ustar[\0 ]", "is a tar archive", _UNPACK),
    (rb"(?:.?\0){4}", "is UTF-32, or UTF-16 with no byte-order mark", _SAVE_AS_UTF8),
    (rb"[^\0]*\0", "is not text: it holds NUL bytes", "Check that this is the file you meant"),
    (
        rb"(?i)[^<\w]*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b",
        "is an HTML page, perhaps an error page saved by a failed download",
        "Download the data itself again",
    ),
)
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Best first: nearly any bytes fit the last.
_OPENING_BYTES = 64
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*(?<![\x80-\xff])")  # In any of them.

# A file is streamed, so its first accent may come long after its encoding was chosen. And some,
# such as TAIR's aliases, mix the two encodings.
codecs.register_error(
    "cp1252",
    lambda error: (error.object[error.start : error.end].decode("cp1252", "replace"), error.end),  # type: ignore[union-attr]
)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, inflated as it is read. A damaged gzip raises `InputError`."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
        except OSError as error:
            problem = f"cannot be opened ({error.strerror})"
            raise InputError(path, problem, "Check the path and its permissions") from error
        if not file.peek(2).startswith(b"\x1f\x8b"):
            yield file
            return
        try:
            yield stack.enter_context(igzip.open(file))  # type: ignore[no-untyped-call]
        except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
            problem = "is a gzip file that is cut off or damaged"
            raise InputError(path, problem, "Download or copy it again") from error


def read_head(path: Path) -> bytes:
    """The start of the file's content, from which to tell its format. Refuses an empty file."""
    if not (head := _head(path)):
        raise InputError(path, "is empty", "Export or download it again, or leave it out")
    return head


def is_blank(path: Path) -> bool:
    return not _head(path)


def encoding_of(path: Path) -> str:
    """Python's name for the file's encoding: UTF-8, UTF-16 or Windows-1252."""
    with open_bytes(path) as file:
        return _encoding(file.read(_OPENING_BYTES))


@lru_cache(8)
def _encoding(start: bytes) -> str:
    opening = _WHOLE_CHARACTERS.findall(start)[0]
    fitting = from_bytes(opening, cp_isolation=_ENCODINGS, threshold=math.inf)
    return min((match.encoding for match in fitting), key=_ENCODINGS.index, default="utf_8")


def _head(path: Path) -> bytes:
    with open_bytes(path) as file:
        head = file.read(HEAD_BYTES)
    if _encoding(head[:_OPENING_BYTES]) == "utf_16":
        head = head.decode("utf_16", "ignore").encode()
    return head.removeprefix(codecs.BOM_UTF8).lstrip()


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a text file, with "\\n" for each line end and no byte-order marks.

    Refuses what is plainly not a text file of data, saying what it is instead.
    """
    head = read_head(path)
    for signature, problem, fix in _NOT_TEXT:
        if re.match(signature, head):
            raise InputError(path, problem, fix)
    with open_bytes(path) as file, io.TextIOWrapper(file, encoding_of(path), "cp1252") as text:
        while line := text.readline(MAX_RECORD):
            if len(line) == MAX_RECORD:
                raise too_large(path, "a line")
            yield line.removeprefix("\ufeff")  # Joined files have one each.


def too_large(path: Path, what: str) -> InputError:
    problem = f"has {what} of more than {MAX_RECORD:,} characters"
    return InputError(path, problem, "Check that the file is intact, or split that record")
