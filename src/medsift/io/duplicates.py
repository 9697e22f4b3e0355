"""One paper, one document: applies PubMed's updates, and merges the records of the same paper.

Only records that share a PMID, a DOI, an id or a title with another are ever compared, and each
with a bounded number of others, so the time grows in step with the corpus.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, offsets_of
from medsift.io.readers.record import DOCUMENT
from medsift.io.same_paper import OPENING, Copy, Fate, fullest, group_by_paper, make_distinct

# Gives the named columns of all the corpus's records, a shard at a time, as often as it is asked.
Shards = Callable[[list[str]], Iterable[pa.Table]]

MERGES = pa.schema(
    (name, pa.string()) for name in ("document", "merged_id", "title", "file", "reason")
)


_REASONS = {
    Fate.DELETED: "deleted by a later update",
    Fate.RETRACTED: "retracted",
    Fate.SUPERSEDED: "superseded by a higher version",
    Fate.REPLACED: "replaced by a later record with the same id",
    Fate.SAME_PMID: "same PMID as another record",
    Fate.SAME_DOI: "same DOI as another record",
    Fate.SAME_TITLE: "same title as another record, and the rest agrees",
    Fate.SAME_ID: "same id as another record in its file",
    Fate.SAME_TEXT: "same id and text as another record",
}


class Survivors(NamedTuple):
    """What becomes of one shard of records."""

    keep: Bools  # Per record. The other fields are per record kept.
    id: pa.StringArray
    year: pa.Int16Array
    mesh: pa.ListArray  # Headings taken from a duplicate. Null where the record's own stand.

    def documents(self, records: pa.Table) -> pa.Table:
        """The shard's documents, from its records' title, abstract and mesh."""
        kept = records if self.keep.all() else records.filter(self.keep)
        mesh = pc.coalesce(self.mesh, kept["mesh"].cast(self.mesh.type))
        return pa.table([self.id, kept["title"], kept["abstract"], self.year, mesh], DOCUMENT)


class Duplicates:
    """Decides, when it is made, which records are documents, and under which ids."""

    def __init__(self, shards: Shards, keep_retracted: bool = False) -> None:
        self._shards = shards
        names = ["pmid", "version", "retracted", "deletion", "from_pubmed"]
        tables = list(shards(names))
        self._starts = offsets_of(np.array(list(map(len, tables)), int))
        marks = {name: _joined(table[name] for table in tables) for name in names}
        self._fate = np.zeros(self._starts[-1], np.uint8)
        self._into = np.arange(len(self._fate))  # The record that stands for each.
        self._changes: dict[int, Copy] = {}
        self._apply_updates(marks)
        retracted = marks["retracted"].astype(bool)
        self._merge(marks["pmid"], retracted)
        if not keep_retracted:
            self._fate[retracted & (self._fate == Fate.KEPT)] = Fate.RETRACTED

    def survivors(self) -> Iterator[Survivors]:
        """One for each shard."""
        for start, table in self._numbered(["id", "year"]):
            keep = self._fate[start : start + len(table)] == Fate.KEPT
            columns = table.filter(keep).to_pydict()
            columns["mesh"] = [None] * len(columns["id"])
            for row, place in enumerate((start + np.flatnonzero(keep)).tolist()):
                if final := self._changes.get(place):
                    for name, column in columns.items():
                        column[row] = getattr(final, name)
            arrays = (pa.array(column, DOCUMENT.field(n).type) for n, column in columns.items())
            yield Survivors(keep, *arrays)

    def merges(self) -> Iterator[pa.Table]:
        """A row for each record that a document of the corpus stands for, by shard."""
        merged = (self._fate >= Fate.SUPERSEDED) & (self._fate[self._into] == Fate.KEPT)
        for start, table in self._numbered(["id", "title", "file"]) if merged.any() else ():
            rows = np.flatnonzero(merged[start : start + len(table)])
            found = table.take(rows)
            finals = map(self._changes.get, self._into[start + rows].tolist())
            own = found["id"].to_pylist()
            ids = [final.id if final else each for final, each in zip(finals, own, strict=True)]
            reasons = [_REASONS[fate] for fate in self._fate[start + rows].tolist()]
            yield pa.table([ids, own, found["title"], found["file"], reasons], MERGES)

    def count(self, tally: Tally) -> None:
        counts = np.bincount(self._fate, minlength=len(Fate))
        tally.keep("records", counts[Fate.KEPT])
        for fate, reason in _REASONS.items():
            tally.drop("records", counts[fate], reason)

    def _numbered(self, names: list[str]) -> Iterator[tuple[int, pa.Table]]:
        return zip(self._starts.tolist(), self._shards(names), strict=False)

    def _apply_updates(self, marks: dict[str, Ints]) -> None:
        """Per PMID: deletions, then the highest version, and of PubMed's own records the last."""
        pmid, version, deletion = marks["pmid"], marks["version"], marks["deletion"]
        self._fate[deletion.astype(bool)] = Fate.NOTICE
        places = np.flatnonzero(_repeated(pmid))
        for _, group in groupby(places[np.argsort(pmid[places], kind="stable")], pmid.__getitem__):
            deleted, left = set(), []
            for place in reversed(list(group)):
                if deletion[place]:
                    deleted.add(version[place])
                elif version[place] in deleted:
                    self._fate[place] = Fate.DELETED
                else:
                    left.append(place)
            left.sort(key=lambda place: (version[place], marks["from_pubmed"][place]), reverse=True)
            for place in left[1:]:
                if version[place] < version[left[0]]:
                    self._fate[place], self._into[place] = Fate.SUPERSEDED, left[0]
                elif marks["from_pubmed"][place]:
                    self._fate[place], self._into[place] = Fate.REPLACED, left[0]

    def _merge(self, pmid: Ints, retracted: Bools) -> None:
        live = self._fate == Fate.KEPT
        contested, ids = _repeated(pmid * live), np.zeros(0, np.int64)
        # Different PMIDs are different papers, so the other keys matter only where one is missing.
        if (lacking := live & (pmid == 0)).any():
            ids, *others = (self._hashes(name) * live for name in ("id", "doi", "title"))
            for keys in (ids, *others):
                contested |= _repeated(keys) & np.isin(keys, keys[lacking])
        records = list(self._read(contested)) if contested.any() else []
        kept = []
        for paper in group_by_paper(records):
            best = fullest(paper)
            kept.append(best)
            for record in paper:
                if record is not best:
                    self._fate[record.place], self._into[record.place] = record.reason, best.place
                    retracted[best.place] |= retracted[record.place]
        self._into = self._into[self._into]
        make_distinct(kept, ids)
        self._changes = {record.place: record for record in kept}
        self._borrow_headings({r.lender: r for r in kept if r.lender is not None})

    def _hashes(self, name: str) -> Ints:
        """Per record, a number that equal keys share. It is 0 for an empty key."""
        keys = (_KEYS[name](table[name]).to_pylist() for table in self._shards([name]))
        return _joined(np.fromiter(map(hash, shard), np.int64) for shard in keys)

    def _read(self, chosen: Bools) -> Iterator[Copy]:
        names = ["file", "id", "pmid", "doi", "year", "title", "abstract", "mesh"]
        for start, table in self._numbered(names):
            rows = np.flatnonzero(chosen[start : start + len(table)])
            found = table.take(rows)
            texts = found["abstract"].to_pylist()
            columns = [
                (start + rows).tolist(),
                *(_KEYS.get(name, _same)(found[name]).to_pylist() for name in names[:-2]),
                [text[:OPENING] for text in texts],
                list(map(len, texts)),
                [hash(text.lower()) for text in texts],
                (np.asarray(pc.list_value_length(found["mesh"])) > 0).tolist(),
            ]
            yield from map(Copy, *columns)

    def _borrow_headings(self, borrowers: dict[int, Copy]) -> None:
        lenders = np.array(sorted(borrowers), int)
        for start, table in self._numbered(["mesh"]) if borrowers else ():
            places = lenders[slice(*np.searchsorted(lenders, [start, start + len(table)]))]
            for place, mesh in zip(places, table["mesh"].take(places - start), strict=True):
                borrowers[place].mesh = mesh.as_py()


def _title_key(titles: pa.ChunkedArray) -> pa.ChunkedArray:
    """Letters and digits in lower case, without accents or an original title in brackets."""
    titles = pc.utf8_lower(pc.utf8_normalize(titles, "NFKD"))
    return pc.replace_substring_regex(titles, r"[^\pL\pN]+\[[^\]]{20,}\]\.?$|[^\pL\pN]+", "")


def _same(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column


_KEYS = {"id": _same, "doi": pc.utf8_lower, "title": _title_key}


def _repeated(keys: Ints) -> Bools:
    """Which keys, other than 0, occur more than once."""
    ordered = np.sort(keys)
    return np.isin(keys, ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != 0)])


def _joined(columns: Iterable[pa.ChunkedArray | Ints]) -> Ints:
    return np.concatenate([np.zeros(0, np.int8), *map(np.asarray, columns)])
