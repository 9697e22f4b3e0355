"""`TermExtractor`: from a corpus's candidates to its ranked terms and their spans.

Fitting reads the shards four times: for the acronym lexicon, for the frequency of each candidate,
for the written forms of those that may be terms, and for the occurrences of those that are. What
grows with the corpus goes to a database that spills to disk, so only the terms stay in memory.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from medsift.annotation.terms.candidates import Shard
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.lexicon import build_lexicon, count_acronyms
from medsift.annotation.terms.runs import Context, Kind, is_in
from medsift.annotation.terms.settings import TermSettings
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, find, matches
from medsift.core.database import connect
from medsift.core.parallel import map_in_threads
from medsift.core.progress import progress
from medsift.core.saving import load_model, save_model
from medsift.core.tables import append
from medsift.ontology.thesaurus import Thesaurus, bundled_mesh
from medsift.terminology.background import Background, bundled_background
from medsift.terminology.forms import NESTED, WRITTEN_FORMS, Reading, c_values, count_words
from medsift.terminology.occurrences import (
    COUNTS,
    BestExamples,
    count_uses,
    find_examples,
    find_uses,
    trends,
)
from medsift.terminology.scoring import score_terms
from medsift.terminology.selection import REFUSED, UNIT_FREQUENCY, Selection, select_terms
from medsift.text.keys import Hashes, Keys
from medsift.text.spans import SCHEMA as SPAN_COLUMNS
from medsift.text.spans import make_spans

Result = TypeVar("Result")

SCHEMA = pa.schema(
    {"term": pa.string(), "score": pa.float64(), "c_value": pa.float64()}
    | dict.fromkeys(("frequency", "documents"), pa.int64())
    | dict.fromkeys(("variants", "mesh", "mesh_heading", "type", "broader"), pa.string())
    | {"alone": pa.int64(), "specificity": pa.float64(), "trend": pa.float64()}
    | dict.fromkeys(("example", "example_document"), pa.string())
)
SPANS = SPAN_COLUMNS.append(pa.field("nested", pa.bool_()))
KIND, FORMAT_VERSION = "term extractor", 1

_TOTALS = """
    CREATE TABLE totals AS
    SELECT key, sum(frequency)::BIGINT AS frequency, bit_or(standing) AS standing
    FROM counts GROUP BY key;
    DROP TABLE counts
"""
# How a form stands in its shard.
_PLAIN, _WHOLE, _LINKED, _KNOWN = 1, 2, 4, 8
_MAY_BE_TERMS = f"""
    SELECT key FROM totals
    WHERE standing & {_KNOWN} > 0 OR (standing & {_WHOLE} > 0 AND frequency >= $least)
       OR (standing & {_LINKED} > 0 AND frequency >= greatest($least, {UNIT_FREQUENCY}))
"""
_YEARS = 10_000
PIECE = 0.9


def default_min_frequency(documents: int) -> int:
    """1 below 5,000 documents, and one more for each tenfold growth."""
    return 1 + int(math.log10(max(documents, 500) / 500))


@dataclass
class TermExtractor:
    """Learns a corpus's terms, and then finds them in that corpus or in any other."""

    settings: TermSettings = field(default_factory=TermSettings)
    terms_: pa.Table = field(init=False, repr=False)  # As `SCHEMA`, best first.
    acronyms_: pa.Table = field(init=False, repr=False)  # The corpus's lexicon of short forms.
    # key, and its `row` of `terms_`. Later rows are unlisted terms, which still cover others.
    keys_: pa.Table = field(init=False, repr=False)

    def fit(
        self,
        shards: Iterable[Shard],
        mesh: Thesaurus | None = None,
        tally: Tally | None = None,
        workers: int = 1,
        scratch: Path | None = None,
    ) -> "TermExtractor":
        """`shards` is read several times, so it is no iterator. Spills go under `scratch`."""
        if not next(iter(shards), None):
            shards = [Shard.empty(self.settings)]
        with connect(workers, scratch) as database:
            corpus = Corpus(shards, self.settings, database, mesh or bundled_mesh(), workers)
            terms, keys = corpus.describe(tally or Tally(""))
        listed = np.flatnonzero(corpus.is_listed(terms))
        table = terms.take(listed)
        table = table.append_column("score", [score_terms(table, corpus.size, corpus.background)])
        order = np.asarray(pc.sort_indices(table, [("score", "descending"), ("term", "ascending")]))
        table = table.take(order)
        columns = {name: table[name] for name in table.column_names}
        examples = corpus.examples.of(listed[order])
        columns |= {name: examples[name] for name in examples.column_names}
        metadata = {"min_frequency": str(corpus.min_frequency)}
        self.terms_ = pa.table(
            {n: columns[n] for n in SCHEMA.names}, SCHEMA.with_metadata(metadata)
        )

        row = np.arange(len(terms), dtype=np.int32) + len(listed)
        row[listed[order]] = np.arange(len(listed))
        self.keys_ = keys.set_column(1, "row", [row[keys["row"].to_numpy()]])
        self.acronyms_ = corpus.acronyms
        return self

    def spans(self, shard: Shard, nested: bool = False) -> pa.Table:
        """The outermost terms in text order, with each term's name as its id.

        With `nested`, all occurrences, and a column `nested` that marks the inner ones.
        """
        reading = Reading.of(shard, Glossary.of(self.acronyms_), self.settings.variants)
        uses = find_uses(reading, _rows(reading, self.keys_))
        shown = np.flatnonzero((uses.row < len(self.terms_)) & (uses.alone | nested))
        shown = shown[np.argsort((uses.first[shown].astype(np.int64) << 32) - uses.stop[shown])]
        named = self.terms_.select(["term", "type"]).take(uses.row[shown])
        spans = make_spans(
            shard.tokens, uses.first[shown], uses.stop[shown], "term", *named.columns
        )
        return spans.append_column("nested", [~uses.alone[shown]]) if nested else spans

    def save(self, path: str | Path) -> None:
        tables = {"terms": self.terms_, "acronyms": self.acronyms_, "keys": self.keys_}
        values = {"settings": self.settings.model_dump()}
        save_model(path, KIND, FORMAT_VERSION, tables | values)

    @classmethod
    def load(cls, path: str | Path) -> "TermExtractor":
        parts = load_model(path, KIND, FORMAT_VERSION)
        extractor = cls(TermSettings(**parts.pop("settings")))
        for name, part in parts.items():
            setattr(extractor, f"{name}_", part)
        return extractor


@dataclass
class Corpus:
    """The passes over a corpus, and what each leaves for the next."""

    shards: Iterable[Shard]
    settings: TermSettings
    database: DuckDBPyConnection
    mesh: Thesaurus
    workers: int = 1
    background: Background = field(default_factory=bundled_background)

    def describe(self, tally: Tally) -> tuple[pa.Table, pa.Table]:
        """All that is known of each term but its score and example; and the terms' keys."""
        self.size, self.by_year = 0, np.zeros(_YEARS, np.int64)
        self.acronyms = build_lexicon(
            self.database, self._acronyms(), self._usual_sense, self.settings.variants, tally
        )
        self.min_frequency = self.settings.min_frequency or default_min_frequency(self.size)
        selection = self._select()
        terms = self._count(selection)
        query = f"""SELECT count(*), count(*) FILTER (frequency < {self.min_frequency})
                    FROM totals WHERE standing & {_PLAIN} > 0"""
        [(plain, rare)] = self.database.sql(query).fetchall()
        listed = int(self.is_listed(terms).sum())
        tally.keep("candidates", listed)
        tally.drop("candidates", rare, "rarer than terms.min_frequency")
        tally.drop("candidates", max(plain - rare - listed, 0), "a fragment or a synonym")
        return terms, selection.keys

    def is_listed(self, terms: pa.Table) -> Bools:
        alone, frequency = terms["alone"].to_numpy(), terms["frequency"].to_numpy()
        # "coronary syndrome" now and then lacks its "acute", but is still a piece of that name.
        is_piece = terms["in_name"].to_numpy() >= PIECE * frequency
        is_piece &= np.asarray(pc.equal(terms["mesh"], ""))
        return np.asarray((alone > 0) & (frequency >= self.min_frequency) & ~is_piece)

    def _acronyms(self) -> Iterator[tuple[pa.Table, pa.Table]]:
        for shard in self.shards:
            years = shard.years[shard.keep & (shard.years > 0)].astype(int)
            self.size += int(shard.keep.sum())
            self.by_year += np.bincount(years, minlength=_YEARS)[:_YEARS]
            yield count_acronyms(shard.candidates, shard.keep)

    def _usual_sense(self, short: Hashes, long: Hashes) -> tuple[Ints, Ints]:
        """By the background, or by MeSH where it has the short form as a descriptor's name."""
        mesh, sense = self.mesh, self.background.usual_sense(short, long)
        entries = [mesh.lexicon.find(keys) for keys in (short, long)]
        named = np.flatnonzero(entries[0] >= 0)
        of_short, of_long = (mesh.record[mesh.rows(each[named])] for each in entries)
        agrees = (of_short == of_long) & (entries[1][named] >= 0)
        is_descriptor = (
            np.asarray(pc.list_value_length(mesh.concepts["tree_numbers"].take(of_short))) > 0
        )
        sense[named[is_descriptor & (sense[named] == 0)]] = -1
        sense[named[agrees]] = 1
        return sense, np.where(entries[1] >= 0, mesh.rows(entries[1]), -1)

    def _each(self, step: str, work: Callable[[Reading], Result]) -> Iterator[Result]:
        def read(numbered: tuple[int, Shard]) -> Result:
            return work(self._reading(*numbered))

        done = map_in_threads(read, enumerate(self.shards), self.workers)
        return iter(progress(done, step, unit="shard"))

    def _reading(self, number: int, shard: Shard) -> Reading:
        """Keying a shard is the dearest step of a pass, so later passes reuse the first one's."""
        path = self._spill / f"keys-{number}.npz"
        if path.exists():
            with np.load(path) as stored:
                return Reading(shard, stored["key"], stored["intact"])
        reading = Reading.of(shard, Glossary.of(self.acronyms), self.settings.variants)
        np.savez(path, key=reading.key, intact=reading.intact)
        return reading

    @cached_property
    def _spill(self) -> Path:
        [(folder,)] = (
            self.database.cursor().sql("SELECT current_setting('temp_directory')").fetchall()
        )
        return Path(folder)

    def _select(self) -> Selection:
        for counts in self._each("counting candidates", self._standings):
            append(self.database, "counts", counts)
        self.database.execute(_TOTALS)
        query = self.database.sql(_MAY_BE_TERMS, params={"least": self.min_frequency})
        wanted = query.to_arrow_table()["key"].to_numpy()
        for written in self._each("spelling terms", lambda r: r.written(find(r.key, wanted) >= 0)):
            append(self.database, "written", written)
        forms = self.database.sql(WRITTEN_FORMS).to_arrow_table()
        self.database.execute("DROP TABLE written")
        options = (self.min_frequency, self.settings.variants)
        return select_terms(forms, self.mesh, self.background.units, self._frequencies, *options)

    def _standings(self, reading: Reading) -> pa.Table:
        kind, literal = reading.kind, reading.shard.candidates.forms.literal
        found = reading.occurrences(reading.intact)
        frequency = reading.count(found.form)
        is_whole = reading.count(found.form[is_in(found.context, Context.WHOLE)]) > 0
        is_linked, is_plain = kind == Kind.LINKED.value, kind <= Kind.DEFINED.value
        is_known = (self.mesh.lexicon.find(literal) >= 0) & (is_plain | is_linked)
        is_known[is_linked] |= find(literal[is_linked], self.background.units) >= 0
        standing = _PLAIN * is_plain + _WHOLE * (is_whole & is_plain | reading.defined)
        standing += _LINKED * is_linked + _KNOWN * is_known
        columns = {"key": reading.key, "frequency": frequency, "standing": standing.astype("u1")}
        return pa.table(columns).filter((frequency > 0) | reading.defined)

    def _frequencies(self, keys: Hashes) -> Ints:
        self.database.register("asked", pa.table({"key": keys}))
        query = "SELECT key, frequency FROM totals SEMI JOIN asked USING (key)"
        found = self.database.sql(query).to_arrow_table()
        return np.append(found["frequency"].to_numpy(), 0)[find(keys, found["key"].to_numpy())]

    def _count(self, selection: Selection) -> pa.Table:
        terms, keys = selection.terms, selection.keys
        names, name_keys = terms["term"].combine_chunks(), terms["key"].to_numpy()
        words = count_words(names)
        counts = {name: np.zeros(len(terms), np.int64) for name in COUNTS}
        self.examples = BestExamples.for_terms(len(terms))
        spellings = Keys.of(pc.replace_substring(names, " ", "")).value
        count = partial(
            _count_shard, keys, spellings, np.append(words > 1, False), terms["is_name"].to_numpy()
        )
        for tokens, (rows, found), examples, nesting in self._each("counting terms", count):
            for name in COUNTS:
                counts[name][rows] += found[name]
            self.examples.update(tokens, examples)
            append(self.database, "nesting", nesting)
        nesting = self.database.sql(NESTED).to_arrow_table()
        for name in ("nested", "longer_terms"):
            counts[name] = np.zeros(len(terms), np.int64)
            counts[name][nesting["shorter"].to_numpy()] = nesting[name].to_numpy()

        trend = trends(counts["dated"], counts["year_sum"], self.by_year)
        columns = {
            "term": names,
            "variants": terms["variants"],
            "key": name_keys,
            "words": words,
            "is_refused": terms["concept"].to_numpy() == REFUSED,
            "c_value": c_values(
                words, *(counts[n] for n in ("frequency", "nested", "longer_terms"))
            ),
            "specificity": self.background.specificity(name_keys, counts["documents"], self.size),
            "trend": pa.array(trend, mask=np.isnan(trend)),
        }
        return pa.table(columns | counts | _mesh_columns(selection, self.mesh))


def _rows(reading: Reading, keys: pa.Table) -> Ints:
    """Each form's term, or -1."""
    place = find(reading.key, keys["key"].to_numpy())
    is_unit = np.append(keys["is_unit"].to_numpy(), False)
    place[(reading.kind == Kind.LINKED.value) & ~is_unit.take(place)] = -1
    return np.append(keys["row"].to_numpy(), np.int32(-1)).take(place)


def _count_shard(
    keys: pa.Table, spellings: Hashes, is_phrase: Bools, is_name: Bools, reading: Reading
) -> Any:
    row = _rows(reading, keys)
    uses = find_uses(reading, row)
    # A term goes by its row, and any other candidate by its key.
    term = np.where(row >= 0, row.astype(np.uint64), reading.key)
    is_candidate = (row >= 0) | (reading.kind == Kind.PLAIN.value)
    nesting = reading.nesting(term, is_phrase.take(row), is_candidate)
    examples = find_examples(reading, uses, spellings)
    return reading.shard.tokens, count_uses(reading, uses, is_name), examples, nesting


def _mesh_columns(selection: Selection, mesh: Thesaurus) -> dict[str, pa.ChunkedArray]:
    """A term that MeSH lacks goes under its longest head that MeSH has, and takes its type."""
    concept = selection.terms["concept"].to_numpy()
    known = pc.utf8_lower(selection.linked["text"].combine_chunks())
    head = np.full(len(concept), -1)
    left = np.flatnonzero(concept < 0)
    rest = pc.utf8_lower(selection.terms["term"].combine_chunks().take(left))
    left, rest = left[~matches(rest, _NO_HEAD)], rest.filter(~matches(rest, _NO_HEAD))
    while len(left):
        parts = pc.split_pattern(rest, " ", max_splits=1)
        longer = np.asarray(parts.value_lengths()) > 1
        left, rest = left[longer], parts.values.take(parts.offsets.to_numpy()[1:][longer] - 1)
        place = find(rest, known)
        head[left[place >= 0]] = selection.linked["concept"].to_numpy()[place[place >= 0]]
        left, rest = left[place < 0], rest.filter(place < 0)

    def column(name: str, rows: Ints) -> pa.ChunkedArray:
        return mesh.concepts[name].take(pa.array(rows, mask=rows < 0)).fill_null("")

    return {
        "mesh": column("id", concept),
        "mesh_heading": column("name", concept),
        "type": column("type", np.maximum(concept, head)),
        "broader": column("id", head),
    }


_NO_HEAD = " (of|in|for|on|to|with|by|from|at|against|and) "
