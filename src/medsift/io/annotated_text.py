"""Writes documents with their concepts and genes, as PubTator text or BioC XML.

Both formats count a title, one separator and the abstract, as spans do.
"""

import re
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import find, offsets_of

Shard = tuple[pa.RecordBatch, pa.Table]  # Documents, and their spans in the same order.

# Each becomes one space, so that offsets hold: XML forbids some, and the others end a line.
_UNWRITABLE = r"[\x00-\x1f\x85\x{2028}\x{2029}\x{fffe}\x{ffff}]"
_BIOC_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source>medsift</source><date></date><key>BioC.key</key>
"""


class _Mention(NamedTuple):
    start: int
    end: int
    type: str
    id: str


def write_pubtator(shards: Iterable[Shard], file: IO[bytes]) -> None:
    for document, title, abstract, mentions in _documents(shards):
        name, text = re.sub(r"[|\s]", "_", document), f"{title} {abstract}"
        lines = [f"{name}|t|{title}\n{name}|a|{abstract}\n"]
        lines += (
            f"{name}\t{start}\t{end}\t{text[start:end]}\t{kind}\t{identifier}\n"
            for start, end, kind, identifier in mentions
        )
        file.write("".join([*lines, "\n"]).encode())


def write_bioc(shards: Iterable[Shard], file: IO[bytes]) -> None:
    file.write(_BIOC_HEAD.encode())
    for document, title, abstract, mentions in _documents(shards):
        parts = [f"<document><id>{escape(document)}</id>\n"]
        for section, offset, text in (("title", 0, title), ("abstract", len(title) + 1, abstract)):
            parts.append(
                f'<passage><infon key="type">{section}</infon><offset>{offset}</offset>'
                f"<text>{escape(text)}</text>\n"
            )
            parts += (
                f'<annotation id="{number}"><infon key="type">{kind}</infon>'
                f'<infon key="identifier">{escape(identifier)}</infon>'
                f'<location offset="{start}" length="{end - start}"/>'
                f"<text>{escape(text[start - offset : end - offset])}</text></annotation>\n"
                for number, (start, end, kind, identifier) in enumerate(mentions)
                if offset <= start < offset + len(text)
            )
            parts.append("</passage>\n")
        file.write("".join([*parts, "</document>\n"]).encode())
    file.write(b"</collection>\n")


WRITERS = {"PubTator": write_pubtator, "BioC": write_bioc}


def _documents(shards: Iterable[Shard]) -> Iterator[tuple[str, str, str, list[_Mention]]]:
    for documents, spans in shards:
        spans = spans.filter(pc.field("kind").isin(["concept", "gene"]))
        row = find(spans["document"], documents["id"])
        offsets = offsets_of(np.bincount(row, minlength=len(documents)))
        columns = [spans["start"], spans["end"], pc.ascii_capitalize(spans["type"])]
        mentions = list(map(_Mention, *(it.to_pylist() for it in columns), _plain(spans["id"])))
        texts = (_plain(documents[name]) for name in ("id", "title", "abstract"))
        for number, (document, title, abstract) in enumerate(zip(*texts, strict=True)):
            yield document, title, abstract, mentions[offsets[number] : offsets[number + 1]]


def _plain(texts: pa.StringArray) -> list[str]:
    plain: list[str] = pc.replace_substring_regex(texts, _UNWRITABLE, " ").to_pylist()
    return plain
