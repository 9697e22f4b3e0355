"""Decides which records are copies of one paper, and which copy and id stand for it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import combinations
from pathlib import PurePath

from medsift.core.arrays import Ints
from medsift.core.errors import InputError
from medsift.io.readers.record import BY_TEXT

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


@dataclass(slots=True, eq=False)
class Copy:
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
    paper: list["Copy"] = field(default_factory=list)  # The list that all its copies share.
    lender: int | None = None  # The copy whose MeSH headings it takes.
    mesh: list[str] | None = None


def group_by_paper(records: list[Copy]) -> list[list[Copy]]:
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


def _groups(records: list[Copy], key: Callable[[Copy], Hashable]) -> list[list[Copy]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return [group for value, group in groups.items() if value and len(group) > 1]


def _join(one: Copy, other: Copy, reason: Fate) -> None:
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


def _join_alike(group: list[Copy], same: Callable[[Copy, Copy], bool], reason: Fate) -> None:
    """Join each record to the paper that it agrees with. A bare title must fit only one."""
    seen: list[Copy] = []
    identical: dict[tuple[int, int | None], Copy] = {}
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


def _compatible(one: Copy, other: Copy) -> bool:
    """Whether their papers have no two PMIDs and no two DOIs."""
    one, other = one.paper[0], other.paper[0]
    return not (_differ(one.pmid, other.pmid) or _differ(one.doi, other.doi))


def _same_by_title(one: Copy, other: Copy) -> bool:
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


def _same_by_text(one: Copy, other: Copy) -> bool:
    if one.length and other.length:
        return one.digest == other.digest and not _differ(one.title, other.title)
    return bool(one.title) and one.title == other.title and not _differ(one.year, other.year)


def _own_id(record: Copy) -> tuple[str, str] | None:
    """An id that names one paper within its file."""
    made = record.pmid or record.id.startswith(BY_TEXT) or record.id.lower() == record.doi
    return None if made else (record.file, record.id)


def _same_by_own_id(one: Copy, other: Copy) -> bool:
    """Exports that were joined into one file may each number their records from 1."""
    return not _unrelated(one, other)


def _is_shared_doi(group: list[Copy]) -> bool:
    """The abstracts of a conference share a DOI, and so may a letter and its reply."""
    if len({record.pmid for record in group} - {0}) > 1:
        return True
    files = _groups(group, lambda record: record.file)
    return any(_unrelated(same[0], record) for same in files for record in same[1:])


def _unrelated(one: Copy, other: Copy) -> bool:
    titled = one.title and other.title
    differ = _differ(one.title, other.title) if titled else _differ(one.digest, other.digest)
    return differ and not _abstracts_agree(one, other)


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _abstracts_agree(one: Copy, other: Copy) -> bool:
    if one.opening == other.opening:
        return bool(one.opening)
    words, others = (set(re.findall(r"\w+", each.opening.lower())) for each in (one, other))
    return len(words & others) >= max(SHARED_WORDS * min(len(words), len(others)), 1)


def fullest(paper: list[Copy]) -> Copy:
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


def make_distinct(kept: list[Copy], hashes: Ints) -> None:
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


def _refuse_false_pmids(records: list[Copy]) -> None:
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
