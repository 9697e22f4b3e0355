"""The passes over a corpus that turn its candidates into counted terms.

They read the shards for the acronym lexicon, for the frequency of each candidate, for the written
forms of those that may be terms, and for the occurrences of those that are. What grows with the
corpus goes to disk, so only the terms stay in memory.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from medsift.annotation.terms.candidates import Shard
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.lexicon import build_lexicon
from medsift.annotation.terms.runs import Context, Kind
from medsift.annotation.terms.settings import TermSettings
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, encode, find, in_one_piece
from medsift.core.database import connect
from medsift.core.hashing import HashTable
from medsift.core.parallel import map_in_threads
from medsift.core.progress import progress
from medsift.core.tables import append
from medsift.ontology.thesaurus import Thesaurus
from medsift.terminology.background import Background
from medsift.terminology.forms import NESTED, WRITTEN_FORMS, Reading, c_values, count_words
from medsift.terminology.occurrences import (
    COUNTS,
    BestExamples,
    Examples,
    TermRows,
    count_uses,
    find_examples,
    find_uses,
    letter_sums,
    trends,
)
from medsift.terminology.placement.patterns import find_kinds
from medsift.terminology.selection import UNIT_FREQUENCY, Selection, select_terms, usual_senses
from medsift.text.keys import Hashes
from medsift.text.tokens import Tokens

Result = TypeVar("Result")
_Counts = NDArray[np.void]

# "coronary syndrome" now and then lacks its "acute", but is still a piece of that name.
PIECE = 0.9

# How a form stands in its shard. `_KNOWN` is to MeSH, or to the background as a unit.
_PLAIN, _WHOLE, _LINKED, _KNOWN = 1, 2, 4, 8
_COUNT = np.dtype([("key", "u8"), ("frequency", "i4"), ("standing", "u1")], align=True)
_PILES = 61  # Counts are dealt by key into this many files, and each file is summed on its own.
_YEARS = 10_000


def default_min_frequency(documents: int) -> int:
    """1 below 5,000 documents, and one more for each tenfold growth."""
    return 1 + int(math.log10(max(documents, 500) / 500))


class Counted(NamedTuple):
    """What is known of a corpus's terms before they are scored."""

    selection: Selection
    terms: pa.Table  # The selection's, with their counts and `is_listed`.
    examples: BestExamples
    kinds: pa.Table  # Where the text says that one thing is a kind of another.
    acronyms: pa.Table  # The corpus's lexicon.
    documents: int
    min_frequency: int


def count_terms(
    shards: Iterable[Shard],
    settings: TermSettings,
    mesh: Thesaurus,
    background: Background,
    tally: Tally | None = None,
    workers: int = 1,
    scratch: Path | None = None,
) -> Counted:
    """`shards` is read several times, so it is no iterator. Spills go under `scratch`."""
    tally = tally or Tally("")
    shards = shards if next(iter(shards), None) else [Shard.empty(settings)]
    by_year = np.zeros(_YEARS, np.int64)  # Documents of no known year count under 0.
    for shard in shards:
        by_year += np.bincount(shard.years[shard.keep].clip(0, _YEARS - 1), minlength=_YEARS)
    documents, by_year[0] = int(by_year.sum()), 0
    least = settings.min_frequency or default_min_frequency(documents)
    with connect(workers, scratch) as database:
        usual = partial(usual_senses, mesh, background)
        acronyms = build_lexicon(database, shards, usual, tally, workers)
    with TemporaryDirectory(prefix=".keys-", dir=scratch) as folder:
        passes = _Passes(shards, Glossary.of(acronyms), Path(folder), workers)
        frequent, rare = passes.frequent(mesh, background, least)
        forms = passes.written(HashTable(_may_be_terms(frequent)))
        selection = select_terms(forms, frequent, mesh, background, least, settings.variants)
        del forms
        counts, examples, kinds = passes.occurrences(selection)

    terms = selection.terms
    words, frequency = count_words(in_one_piece(terms["term"])), counts["frequency"]
    is_piece = (counts["in_name"] >= PIECE * frequency) & (terms["concept"].to_numpy() < 0)
    is_listed = (counts["alone"] > 0) & (frequency >= least) & ~is_piece
    trend = trends(counts["dated"], counts["year_sum"], by_year)
    columns = dict(zip(terms.column_names, terms.columns, strict=True)) | {
        "is_listed": is_listed,
        "words": words,
        "c_value": c_values(words, frequency, counts["nested"], counts["longer_terms"]),
        "specificity": background.specificity(
            terms["background"].to_numpy(), counts["documents"], documents
        ),
        "trend": pa.array(trend, mask=np.isnan(trend)),
    }
    _account(tally, frequent, rare, int(is_listed.sum()))
    return Counted(
        selection, pa.table(columns | counts), examples, kinds, acronyms, documents, least
    )


@dataclass(frozen=True)
class _Passes:
    shards: Iterable[Shard]
    glossary: Glossary
    folder: Path
    workers: int

    def frequent(self, mesh: Thesaurus, background: Background, least: int) -> tuple[pa.Table, int]:
        """The candidates that are common or known, and the number of other plain ones."""
        paths = [self.folder / f"counts-{pile}" for pile in range(_PILES)]
        count = partial(_standings, mesh, background.units)
        for piles in self._each("counting candidates", count):
            for path, pile in zip(paths, piles, strict=True):
                with path.open("ab") as file:
                    file.write(pile.data)
        totals = map_in_threads(
            lambda it: _sum(np.fromfile(it, _COUNT), least), paths, self.workers
        )
        frequent, rare = zip(*totals, strict=True)
        return pa.concat_tables(frequent).combine_chunks(), sum(rare)

    def written(self, keys: HashTable) -> pa.Table:
        with self._database() as database:
            for forms in self._each(
                "spelling terms", lambda it: it.written(keys.find(it.key) >= 0)
            ):
                append(database, "written", forms)
            written = database.sql(WRITTEN_FORMS).to_arrow_table()
        return written.combine_chunks()

    def occurrences(self, selection: Selection) -> tuple[dict[str, Ints], BestExamples, pa.Table]:
        names = in_one_piece(selection.terms["term"])
        counts: dict[str, Ints] = {name: np.zeros(len(names), np.int64) for name in COUNTS}
        examples, kinds = BestExamples.for_terms(len(names)), []
        is_phrase = np.append(count_words(names) > 1, False)
        count = partial(
            _count_shard, selection, TermRows.of(selection.keys), letter_sums(names), is_phrase
        )
        with self._database() as database:
            for found in self._each("counting terms", count):
                for name in COUNTS:
                    counts[name][found.rows] += found.counts[name]
                examples.update(found.tokens, found.examples)
                kinds.append(found.kinds)
                append(database, "nesting", found.nesting)
            nesting = database.sql(NESTED).to_arrow_table()
        examples.sentences = examples.sentences.combine_chunks()  # Or each `take` would.
        for name in ("nested", "longer_terms"):
            counts[name] = np.zeros(len(names), np.int64)
            counts[name][nesting["shorter"].to_numpy()] = nesting[name].to_numpy()
        return counts, examples, pa.concat_tables(kinds)

    @contextmanager
    def _database(self) -> Iterator[DuckDBPyConnection]:
        """One for each pass, so that its memory is free again for the terms."""
        with connect(self.workers, self.folder) as database:
            database.execute("SET memory_limit = '1GB'")
            yield database

    def _each(self, step: str, work: Callable[[Reading], Result]) -> Iterator[Result]:
        shards = enumerate(self.shards)
        done = map_in_threads(lambda each: work(self._reading(*each)), shards, self.workers)
        return progress(done, step, unit="shard")

    def _reading(self, number: int, shard: Shard) -> Reading:
        """Later passes reuse the keys of the first."""
        paths = [self.folder / f"{name}-{number}.npy" for name in ("key", "intact")]
        if paths[1].exists():
            return Reading(shard, *map(np.load, paths))
        reading = Reading.of(shard, self.glossary)
        np.save(paths[0], reading.key)
        np.save(paths[1], reading.intact)
        return reading


def _standings(mesh: Thesaurus, units: Hashes, reading: Reading) -> list[_Counts]:
    """A `_COUNT` for each form, in `_PILES`."""
    kind, literal = reading.kind, reading.shard.candidates.forms.literal
    frequency = reading.frequency
    is_linked, is_plain = kind == Kind.LINKED.value, kind <= Kind.DEFINED.value
    is_whole = reading.occurs_in(Context.WHOLE) & is_plain | reading.defined
    is_known = (mesh.lexicon.find(literal) >= 0) & (is_plain | is_linked)
    is_known[is_linked] |= find(literal[is_linked], units) >= 0
    flags = {_PLAIN: is_plain, _WHOLE: is_whole, _LINKED: is_linked, _KNOWN: is_known}
    counts = np.zeros(len(kind), _COUNT)
    counts["key"], counts["frequency"] = reading.key, frequency
    counts["standing"] = sum(np.uint8(flag) * found for flag, found in flags.items())
    counts = counts.compress((frequency > 0) | reading.defined)
    pile = (counts["key"] % _PILES).astype(np.uint8)
    stops = np.cumsum(np.bincount(pile, minlength=_PILES))
    return np.split(counts.take(np.argsort(pile, kind="stable")), stops[:-1])


def _sum(counts: _Counts, least: int) -> tuple[pa.Table, int]:
    number, first = encode(counts["key"])
    key = counts["key"].take(first)
    frequency = np.bincount(number, counts["frequency"]).astype(np.int64)
    standing = np.zeros(len(first), np.uint8)
    np.bitwise_or.at(standing, number, counts["standing"])
    # A candidate with no letters or digits has the key 0.
    is_kept = ((frequency >= least) | (standing & _KNOWN > 0)) & (key > 0)
    totals = pa.table({"key": key, "frequency": frequency, "standing": standing})
    return totals.filter(is_kept), int(np.count_nonzero(standing[~is_kept] & _PLAIN))


def _may_be_terms(frequent: pa.Table) -> Hashes:
    key, frequency, standing = (frequent[n].to_numpy() for n in ("key", "frequency", "standing"))
    may_be_unit = (standing & _LINKED > 0) & (frequency >= UNIT_FREQUENCY)
    wanted: Hashes = key[(standing & (_KNOWN | _WHOLE) > 0) | may_be_unit]
    return wanted


class _ShardCounts(NamedTuple):
    rows: Ints
    counts: dict[str, Ints]
    tokens: Tokens
    examples: Examples
    nesting: pa.Table
    kinds: pa.Table


def _count_shard(
    selection: Selection, rows: TermRows, spellings: Hashes, is_phrase: Bools, reading: Reading
) -> _ShardCounts:
    row, tokens = rows.of_forms(reading), reading.tokens
    uses = find_uses(reading, row)
    # A term goes by its row, and any other candidate by its key.
    term = np.where(row >= 0, row.astype(np.uint64), reading.key)
    is_candidate = (row >= 0) | (reading.kind == Kind.PLAIN.value)
    return _ShardCounts(
        *count_uses(reading, uses, selection.terms["is_name"].to_numpy()),
        tokens,
        find_examples(reading, uses, spellings),
        reading.nesting(term, is_phrase.take(row), is_candidate),
        find_kinds(tokens.select(reading.shard.keep)),
    )


def _account(tally: Tally, frequent: pa.Table, rare: int, listed: int) -> None:
    plain = int(np.count_nonzero(frequent["standing"].to_numpy() & _PLAIN))
    tally.keep("candidates", listed)
    tally.drop("candidates", rare, "rarer than terms.min_frequency")
    tally.drop("candidates", max(plain - listed, 0), "a fragment or a synonym")
