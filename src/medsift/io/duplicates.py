"""One paper, one document: applies PubMed's updates, and merges the records of the same paper.

Only records that share a PMID, a DOI, an id or a title with another are ever compared, and each
with a bounded number of others, so the time grows in step with the corpus.
"""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import combinations, groupby
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, offsets_of
from medsift.core.errors import InputError
from medsift.io.readers.record import BY_TEXT, DOCUMENT

# Gives the named columns of all the corpus's records, a shard at a time, as often as it is asked.
Shards = Callable[[list[str]], Iterable[pa.Table]]

MERGES = pa.schema(
    (name, pa.string()) for name in ("document", "merged_id", "title", "file", "reason")
)

OPENING = 300  # Characters of two abstracts that are compared,
SHARED_WORDS = 0.8  # and the share of the shorter one's words that the other must have.
TELLING_TITLE = 20  # Letters. Many papers share a shorter title, such as "Editorial".
AS_FULL = 0.9  # An abstract this long, as a share of the longest, is as full as that one.
MOST_COMPARED = 30  # Where more papers share a key, only identical abstracts are merged.
CROWDED = 5  # So many different texts with one PMID in a file are no corrections of each other.
NUMBERED_ROWS = 20  # So many PMIDs below 100, each given to unrelated texts, are row numbers.


class Fate(IntEnum):
    KEPT = 0
    NOTICE = 1
    DELETED = 2
    RETRACTED = 3
    SUPERSEDED = 4
    REPLACED = 5
    SAME_PMID = 6
    SAME_DOI = 7
    SAME_TITLE = 8
    SAME_ID = 9
    SAME_TEXT = 10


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
        self._changes: dict[int, _Record] = {}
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
        for paper in _papers(records):
            best = _fullest(paper)
            kept.append(best)
            for record in paper:
                if record is not best:
                    self._fate[record.place], self._into[record.place] = record.reason, best.place
                    retracted[best.place] |= retracted[record.place]
        self._into = self._into[self._into]
        _make_distinct(kept, ids)
        self._changes = {record.place: record for record in kept}
        self._borrow_headings({r.lender: r for r in kept if r.lender is not None})

    def _hashes(self, name: str) -> Ints:
        """Per record, a number that equal keys share. It is 0 for an empty key."""
        keys = (_KEYS[name](table[name]).to_pylist() for table in self._shards([name]))
        return _joined(np.fromiter(map(hash, shard), np.int64) for shard in keys)

    def _read(self, chosen: Bools) -> Iterator["_Record"]:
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
            yield from map(_Record, *columns)

    def _borrow_headings(self, borrowers: dict[int, "_Record"]) -> None:
        lenders = np.array(sorted(borrowers), int)
        for start, table in self._numbered(["mesh"]) if borrowers else ():
            places = lenders[slice(*np.searchsorted(lenders, [start, start + len(table)]))]
            for place, mesh in zip(places, table["mesh"].take(places - start), strict=True):
                borrowers[place].mesh = mesh.as_py()


@dataclass(slots=True, eq=False)
class _Record:
    """As little of a record as tells papers apart, since a million may be held."""

    place: int
    file: str
    id: str
    pmid: int
    doi: str
    year: int | None
    title: str  # Only its letters and digits.
    opening: str
    length: int
    digest: int  # Of the whole abstract. Zero if there is none.
    has_mesh: bool
    reason: Fate = Fate.KEPT  # Why it was first joined to another.
    paper: list["_Record"] = field(default_factory=list)  # The list that all its copies share.
    lender: int | None = None  # The copy whose MeSH headings it takes.
    mesh: list[str] | None = None


def _papers(records: list[_Record]) -> list[list[_Record]]:
    """Group the records by paper, on the surest evidence first."""
    for record in records:
        record.paper.append(record)
    _refuse_false_pmids(records)
    for group in _groups(records, lambda record: record.pmid):
        for record in group[1:]:
            _join(group[0], record, Fate.SAME_PMID)
    for group in _groups(records, lambda record: record.doi):
        if not _is_shared_doi(group):
            for record in group[1:]:
                _join(group[0], record, Fate.SAME_DOI)
    for key, same, reason in [
        (lambda record: record.title, _same_by_title, Fate.SAME_TITLE),
        (lambda record: record.id, _same_by_text, Fate.SAME_TEXT),
        (_own_id, _same_by_own_id, Fate.SAME_ID),
    ]:
        for group in _groups(records, key):
            _join_alike(group, same, reason)
    return [record.paper for record in records if record is record.paper[0]]


def _groups(records: list[_Record], key: Callable[[_Record], Hashable]) -> list[list[_Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return [group for value, group in groups.items() if value and len(group) > 1]


def _join(one: _Record, other: _Record, reason: Fate) -> None:
    """A paper's first record takes any PMID, DOI or year that only its copies have."""
    if one.paper is other.paper:
        return
    larger, smaller = sorted([one.paper, other.paper], key=len, reverse=True)
    for head in (larger[0], smaller[0]):
        head.reason = head.reason or reason
    for name in ("pmid", "doi", "year"):
        setattr(larger[0], name, getattr(larger[0], name) or getattr(smaller[0], name))
    larger.extend(smaller)
    for record in smaller:
        record.paper = larger


def _join_alike(
    group: list[_Record], same: Callable[[_Record, _Record], bool], reason: Fate
) -> None:
    """Join each record to the paper that it agrees with. A bare title must fit only one."""
    seen: list[_Record] = []
    identical: dict[tuple[int, int | None], _Record] = {}
    for record in sorted(group, key=lambda record: not record.length):
        twin = identical.setdefault((record.digest, record.year), record)
        rivals = [twin] * (twin is not record) + (seen if len(seen) <= MOST_COMPARED else [])
        if any(rival.paper is record.paper for rival in rivals):
            continue
        fitting = [rival for rival in rivals if _compatible(rival, record) and same(rival, record)]
        if fitting and (record.length or all(each.paper is fitting[0].paper for each in fitting)):
            _join(fitting[0], record, reason)
        else:
            seen.append(record)


def _compatible(one: _Record, other: _Record) -> bool:
    """Whether their papers have no two PMIDs and no two DOIs."""
    one, other = one.paper[0], other.paper[0]
    return not (_differ(one.pmid, other.pmid) or _differ(one.doi, other.doi))


def _same_by_title(one: _Record, other: _Record) -> bool:
    telling = len(one.title) >= TELLING_TITLE
    year, other_year = (record.year or record.paper[0].year for record in (one, other))
    if (
        not (one.length or other.length)
        and one.file == other.file
        and _own_id(one) != _own_id(other)
    ):
        return False  # Letters on one paper often share its title.
    if not (one.length and other.length):
        return telling and year is not None and year == other_year
    if year is None or other_year is None:
        # With no year to go by, a user's own two ids stand.
        return telling and one.file != other.file and _abstracts_agree(one, other)
    alike = _abstracts_agree(one, other) if telling else one.digest == other.digest
    return alike and year == other_year


def _same_by_text(one: _Record, other: _Record) -> bool:
    if one.length and other.length:
        return one.digest == other.digest and not _differ(one.title, other.title)
    return bool(one.title) and one.title == other.title and not _differ(one.year, other.year)


def _own_id(record: _Record) -> tuple[str, str] | None:
    """An id that names one paper within its file."""
    made = record.pmid or record.id.startswith(BY_TEXT) or record.id.lower() == record.doi
    return None if made else (record.file, record.id)


def _same_by_own_id(one: _Record, other: _Record) -> bool:
    """Exports that were joined into one file may each number their records from 1."""
    return not _unrelated(one, other)


def _is_shared_doi(group: list[_Record]) -> bool:
    """The abstracts of a conference share a DOI, and so may a letter and its reply."""
    if len({record.pmid for record in group} - {0}) > 1:
        return True
    files = _groups(group, lambda record: record.file)
    return any(_unrelated(same[0], record) for same in files for record in same[1:])


def _unrelated(one: _Record, other: _Record) -> bool:
    titled = one.title and other.title
    differ = _differ(one.title, other.title) if titled else _differ(one.digest, other.digest)
    return differ and not _abstracts_agree(one, other)


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _abstracts_agree(one: _Record, other: _Record) -> bool:
    if one.opening == other.opening:
        return bool(one.opening)
    words, others = (set(re.findall(r"\w+", each.opening.lower())) for each in (one, other))
    return len(words & others) >= max(SHARED_WORDS * min(len(words), len(others)), 1)


def _fullest(paper: list[_Record]) -> _Record:
    """The last of the fullest records, given what it lacks and another copy has."""
    if len(paper) == 1:
        return paper[0]
    enough = AS_FULL * max(record.length for record in paper)
    ranked = sorted(
        paper,
        key=lambda r: (r.length >= enough, bool(r.title), r.id == str(paper[0].pmid), r.place),
        reverse=True,
    )
    best, pmid = ranked[0], paper[0].pmid
    given = (record.id for record in ranked if not record.id.startswith(BY_TEXT))
    best.id, best.pmid = str(pmid or next(given, best.id)), pmid
    best.year = next((record.year for record in ranked if record.year), None)
    if not best.has_mesh:
        best.lender = next((record.place for record in ranked if record.has_mesh), None)
    return best


def _make_distinct(kept: list[_Record], hashes: Ints) -> None:
    """A PMID keeps its id, or else the first record. Each other gets its file's name in front."""
    taken: set[str] = set()
    clashing = []
    for record in sorted(kept, key=lambda record: (not record.pmid, record.place)):
        if record.id in taken:
            clashing.append(record)
        taken.add(record.id)
    known = set(hashes.tolist()) if clashing else set()
    uses: Counter[str] = Counter()
    for record in clashing:
        name = re.sub(r"[^\w-]+", "_", PurePath(record.file).name.partition(".")[0])
        base = f"{name}:{record.id}"
        while record.id in taken or hash(record.id) in known:
            uses[base] += 1
            record.id = base if uses[base] == 1 else f"{base}:{uses[base]}"
        taken.add(record.id)
    if clashing:
        said = "%s: %d documents had the id of another, and got ids such as %s"
        logging.warning(said, clashing[0].file, len(clashing), clashing[0].id)


def _refuse_false_pmids(records: list[_Record]) -> None:
    """A placeholder or a row number, taken for a PMID, would keep only one of its many texts."""
    fix = "Give each text its own PMID or an empty cell, or call the column id"
    for group in _groups(records, lambda record: record.pmid and (record.file, record.pmid)):
        if (texts := len({(record.title, record.digest) for record in group})) >= CROWDED:
            problem = f"gives the id {group[0].id!r} to {texts:,} different texts"
            raise InputError(group[0].file, problem, fix)
    numbered = [
        (one.file, other.file)
        for group in _groups(records, lambda record: record.pmid < 100 and record.pmid)
        for one, other in combinations(group[:2], 2)
        if one.file != other.file and (one.title, one.digest) != (other.title, other.digest)
    ]
    if len(numbered) >= NUMBERED_ROWS - 1:
        first, second = numbered[0]
        raise InputError(second, f"has row numbers for PMIDs, as {first} has", "Call the column id")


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
