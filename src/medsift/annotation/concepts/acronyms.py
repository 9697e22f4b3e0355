"""Gives each short form that an abstract defines the concept of its long form."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.concepts.candidates import CHEMICAL, DISEASE, Candidates, Readings, Way
from medsift.annotation.concepts.text import Text
from medsift.core.arrays import Bools, Column, Ints, encode, find, owners, ranges, substitute
from medsift.ontology.lexicon import Lexicon
from medsift.text.atoms import WORDS
from medsift.text.stop_words import STOP_WORDS

MIN_SIMILARITY = 0.4


class _Uses(NamedTuple):
    first: Ints
    stop: Ints
    definition: Ints


def with_short_forms(
    text: Text, links: Candidates, readings: Readings, definitions: pa.Table
) -> Candidates:
    """The abstract's own definition outranks the vocabulary: ATP may be atypical pneumonia."""
    if not (len(definitions) and len(links.first)):
        return links
    uses = _uses(text, definitions)
    meant = _long_form_readings(text, links, readings, definitions).take(uses.definition)

    use_at = np.full(len(text) + 1, -1, np.int32)
    use_at[ranges(uses.first, uses.stop - uses.first)] = owners(uses.stop - uses.first)
    use = use_at.take(links.first)
    inside = np.flatnonzero((use >= 0) & (use == use_at.take(links.stop - 1)))
    use = use[inside]
    is_whole = links.stop[inside] - links.first[inside] == (uses.stop - uses.first)[use]
    # A long form that is spelt in an unlisted way may still mean what its short form does.
    unsure = np.flatnonzero(is_whole & (meant[use] < 0))
    pair, examples = encode(uses.definition[use[unsure]])
    long_forms = definitions["long"].take(uses.definition[use[unsure[examples]]])
    listed = links.reading[inside[unsure]]
    agrees = alike(long_forms, readings.concepts["name"].take(listed[examples]))[pair]
    meant[use[unsure[agrees]]] = listed[agrees]
    links = links.take(np.delete(np.arange(len(links.first)), inside))

    reach = np.append(0, np.maximum.accumulate(links.stop * (links.way != Way.SHARED)))
    is_nested = uses.stop <= reach[np.searchsorted(links.first, uses.first, "right")]
    is_main = np.isin(readings.type[meant], (CHEMICAL, DISEASE))
    keep = (meant >= 0) & (~is_nested | is_main)
    added = (uses.first, uses.stop, meant, np.zeros(len(meant), np.int8), is_nested)
    both = Candidates(*(np.append(old, new[keep]) for old, new in zip(links, added, strict=True)))
    return both.take(np.argsort(both.first, kind="stable"))


def _uses(text: Text, definitions: pa.Table) -> _Uses:
    """Where each document has a short form of its own, in the same case and in either number."""
    encoded = pc.dictionary_encode(definitions["short"].combine_chunks())
    shorts, short = encoded.dictionary, encoded.indices.to_numpy()
    lexicon = Lexicon.of(shorts, np.zeros(len(shorts), np.int32))
    defined = definitions["row"].to_numpy().astype(np.int64) << 32
    first, stop, entry = text.keyed.match(lexicon, text.may_start(STOP_WORDS))
    here = text.document(first).astype(np.int64) << 32
    definition = find(here | entry, defined | lexicon.find(WORDS.keys(shorts).value)[short])
    first, stop, definition = (it[definition >= 0] for it in (first, stop, definition))

    number, examples = text.distinct(first, stop)
    spellings = _letters(text.written(first[examples], stop[examples]))
    keep = (
        find(spellings, spellings)[number] == find(_letters(shorts), spellings)[short[definition]]
    )
    keep[keep] = stop[keep] > np.append(0, np.maximum.accumulate(stop[keep])[:-1])
    return _Uses(first[keep], stop[keep], definition[keep])


def _letters(short_forms: pa.StringArray) -> pa.StringArray:
    return substitute(short_forms, r"[^\pL\pN]|s$", "")


def _long_form_readings(
    text: Text, links: Candidates, readings: Readings, definitions: pa.Table
) -> Ints:
    """The reading of the link that covers each long form, or of a disease that heads it, or -1."""
    first, stop = text.token_ranges(links.first, links.stop)
    ends = text.pieces.document.take(first).astype(np.int64) << 32 | text.pieces.end(stop - 1)
    ends[links.way == Way.SHARED] = -1
    row, start, end = (definitions[name].to_numpy() for name in ("row", "long_start", "long_end"))
    link = find(row.astype(np.int64) << 32 | end, ends)
    reading = links.reading[link]
    fits = (text.pieces.start[first[link]] <= start) | (readings.type[reading] == DISEASE)
    return np.where((link >= 0) & fits, reading, -1)


def alike(long_forms: Column, headings: Column) -> Bools:
    """Which pairs share enough of the shorter name's runs of three letters."""
    ours, theirs = (map(_triples, pc.utf8_lower(it).to_pylist()) for it in (long_forms, headings))
    pairs = zip(ours, theirs, strict=True)
    return np.array([len(a & b) > MIN_SIMILARITY * min(len(a), len(b)) for a, b in pairs], bool)


def _triples(name: str) -> set[str]:
    return set(re.findall(r"(?=([a-z]{3}))", name))
