"""Parses XML of any size as independent blocks of whole records.

Cutting the stream at the records' end tags bounds memory and lets blocks go to other cores.
The prolog never reaches the parser, so no DTD is fetched and no entity can be declared.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from medsift.core.errors import InputError
from medsift.io.readers.files import MAX_RECORD, is_utf16, open_bytes, read_head, too_large

BLOCK_BYTES = 1 << 18  # Small enough to stay in the processor's cache.

_PROLOG = rb"(?:\s++|\xef\xbb\xbf|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(_PROLOG + rb"<([A-Za-z][\w:.-]*)(?:\s[^<>]*|/)?>", re.DOTALL)
_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w-]+)")
# PubMed's DTD declares the MathML prefix, so a file need not.
_WRAPPER = (
    b'<?xml version="1.0" encoding="%s"?>'
    b'<records xmlns:mml="http://www.w3.org/1998/Math/MathML">%s</records>'
)
_INTACT = "Download or export it again"


def root_name(head: bytes) -> str:
    """The name of the root element of a file that starts like this, or "" if it is not XML."""
    match = _ROOT.match(head)
    return match[1].decode() if match else ""


@dataclass(frozen=True)
class Block:
    """Some whole records, and any prolog or tag of the root that stands among them."""

    path: Path
    data: bytes
    root: bytes  # Empty when the records have no element around them.
    encoding: bytes

    def parse(self) -> etree._Element:
        """The records' parent. libxml2 refuses more than 256 levels of nesting."""
        parser = etree.XMLParser(
            resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
        )
        try:
            return etree.fromstring(_WRAPPER % (self.encoding, self._records()), parser)
        except etree.XMLSyntaxError as error:
            cause = re.split(r",? line \d|,? (?:use|try) XML_PARSE", error.msg)[0].strip()
            problem = f"is cut off or is not well-formed XML ({cause})"
            raise InputError(self.path, problem, _INTACT) from None

    def _records(self) -> bytes:
        if (self.root or b"<?xml") not in self.data and b"<!DOCTYPE" not in self.data:
            return self.data
        tags = rb"|/?%s(?:\s[^>]*|/)?>" % self.root if self.root else b""
        return re.sub(rb"<(?:\?xml\s[^>]*>|!DOCTYPE[^>]*>%s)" % tags, b"", self.data)


def read_blocks(path: Path, records: Sequence[str]) -> Iterator[Block]:
    """Blocks that together hold the root's children, which `records` names.

    Several documents in one file, as a loop over efetch writes them, read as one.
    """
    head = read_head(path)
    if b"<!ENTITY" in head:
        problem = "declares XML entities, which are never expanded"
        raise InputError(path, problem, "Use the file as NLM publishes it")
    root = b"" if root_name(head) in records else root_name(head).encode()
    declared = _ENCODING.match(head)
    wide = is_utf16(path)  # As PowerShell saves it, whatever it declares.
    encoding = declared[1] if declared and not wide else b"UTF-8"
    ends = [f"</{name}>".encode() for name in records]
    rest = b""
    with open_bytes(path) as file:
        stream = codecs.EncodedFile(file, "utf_8", "utf_16", "replace") if wide else file
        while chunk := stream.read(BLOCK_BYTES):
            rest += chunk
            cut = _after_last(rest, ends)
            if (cut or len(rest)) > MAX_RECORD:
                raise too_large(path, "a record")
            if cut:
                yield Block(path, rest[:cut], root, encoding)
                rest = rest[cut:]
    if root and not re.search(rb"(?:</%s\s*|<%s\s*/)>[^<]*(?:<!--|\Z)" % (root, root), rest):
        raise InputError(path, f"is cut off: <{root.decode()}> is never closed", _INTACT)
    yield Block(path, rest, root, encoding)


def _after_last(data: bytes, ends: Sequence[bytes]) -> int:
    cut = 0
    for end in ends:
        if (place := data.rfind(end, cut)) >= 0:
            cut = place + len(end)
    return cut
