"""Writes a terminology as SKOS, in Turtle."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Column, any_of, matches, rewrite, substitute
from medsift.core.parallel import map_in_threads
from medsift.core.strings import bytes_of, holding

HEADER = """\
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix mesh: <http://id.nlm.nih.gov/mesh/> .
@prefix : <urn:medsift:> .

:terms a skos:ConceptScheme ;
    skos:prefLabel "Terms found by medsift"@en .
"""
LISTS = ("variants", "exact", "close", "broader")


def write_skos(batches: Iterable[pa.RecordBatch], path: Path, workers: int = 1) -> None:
    """A concept per row, from its `term`, its `example` and the columns of `LISTS`.

    Those are joined by "|". All but `variants` hold MeSH ids.
    """
    with path.open("wb") as file:
        file.write(HEADER.encode())
        for concepts in map_in_threads(_concepts, batches, workers):
            file.write(bytes_of(concepts)[1].data)


def _concepts(batch: pa.RecordBatch) -> pa.StringArray:
    term = batch["term"]
    variants, exact, close, broader = (pc.split_pattern(batch[name], "|") for name in LISTS)
    is_other = pc.not_equal(variants.flatten(), term.take(pc.list_parent_indices(variants)))
    parents = _objects(broader, _mesh_ids(broader.flatten()))
    properties = {
        "prefLabel": _literals(term),
        "altLabel": _objects(variants, pc.if_else(is_other, _literals(variants.flatten()), None)),
        "exactMatch": _objects(exact, _mesh_ids(exact.flatten())),
        "closeMatch": _objects(close, _mesh_ids(close.flatten())),
        # The first implies the second, but most programs that read SKOS infer nothing.
        "broadMatch": parents,
        "broader": parents,
        "example": _literals(batch["example"]),
    }
    lines = (_joined(f" ;\n    skos:{name} ", each) for name, each in properties.items())
    opening = _joined("\n<urn:medsift:term:", _escaped(term), "> a skos:Concept")
    ending = " ;\n    skos:inScheme :terms .\n"
    return pc.binary_join_element_wise(opening, *lines, ending, "", null_handling="skip")


def _objects(lists: pa.ListArray, items: pa.StringArray) -> pa.StringArray:
    """Each list's items that are not null, with commas between. Null where there is none."""
    counts = pa.concat_arrays([pa.array([0], pa.int32()), items.is_valid().cast(pa.int32())])
    offsets = pc.cumulative_sum(counts).take(lists.offsets)
    return _null_if_empty(
        pc.binary_join(pa.ListArray.from_arrays(offsets, items.drop_null()), ", ")
    )


def _literals(texts: pa.StringArray) -> pa.StringArray:
    def escape(odd: pa.StringArray) -> pa.StringArray:
        return substitute(substitute(odd, r'["\\]', r"\\\0"), r"[\x00-\x1f]", " ")

    plain = rewrite(texts, holding(texts, lambda it: any_of(it, b'"\\') | (it < 32)), escape)
    return _joined('"', _null_if_empty(plain), '"@en')


def _mesh_ids(ids: pa.StringArray) -> pa.StringArray:
    """A MeSH file without ids has headings in their place, which NLM gives no address."""
    local = _joined("<urn:medsift:mesh:", _escaped(_null_if_empty(ids)), ">")
    return pc.if_else(matches(ids, r"^[CDM]\d+$"), _joined("mesh:", ids), local)


def _escaped(names: pa.StringArray) -> pa.StringArray:
    def encode(odd: pa.StringArray) -> pa.StringArray:
        return pa.array([quote(name, safe=" ") for name in odd.to_pylist()], pa.string())

    is_odd = matches(names.fill_null(""), r"[^\w .~-]")
    return pc.replace_substring(rewrite(names, is_odd, encode), " ", "%20")


def _null_if_empty(texts: pa.StringArray) -> pa.StringArray:
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _joined(*parts: Column | str) -> pa.StringArray:
    return pc.binary_join_element_wise(*parts, "")
