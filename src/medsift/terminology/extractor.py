"""`TermExtractor`: from a corpus's candidates to its ranked terms and their spans."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.terms.candidates import Shard
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.pairs import LINKS
from medsift.annotation.terms.settings import TermSettings
from medsift.core.accounting import Tally
from medsift.core.arrays import Floats, Ints, find, in_one_piece, matches
from medsift.core.parallel import map_in_threads
from medsift.core.saving import load_model, save_model
from medsift.ontology.thesaurus import Thesaurus, bundled_mesh
from medsift.terminology.background import Background, bundled_background
from medsift.terminology.counting import Counted, count_terms
from medsift.terminology.forms import Reading
from medsift.terminology.occurrences import TermRows, find_uses
from medsift.terminology.placement.placer import Placer, bundled_placer
from medsift.terminology.scoring import score_terms
from medsift.text import spans

SCHEMA = pa.schema(
    {"term": pa.string(), "score": pa.float64(), "c_value": pa.float64()}
    | dict.fromkeys(("frequency", "documents"), pa.int64())
    | dict.fromkeys(("variants", "mesh", "mesh_heading", "type", "broader"), pa.string())
    | {"alone": pa.int64(), "specificity": pa.float64(), "trend": pa.float64()}
    | dict.fromkeys(("example", "example_document"), pa.string())
)
SPANS = spans.SCHEMA.append(pa.field("nested", pa.bool_()))
KIND, FORMAT_VERSION = "term extractor", 1
TERMS_AT_ONCE = 125_000


class Mesh(NamedTuple):
    """One edition of MeSH, to link terms to and to place the others in."""

    thesaurus: Thesaurus
    placer: Callable[[], Placer]  # It is built while the terms are counted.

    @classmethod
    def bundled(cls) -> "Mesh":
        return cls(bundled_mesh(), bundled_placer)


@dataclass
class TermExtractor:
    """Learns a corpus's terms, and then finds them in that corpus or in any other."""

    settings: TermSettings = field(default_factory=TermSettings)
    terms_: pa.Table = field(init=False, repr=False)  # As `SCHEMA`, best first.
    acronyms_: pa.Table = field(init=False, repr=False)  # The corpus's lexicon of short forms.
    # As `Selection.keys`. Rows past the end of `terms_` are unlisted, but still cover other terms.
    keys_: pa.Table = field(init=False, repr=False)

    def fit(
        self,
        shards: Iterable[Shard],
        mesh: Mesh | None = None,
        tally: Tally | None = None,
        workers: int = 1,
        scratch: Path | None = None,
    ) -> Self:
        """`shards` is read several times, so it is no iterator. Spills go under `scratch`."""
        thesaurus, make_placer = mesh or Mesh.bundled()
        background = bundled_background()
        with ThreadPoolExecutor(1) as pool:
            placer = pool.submit(make_placer) if self.settings.placed else None
            counted = count_terms(
                shards, self.settings, thesaurus, background, tally, workers, scratch
            )
            listed, scores = _rank(counted, background, workers)
            # The model takes a millisecond a term, so it places only the best that MeSH lacks.
            rows = np.flatnonzero(counted.terms["concept"].to_numpy()[listed] < 0)
            rows = rows[: self.settings.placed]
            broader = placer and pool.submit(_place, placer, counted, listed[rows])
            self.terms_ = _table(counted, listed, scores, thesaurus)
        if broader:
            self.terms_ = _with_parents(self.terms_, rows, broader.result(), thesaurus)
        self.keys_, self.acronyms_ = _keys(counted, listed), counted.acronyms
        return self

    def spans(self, shard: Shard, nested: bool = False) -> pa.Table:
        """The outermost terms in text order, with each term's name as its id.

        With `nested`, all occurrences, and a column `nested` that marks the inner ones.
        """
        reading = Reading.of(shard, Glossary.of(self.acronyms_))
        uses = find_uses(reading, TermRows.of(self.keys_).of_forms(reading))
        shown = np.flatnonzero((uses.row < len(self.terms_)) & (uses.alone | nested))
        ids, types = self.terms_.select(["term", "type"]).take(uses.row[shown]).columns
        found = spans.make_spans(
            reading.tokens, uses.first[shown], uses.stop[shown], "term", ids, types
        )
        return found.append_column("nested", [~uses.alone[shown]]) if nested else found

    def save(self, path: str | Path) -> None:
        tables = {"terms": self.terms_, "acronyms": self.acronyms_, "keys": self.keys_}
        save_model(path, KIND, FORMAT_VERSION, tables | {"settings": self.settings.model_dump()})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        parts = load_model(path, KIND, FORMAT_VERSION)
        extractor = cls(TermSettings(**parts["settings"]))
        extractor.terms_, extractor.acronyms_ = parts["terms"], parts["acronyms"]
        extractor.keys_ = parts["keys"]
        return extractor


def _rank(counted: Counted, background: Background, workers: int) -> tuple[Ints, Floats]:
    """The rows of the listed terms, best first, and their scores."""

    def score(rows: Ints) -> Floats:
        return score_terms(counted.terms.take(rows), counted.documents, background)

    listed = np.flatnonzero(counted.terms["is_listed"].to_numpy())
    parts = np.array_split(listed, max(len(listed) // TERMS_AT_ONCE + 1, min(workers, len(listed))))
    scores = np.concatenate(list(map_in_threads(score, parts, workers)))
    ranked = pa.table({"score": scores, "term": counted.terms["term"].take(listed)})
    order = np.asarray(pc.sort_indices(ranked, [("score", "descending"), ("term", "ascending")]))
    return listed[order], scores[order]


def _table(counted: Counted, listed: Ints, scores: Floats, mesh: Thesaurus) -> pa.Table:
    names = [name for name in counted.terms.column_names if name in {*SCHEMA.names, "concept"}]
    tables = counted.examples.of(listed), counted.terms.select(names).take(listed)
    columns = {name: table[name] for table in tables for name in table.column_names}
    columns |= _mesh_columns(tables[1], counted.selection.heads, mesh) | {"score": scores}
    schema = SCHEMA.with_metadata({"min_frequency": str(counted.min_frequency)})
    return pa.table([columns[name] for name in SCHEMA.names], schema=schema)


def _keys(counted: Counted, listed: Ints) -> pa.Table:
    row = np.arange(len(counted.terms), dtype=np.int32) + len(listed)
    row[listed] = np.arange(len(listed))
    keys = counted.selection.keys
    return keys.set_column(1, "row", [row[keys["row"].to_numpy()]])


def _place(placer: Future[Placer], counted: Counted, rows: Ints) -> pa.StringArray:
    columns = counted.terms["term"].take(rows), counted.examples.of(rows)["example"]
    names, examples = map(in_one_piece, columns)
    return placer.result().broader(names, counted.kinds, examples)


def _with_parents(
    terms: pa.Table, rows: Ints, broader: pa.StringArray, mesh: Thesaurus
) -> pa.Table:
    """Where the model is sure, its parents replace the term's ending, and give it its type."""
    is_sure = np.asarray(pc.not_equal(broader, ""))
    is_placed = np.bincount(rows[is_sure], minlength=len(terms)) > 0
    broader = broader.filter(is_sure)
    first = pc.list_element(pc.split_pattern(broader, "|"), 0)
    parents = mesh.concepts.filter(find(mesh.concepts["id"], first) >= 0)
    types = in_one_piece(parents["type"]).take(find(first, in_one_piece(parents["id"])))
    for name, values in (("broader", broader), ("type", types)):
        column = pc.replace_with_mask(in_one_piece(terms[name]), is_placed, values)
        terms = terms.set_column(SCHEMA.get_field_index(name), name, column)
    return terms


def _mesh_columns(terms: pa.Table, heads: pa.Table, mesh: Thesaurus) -> dict[str, pa.ChunkedArray]:
    concept = terms["concept"].to_numpy()
    head = np.full(len(concept), -1)
    head[concept < 0] = _heads(in_one_piece(terms["term"]).filter(concept < 0), heads)

    def column(name: str, rows: Ints) -> pa.ChunkedArray:
        return mesh.concepts[name].take(pa.array(rows, mask=rows < 0)).fill_null("")

    return {
        "mesh": column("id", concept),
        "mesh_heading": column("name", concept),
        "type": column("type", np.maximum(concept, head)),
        "broader": column("id", head),
    }


def _heads(names: pa.StringArray, heads: pa.Table) -> Ints:
    """The concept of each name's longest ending that MeSH has, or -1."""
    known, concepts = pc.utf8_lower(in_one_piece(heads["text"])), heads["concept"].to_numpy()
    head = np.full(len(names), -1)
    left = np.flatnonzero(~matches(names, f" ({'|'.join(LINKS)}|for|with|by|on|from) "))
    rest = pc.utf8_lower(names.take(left))
    while len(left):
        parts = pc.split_pattern(rest, " ", max_splits=1)
        goes_on = np.asarray(parts.value_lengths()) > 1
        left, rest = left[goes_on], parts.values.take(parts.offsets.to_numpy()[1:][goes_on] - 1)
        place = find(rest, known)
        head[left[place >= 0]] = concepts[place[place >= 0]]
        left, rest = left[place < 0], rest.filter(place < 0)
    return head
