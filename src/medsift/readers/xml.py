"""Parses XML of any size as independent blocks of whole records.

Cutting the stream at the records' end tags bounds memory and lets blocks go to other cores.
The prolog never reaches the parser, so no DTD is fetched and no entity can be declared.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lxml import etree

from medsift.errors import InputError
from medsift.readers.files import MAX_RECORD, open_bytes, read_head, too_large

BLOCK_BYTES = 1 << 20

_PROLOG = rb"(?:\s++|\xef\xbb\xbf|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+"
_ROOT = re.compile(_PROLOG + rb"<([A-Za-z][\w:.-]*)(?:\s[^<>]*|/)?>", re.DOTALL)
_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w-]+)")
# PubMed's DTD declares the MathML prefix, so a file need not.
_OPENING = (
    b'<?xml version="1.0" encoding="%s"?><block xmlns:mml="http://www.w3.org/1998/Math/MathML">'
)
_INTACT = "Download or export it again"


def root_name(head: bytes) -> str:
    """The name of the root element of a file that starts like this, or "" if it is not XML."""
    match = _ROOT.match(head)
    return match[1].decode() if match else ""


def read_blocks(path: Path, records: Sequence[str]) -> Iterator[bytes]:
    """Well-formed documents that together hold the root's children, named in `records`.

    Several documents in one file, as a loop over efetch writes them, read as one.
    """
    head = read_head(path)
    if b"<!ENTITY" in head:
        problem = "declares XML entities, which are never expanded"
        raise InputError(path, problem, "Use the file as NLM publishes it")
    root = root_name(head).encode()
    declared = _ENCODING.match(head)
    opening = _OPENING % (declared[1] if declared else b"UTF-8")
    ends = [f"</{name}>".encode() for name in records]
    bare = root.decode() in records  # Records with no element around them.
    rest = b""
    with open_bytes(path) as file:
        while chunk := file.read(BLOCK_BYTES):
            rest += chunk
            if cut := _after_last(rest, ends):
                block, rest = rest[:cut], rest[cut:]
                yield opening + _without_wrapping(block, b"" if bare else root) + b"</block>"
            elif len(rest) > MAX_RECORD:
                raise too_large(path, "a record")
    closed = bare or re.search(rb"</%s\s*>|<%s\s*/>" % (root, root), rest)
    if not closed:
        raise InputError(path, f"is cut off: <{root.decode()}> is never closed", _INTACT)
    yield opening + _without_wrapping(rest, b"" if bare else root) + b"</block>"


def parse_block(path: Path, block: bytes) -> etree._Element:
    """The parent of a block's records. libxml2 refuses more than 256 levels of nesting."""
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        return etree.fromstring(block, parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+(, column \d+)?|, use XML_PARSE_HUGE.*", "", error.msg).strip()
        raise InputError(path, f"is cut off or is not well-formed XML ({cause})", _INTACT) from None


def _after_last(data: bytes, ends: Sequence[bytes]) -> int:
    cut = 0
    for end in ends:
        if (place := data.rfind(end, cut)) >= 0:
            cut = place + len(end)
    return cut


def _without_wrapping(block: bytes, root: bytes) -> bytes:
    """Drop prologs and the root's tags."""
    tags = rb"|/?%s(?:\s[^>]*|/)?>" % root if root else b""
    if not any(mark in block for mark in ([root] if root else [b"<?xml", b"<!DOCTYPE"])):
        return block
    return re.sub(rb"<(?:\?xml\s[^>]*>|!DOCTYPE[^>]*>%s)" % tags, b"", block)
