"""Opens users' files, whatever their name, compression and encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from isal import igzip, isal_zlib

from medsift.core.errors import InputError

HEAD_BYTES = 1 << 16
MAX_RECORD = 16_000_000  # Characters in a line or a record, far more than any real one.
UNREADABLE = "\ufffd"

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
SAVE_AS_UTF8 = 'Save it as UTF-8; in Excel, choose "CSV UTF-8" or xlsx'
_UNPACK = "Unpack it and give the files inside, plain or gzipped"
_NOT_TEXT = (
    (rb"%PDF-", "is a PDF", "Give its text, or an export from PubMed"),
    (rb"PK\x03\x04", "is a zip archive or an office document", _UNPACK),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf", "is compressed, but not by gzip", _UNPACK),
    (rb"\x1f\x8b", "is gzipped twice", "Unpack it once"),
    (rb"(?s).{257}ustar[\0 ]", "is a tar archive", _UNPACK),
    (rb"(?:.?\0){4}", "is UTF-32, or UTF-16 with no byte-order mark", SAVE_AS_UTF8),
    (rb"[^\0]*\0", "is not text: it holds NUL bytes", "Check that this is the file you meant"),
    (
        rb"(?i)[^<\w]*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b",
        "is an HTML page, perhaps an error page saved by a failed download",
        "Download the data itself again",
    ),
)
# Bytes that no Western text has, but that Japanese, Chinese, Korean or Cyrillic soon would.
_NOT_WESTERN = re.compile(rb"[\x81\x83\x8d\x8f\x90\x9d]|[\xa1-\xa6][\xa1-\xfe]|[\xa1-\xff]{4}")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Reads the bytes that are not UTF-8. Some files, such as TAIR's aliases, mix the two."""
    assert isinstance(error, UnicodeDecodeError)
    if foreign := _NOT_WESTERN.match(error.object, error.start):
        return UNREADABLE, max(error.end, foreign.end())
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252", _as_windows_1252)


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


def is_utf16(path: Path) -> bool:
    with open_bytes(path) as file:
        return file.read(2) in _UTF16_MARKS


def _head(path: Path) -> bytes:
    with open_bytes(path) as file:
        head = file.read(HEAD_BYTES)
    if head.startswith(_UTF16_MARKS):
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
    encoding = "utf_16" if is_utf16(path) else "utf_8"
    with open_bytes(path) as file, io.TextIOWrapper(file, encoding, "cp1252") as text:
        while line := text.readline(MAX_RECORD):
            if len(line) == MAX_RECORD:
                raise too_large(path, "a line")
            yield line.removeprefix("\ufeff")  # Joined files have one each.


def too_large(path: Path, what: str) -> InputError:
    problem = f"has {what} of more than {MAX_RECORD:,} characters"
    return InputError(path, problem, "Check that the file is intact, or split that record")
