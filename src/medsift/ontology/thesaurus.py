"""A vocabulary such as MeSH or an OBO ontology, with its names indexed."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntFlag
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.core.arrays import Bools, Column, Ints, find, matches, owners, substitute
from medsift.core.bundled import DATA
from medsift.core.obo_term import Term
from medsift.core.saving import load_model, save_model
from medsift.ontology.graph import tree_parents
from medsift.ontology.lexicon import Lexicon
from medsift.ontology.types import mesh_types, obo_type
from medsift.text.atoms import WORDS, uninverted, without_of

BUNDLED_INDEX = DATA / "mesh2024.index"
FORMAT_VERSION = 1

# A record (a descriptor, a supplementary record or an OBO term) has a row for each of its
# concepts, which are its groups of exact synonyms. The preferred concept comes first.
SCHEMA = pa.schema(
    dict.fromkeys(("id", "name", "type"), pa.string())
    | dict.fromkeys(("tree_numbers", "parents"), pa.list_(pa.string()))
    | {"concept": pa.string(), "preferred": pa.bool_()}
)
# Half the size that Parquet's defaults give.
_COMPACT = {
    "compression": "zstd",
    "use_dictionary": ["type", "parents.list.element"],
    "column_encoding": {"id": "DELTA_BYTE_ARRAY", "name": "DELTA_LENGTH_BYTE_ARRAY"},
    "data_page_size": 1 << 25,
    "max_rows_per_page": 1 << 20,
}


class Form(IntFlag):
    """What a key forgets about how a name is written, and where a listed name comes from."""

    CAPITALS = 1  # CAT, ROS, MAPKs
    WORD = 2  # cat, Cycling
    SHORT_PART = 4  # Cyclin G, an ion
    BREAK = 8  # Hand, Foot and Mouth Disease
    PLURAL = 16
    CODE = 32  # COP1, Cop 1, mGlu
    HEADING = 64  # The record's own name.
    REWORDED = 128  # Made here from a listed name.


FORM_BITS = 8
_FORMS = {
    Form.CAPITALS: r"^[A-Z]{1,5}s?$",
    Form.WORD: r"^[A-Za-z][a-z]+$",
    Form.SHORT_PART: r"(?i)(^|\PL)([a-z]{1,2}|the|and|for|can|not)(\PL|$)",
    Form.BREAK: r"[,;:.)\]] | [(\[=<>]",
    Form.PLURAL: r"[^su]s$",
    Form.CODE: r"^([A-Za-z]{1,4}[- ]?(\d{1,3}[A-Za-z]?|[A-Z])|[A-Za-z]{1,3}[A-Z][A-Za-z]{0,2})$",
}
# MeSH's wording, and authors'.
_REWORDINGS = (
    ("Neoplasms?$", "Cancer"),
    (" Neoplasms?$", " Tumor"),
    (" Agents?$", " Drug"),
    (" Diseases?$", " Disorder"),
    (" Disorders?$", " Disease"),
    (" Insufficiency$", " Failure"),
    ("^Kidney ", "Renal "),
    (r"\b([BT])[- ]Lymphocyte", r"\1 Cell"),
    ("-Positive T-Lymphocyte", "+ T Cell"),
)
# Such a name is also written in its listed order: "Diabetes Mellitus, Type 2".
_NOT_INVERTED = r"(?i), (type |\S*\d\S*$)|, .*\band "


@dataclass(frozen=True)
class Thesaurus:
    concepts: pa.Table  # As `SCHEMA`.
    lexicon: Lexicon  # A target is a row of `concepts`, followed by the bits of the name's `Form`.

    @classmethod
    def of(cls, concepts: pa.Table, names: pa.StringArray, row: Ints) -> "Thesaurus":
        """Each name is one of its `row` of `concepts`. Of equal names, the first is found first."""
        is_heading = np.asarray(pc.equal(names, concepts["name"].take(row)))
        wordings, source, is_reworded = _wordings(names)
        form = forms_of(wordings) | Form.REWORDED.value * is_reworded
        form |= Form.HEADING.value * (is_heading[source] & ~is_reworded)
        targets = (row[source] << FORM_BITS | form).astype(np.int32)
        return cls(concepts.cast(SCHEMA).combine_chunks(), Lexicon.of(wordings, targets))

    @classmethod
    def of_mesh(cls, mesh: pa.Table) -> "Thesaurus":
        """From the table that `read_mesh` gives."""
        entry_terms = mesh["entry_terms"].combine_chunks()
        names = pa.concat_arrays([mesh["heading"].combine_chunks(), entry_terms.flatten()])
        record = np.append(np.arange(len(mesh)), owners(np.asarray(entry_terms.value_lengths())))
        of_entries = mesh["entry_concepts"].combine_chunks().flatten()
        concept = pc.dictionary_encode(pa.chunked_array([*mesh["concept"].chunks, of_entries]))
        concept = concept.combine_chunks()
        pair = record << 32 | concept.indices.to_numpy()
        first_name = np.unique(pair, return_index=True)[1]
        first_name = first_name[np.lexsort((first_name, record[first_name]))]

        records = [mesh["id"], mesh["heading"], mesh_types(mesh), mesh["tree_numbers"]]
        records.append(_mesh_parents(mesh))
        columns = [column.take(record[first_name]) for column in records]
        columns += [concept.take(first_name), first_name < len(mesh)]
        row = find(pair, pair[first_name])
        is_supplementary = np.asarray(pc.list_value_length(mesh["mapped_to"]))[record] > 0
        is_entry_term = np.arange(len(names)) >= len(mesh)
        order = np.lexsort((first_name[row] >= len(mesh), is_entry_term, is_supplementary))
        return cls.of(pa.table(columns, names=SCHEMA.names), names.take(order), row[order])

    @classmethod
    def of_obo(cls, terms: Iterable[Term]) -> "Thesaurus":
        """The terms in use, by their names and exact synonyms."""
        kept = list({it.term: it for it in terms if it.name and not it.obsolete}.values())
        rows: Iterable[tuple[Any, ...]] = (
            (it.term, it.name, obo_type(it.term, it.namespace), [], it.parents, "", True)
            for it in kept
        )
        concepts = [dict(zip(SCHEMA.names, row, strict=True)) for row in rows]
        names = [it.name for it in kept] + [name for it in kept for name in it.exact_synonyms]
        synonym_of = owners(np.array([len(it.exact_synonyms) for it in kept], int))
        row = np.append(np.arange(len(kept)), synonym_of)
        return cls.of(pa.Table.from_pylist(concepts, SCHEMA), pa.array(names, pa.string()), row)

    def save(self, path: str | Path, compression_level: int = 3) -> None:
        save_model(path, "thesaurus", FORMAT_VERSION, self.parts(compression_level))

    @classmethod
    def load(cls, path: str | Path) -> "Thesaurus":
        return cls.from_parts(load_model(path, "thesaurus", FORMAT_VERSION))

    def parts(self, compression_level: int = 3) -> dict[str, Any]:
        packed = pa.BufferOutputStream()
        pq.write_table(self.concepts, packed, compression_level=compression_level, **_COMPACT)
        return {"concepts": np.frombuffer(packed.getvalue(), np.uint8), **self.lexicon.arrays()}

    @classmethod
    def from_parts(cls, parts: dict[str, Any]) -> "Thesaurus":
        concepts = pq.ParquetFile(pa.BufferReader(parts.pop("concepts").data)).read()
        return cls(concepts.combine_chunks(), Lexicon(**parts))

    @cached_property
    def record(self) -> Ints:
        """Per row: the row of its record's preferred concept."""
        preferred = np.asarray(self.concepts["preferred"])
        return np.maximum.accumulate(np.arange(len(preferred), dtype=np.int32) * preferred)

    def rows(self, entries: Ints) -> Ints:
        """The row of `concepts` that each entry of the lexicon names."""
        return self.lexicon.target[entries] >> FORM_BITS

    def forms(self, entries: Ints) -> Ints:
        return self.lexicon.target[entries].astype(np.uint8)

    def named(self, entries: Ints) -> tuple[Ints, Ints]:
        """`rows` and `forms`, where an entry of -1 gives the row -1."""
        targets = np.full(len(entries), -1 << FORM_BITS, np.int32)
        targets[entries >= 0] = self.lexicon.target[entries[entries >= 0]]
        return targets >> FORM_BITS, targets.astype(np.uint8)

    def find(self, names: Column, cased: bool = True) -> Ints:
        """The row of `concepts` that has each name, or -1. Unless `cased`, "dna" finds DNA."""
        names = names.combine_chunks() if isinstance(names, pa.ChunkedArray) else names
        found = np.full(len(names), -1, np.int32)
        for reword, applies in ((uninverted, ""), (without_of, " of "), (_same, ", ")):
            left = np.flatnonzero((found < 0) & matches(names, applies))
            wording = reword(names.take(left))
            firsts = self.lexicon.find(WORDS.keys(wording).value)
            hit = np.flatnonzero(firsts >= 0)
            found[left[hit]] = self.named(self.choose(firsts[hit], wording.take(hit), cased))[0]
        return found

    def link(self, names: Column, cased: bool = True) -> pa.Table:
        """Each name's row of `concepts`, which is all null if there is none."""
        row = self.find(names, cased)
        return self.concepts.take(pa.array(row, mask=row < 0))

    def choose(self, firsts: Ints, written: pa.StringArray, cased: bool = True) -> Ints:
        """Among the entries of each key, the one that fits how it was written, or -1."""
        return self.choose_by_form(firsts, forms_of(written), cased)

    def choose_by_form(self, firsts: Ints, forms: Ints, cased: bool = True) -> Ints:
        which, entry = self.lexicon.senses(firsts)
        text, name = forms[which], self.forms(entry)
        fits = np.flatnonzero(~_clash(text, name, cased))
        other_case = has(text ^ name, Form.CAPITALS)[fits]
        best = fits[np.lexsort((other_case, has(name[fits], Form.REWORDED)))][::-1]
        chosen = np.full(len(firsts), -1, np.int32)
        chosen[which[best]] = entry[best]
        return chosen


@cache
def bundled_mesh() -> Thesaurus:
    """MeSH 2024, with its supplementary records."""
    return Thesaurus.load(BUNDLED_INDEX)


def forms_of(names: pa.StringArray) -> Ints:
    form = np.zeros(len(names), np.int32)
    for flag, pattern in _FORMS.items():
        form |= flag.value * matches(names, pattern)
    return form


def _clash(text: Ints, name: Ints, cased: bool) -> Bools:
    """Whether two spellings of one key are different words: CAT and cat, cycling and Cyclin G."""
    clash: Bools = has(text, Form.BREAK) & ~has(name, Form.BREAK)
    for one, other in ((text, name), (name, text)):
        is_cut = has(other, Form.SHORT_PART) & ~has(other, Form.WORD | Form.CAPITALS)
        clash |= has(one, Form.WORD) & (is_cut | cased & has(other, Form.CAPITALS))
    return clash


def has(forms: Ints, flags: Form) -> Bools:
    """Which forms have any of these flags."""
    return forms & flags.value > 0


def _wordings(names: pa.StringArray) -> tuple[pa.StringArray, Ints, Bools]:
    """The names as a text would have them: each wording, its name's place, and if it is made up."""
    plain = uninverted(names)
    as_listed = np.flatnonzero(matches(names, _NOT_INVERTED))
    with_of = np.flatnonzero(matches(plain, " of "))
    wordings = [plain, names.take(as_listed), without_of(plain.take(with_of))]
    sources = [np.arange(len(names)), as_listed, with_of]
    some = np.flatnonzero(matches(plain, "|".join(listed for listed, _ in _REWORDINGS)))
    for listed, usual in _REWORDINGS:
        sources.append(some[matches(plain.take(some), listed)])
        wordings.append(substitute(plain.take(sources[-1]), listed, usual))
    source = np.concatenate(sources)
    is_reworded = np.arange(len(source)) >= len(names) + len(as_listed)
    return pa.concat_arrays(wordings), source, is_reworded


def _mesh_parents(mesh: pa.Table) -> pa.ListArray:
    """A descriptor's parents in the tree, and the descriptors that a record is mapped to."""
    mapped = mesh["mapped_to"].combine_chunks()
    return pc.if_else(pc.equal(mapped.value_lengths(), 0), tree_parents(mesh), mapped)


def _same(names: pa.StringArray) -> pa.StringArray:
    return names
