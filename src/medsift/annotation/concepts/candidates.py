"""Finds the places where a text may name a concept, and which concept that would be."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.concepts.text import Text
from medsift.core.arrays import Bools, Ints, among, find, matches, ranges
from medsift.ontology.thesaurus import Thesaurus, forms_of
from medsift.ontology.types import TYPES
from medsift.text.keys import Hashes
from medsift.text.stop_words import STOP_WORDS
from medsift.text.tags import NOUNS, has_tag

CHEMICAL, DISEASE = TYPES.index("chemical"), TYPES.index("disease")
_NAMED_AFTER_DISEASES = [TYPES.index(name) for name in ("protein", "process", "organism")]
LONGEST_PART = 3  # Words in a part of a name that is written apart from the rest.
LONGEST_LIST = 4

_COLUMNS = ["id", "name", "type", "tree_numbers", "preferred"]
_NEVER_FIRST = ("an", "the", "The", "and", "or", "of", "with", "for", "was", "were", "is", "that")
# Keys ignore spaces and signs, so ordinary words can spell a name by chance.
_PREPOSITION = "in|on|at|as|by|to|from|into|under|over"
_NO_NAME = "|".join(
    (
        r"^(?:a|An|not|after|up) |^A (?:\pL|\d{1,3}$)|^(?i:in|at|on|as|by|no) .{1,3}$",  # InAs
        rf"^(?:{_PREPOSITION}|{_PREPOSITION.title()}) ",  # "in migration", "under treatment"
        rf"\b[^a-z ]\S* (?:{_PREPOSITION})$| (?:is|are|was|were|be|is a)$",  # "Cas in", "etc are"
        r"^\w{1,3} [a-z]$|^\w{1,2} [a-z]{2,3}$",
        r"^[a-z]{1,2}/|^\w{1,2}/\w{1,2}s?$|^\d+ [a-zµμ]\w{1,2}$",  # "t/ha", "S/G2", "6 mEq"
        r"^\PL*$|\.$| \([^)]*$",  # A number, "Fig." or half a bracket.
    )
)
_OPENS_NAME = r"(?i)^(?:in (?:vitro|vivo|situ|silico|utero|ovo|planta)|over the counter)\b"


class Way(IntEnum):
    """How a name is written: in one piece, in another order, or sharing words with a list."""

    WHOLE = 0
    TURNED = 1  # "cancer of the breast"
    SHARED = 2  # "breast and ovarian cancer", "hepatitis B and C"


@dataclass(frozen=True)
class Vocabulary:
    """A thesaurus, with the further names that were learned for its records."""

    listed: Thesaurus
    learned: Thesaurus

    @cached_property
    def learned_row(self) -> Ints:
        """For each learned record, the listed one of the same id and name, or -1."""
        theirs, ours = self.listed.concepts, self.learned.concepts
        shared = np.flatnonzero(find(theirs["id"], ours["id"]) >= 0)
        row = np.append(shared, -1)[find(ours["id"], theirs["id"].take(shared))]
        same = pc.equal(theirs["name"].take(pa.array(row, mask=row < 0)), ours["name"])
        return np.where(same.fill_null(False), row, -1)

    def knows(self, keys: Hashes) -> Bools:
        known = np.zeros(len(keys), bool)
        for lexicon in (self.listed.lexicon, self.learned.lexicon):
            maybe = np.flatnonzero(lexicon.may_begin(keys))
            known[maybe] |= lexicon.find(keys[maybe]) >= 0
        return known

    def read(self, keys: Hashes, written: pa.StringArray) -> "Readings":
        """A reading for each name. Where MeSH and a learned name disagree, MeSH's is a rival."""
        is_name = ~among(pc.ascii_lower(written), STOP_WORDS) | matches(written, "^[A-Z]{2}")
        is_name &= ~matches(written, _NO_NAME) | matches(written, _OPENS_NAME)
        forms = forms_of(written)
        (row, form), (learned, learned_form) = (
            it.named(it.choose_by_form(np.where(is_name, it.lexicon.find(keys), -1), forms))
            for it in (self.listed, self.learned)
        )
        learned = np.append(self.learned_row, -1)[learned]
        is_learned = (learned >= 0) & (self._records(row) != learned)
        rivalled = np.flatnonzero(is_learned & (row >= 0))
        rival = np.full(len(keys) + len(rivalled), -1)
        rival[rivalled] = len(keys) + np.arange(len(rivalled))

        name = np.append(np.arange(len(keys)), rivalled)
        row = np.append(np.where(is_learned, learned, row), row[rivalled])
        concepts = self.listed.concepts.select(_COLUMNS).take(pa.array(row, mask=row < 0))
        return Readings(
            written=written.take(name),
            key=keys[name],
            form=forms[name],
            concepts=concepts.combine_chunks(),
            record=self._records(row),
            type=find(concepts["type"], pa.array(TYPES)),
            listed_form=np.append(np.where(is_learned, learned_form, form), form[rivalled]),
            is_learned=np.append(is_learned, np.zeros(len(rivalled), bool)),
            rival=rival,
        )

    def _records(self, rows: Ints) -> Ints:
        records = np.full(len(rows), -1)
        records[rows >= 0] = self.listed.record[rows[rows >= 0]]
        return records


class Readings(NamedTuple):
    """The distinct ways in which candidates are written, each with the concept that it names."""

    written: pa.StringArray
    key: Hashes
    form: Ints
    concepts: pa.Table
    record: Ints  # -1 if it names none.
    type: Ints  # A place in `TYPES`.
    listed_form: Ints  # Of the name that it matched.
    is_learned: Bools
    rival: Ints  # Another reading of the same words, or -1.


class Candidates(NamedTuple):
    """In text order, the longest first."""

    first: Ints
    stop: Ints
    reading: Ints
    way: Ints
    is_nested: Bools  # It lies inside the name of something else: "dopamine receptor".

    def take(self, places: Ints) -> "Candidates":
        first, stop, reading, way = (column.take(places) for column in self[:4])
        return Candidates(first, stop, reading, way, self.is_nested.take(places))


class _Parted(NamedTuple):
    """Names written in two parts, as ranges of places."""

    front: Ints
    front_stop: Ints
    back: Ints
    back_stop: Ints


def find_candidates(text: Text, vocabulary: Vocabulary) -> tuple[Candidates, Readings]:
    may_start = text.may_start(_NEVER_FIRST)
    thesauri = vocabulary.listed, vocabulary.learned
    found = [text.keyed.match(it.lexicon, may_start) for it in thesauri]
    codes = np.sort(np.concatenate([_order(it.first, it.stop) for it in found]), kind="stable")
    codes = codes[np.diff(codes, prepend=-1) > 0]
    first, stop = codes >> 16, (codes >> 16) + (0xFFFF - (codes & 0xFFFF))
    reading, examples = text.distinct(first, stop)
    keys = [text.keyed.key(first[examples], stop[examples]).value]
    written = [text.written(first[examples], stop[examples])]
    parts = [(first, stop, reading, np.full(len(first), Way.WHOLE, np.int8))]

    for way, parted in ((Way.TURNED, _turned(text)), (Way.SHARED, _shared(text, first, stop))):
        key = (text.keyed.key(*parted[:2]) + text.keyed.key(*parted[2:])).value
        known = vocabulary.knows(key)
        front, front_stop, back, back_stop = (column[known] for column in parted)
        halves = text.written(front, front_stop), text.written(back, back_stop)
        numbers = sum(map(len, keys)) + np.arange(len(front))
        ends = np.minimum(front, back), np.maximum(front_stop, back_stop)
        parts.append((*ends, numbers, np.full(len(front), way, np.int8)))
        keys.append(key[known])
        written.append(pc.binary_join_element_wise(*halves, " "))

    readings = vocabulary.read(np.concatenate(keys), pa.concat_arrays(written))
    first, stop, reading, ways = map(np.concatenate, zip(*parts, strict=True))
    named = np.flatnonzero(readings.record.take(reading) >= 0)
    named = named.take(np.argsort(_order(first, stop).take(named), kind="stable"))
    candidates = Candidates(first, stop, reading, ways, np.zeros(len(first), bool)).take(named)
    return _with_rivals(_outermost(candidates, readings), readings), readings


def _with_rivals(candidates: Candidates, readings: Readings) -> Candidates:
    """Each rival follows the candidate whose words it shares."""
    rival = readings.rival.take(candidates.reading)
    rivalled = np.flatnonzero(rival >= 0)
    both = candidates.take(np.insert(np.arange(len(rival)), rivalled, rivalled))
    both.reading[rivalled + np.arange(len(rivalled)) + 1] = rival[rivalled]
    return both


def _order(first: Ints, stop: Ints) -> Ints:
    """One number per range, which sorts them by their start and then the longest first."""
    codes: Ints = first << 16 | 0xFFFF - (stop - first)
    return codes


def _turned(text: Text) -> _Parted:
    """The parts of "cancer of the breast". The second must end its noun phrase."""
    link = np.flatnonzero(text.is_one_of("of")[1:] & text.adjoins[:-1] & text.adjoins[1:]) + 1
    link = link[has_tag(text.tag(link - 1), *NOUNS)]
    front = link + 1
    front = front + (text.is_one_of("the", "a", "an") & text.adjoins).take(front)
    parts = []
    for size in range(1, LONGEST_PART + 1):
        last = front + size - 1
        goes_on = text.adjoins.take(last)
        is_last = has_tag(text.tag(last), *NOUNS) & ~(goes_on & has_tag(text.tag(last + 1), *NOUNS))
        is_last &= ~text.is_hyphenated(last)
        parts.append((front[is_last], last[is_last] + 1, link[is_last] - 1, link[is_last]))
        front, link = front[goes_on], link[goes_on]
    return _Parted(*map(np.concatenate, zip(*parts, strict=True)))


def _shared(text: Text, first: Ints, stop: Ints) -> _Parted:
    """Each other item of a list, with the part that a whole name in the list shares with it."""
    is_and = text.is_one_of("and", "or")
    long = np.flatnonzero(stop - first > 1)
    first, stop = first.take(long), stop.take(long)
    parts = []

    # "breast, colon and ovarian cancer": the last item has the head.
    listed = (first > 1) & is_and.take(first - 1) & text.adjoins.take(first - 1)
    sizes = np.minimum(stop - first - 1, LONGEST_PART)[listed]
    head, head_stop = ranges(stop[listed] - sizes, sizes), np.repeat(stop[listed], sizes)
    item = np.repeat(first[listed], sizes) - 2
    for _ in range(LONGEST_LIST):
        fits = (item >= 0) & text.keyed.goes_on.take(item)
        item, head, head_stop = item[fits], head[fits], head_stop[fits]
        modifies = ~has_tag(text.tag(item), "NNS")
        two = modifies & (item > 0) & text.adjoins.take(item - 1)
        parts.append((item[modifies], item[modifies] + 1, head[modifies], head_stop[modifies]))
        parts.append((item[two] - 1, item[two] + 1, head[two], head_stop[two]))
        more = modifies & text.sign_after(item - 1, "^,$")
        item, head, head_stop = item[more] - 1, head[more], head_stop[more]

    # "vitamins A, C and E": the first item has the head, and the items are letters or numbers.
    is_label = matches(text.pieces.words, r"^([A-Z]\d{0,2}|\d{1,2}|[IV]+|alpha|beta|gamma|[α-δ])$")
    listed = is_label.take(text.word.take(stop - 1))
    head, head_stop, item = first[listed], stop[listed] - 1, stop[listed] - 1
    for _ in range(LONGEST_LIST):
        after = np.minimum(item + 1 + is_and.take(item + 1, mode="clip"), len(text) - 1)
        fits = text.keyed.goes_on[item] & text.keyed.goes_on[after - 1] & is_label[text.word[after]]
        fits &= (after > item + 1) | text.sign_after(item, "^[,/]$")
        head, head_stop, item = head[fits], head_stop[fits], after[fits]
        parts.append((head, head_stop, item, item + 1))
    return _Parted(*map(np.concatenate, zip(*parts, strict=True)))


def _outermost(candidates: Candidates, readings: Readings) -> Candidates:
    """Those that no other hides. A chemical or disease may stay inside a name of another type."""
    first, stop, reading, way, _ = candidates
    kind, is_whole = readings.type.take(reading), way != Way.SHARED

    def inside(outer: Bools) -> Bools:
        reach = np.maximum.accumulate(stop * outer)
        return stop <= np.append(0, reach[:-1])

    # The items of a list overlap by nature, so each hides only what starts or ends with it.
    is_nested = inside(is_whole)
    is_item = np.zeros(int(stop.max(initial=0)) + 1, bool)
    is_item[first[~is_whole & ~is_nested]] = True
    keep = ~is_nested & ~(is_whole & (stop - first == 1) & is_item.take(first))
    is_main = (kind == CHEMICAL) | (kind == DISEASE)
    # Neither "tumor necrosis factor" nor "cell death" nor "influenza virus" speaks of a disease.
    is_figurative = (kind == DISEASE) & inside(is_whole & np.isin(kind, _NAMED_AFTER_DISEASES))
    keep |= is_nested & is_main & ~inside(is_whole & is_main) & ~is_figurative

    # Of two that cross, a chemical or disease wins, then the longer, then the later.
    flat = np.flatnonzero(keep & is_whole & ~is_nested)
    crosses = np.flatnonzero(stop[flat[:-1]] > first[flat[1:]])
    left, right = flat[crosses], flat[crosses + 1]
    strength = [(is_main[it] << 16) + (stop[it] - first[it]) for it in (left, right)]
    keep[np.where(strength[0] > strength[1], right, left)] = False
    return candidates._replace(is_nested=is_nested).take(np.flatnonzero(keep))
