"""Counts the written forms of one shard's candidates.

Every column adds up over shards, so the corpus's counts do not depend on how it was split.
"""

from enum import IntEnum

import numpy as np
import pyarrow as pa

from medsift.annotation.terms.candidates import Spans, concatenate, find_candidates
from medsift.annotation.terms.contexts import CONTEXTS, find_contexts
from medsift.annotation.terms.rewordings import find_rewordings
from medsift.annotation.terms.roles import unwanted
from medsift.annotation.terms.runs import Runs
from medsift.annotation.terms.settings import TermSettings
from medsift.core.arrays import Ints, encode, find, offsets_of, ranges
from medsift.text.keys import Hashes, Keys, paired

COUNTS = ("frequency", "documents", "definitions", *CONTEXTS)
SCHEMA = pa.schema(
    [
        ("key", pa.uint64()),  # The term's, which all its variants share.
        ("text", pa.string()),
        ("kind", pa.int8()),
        ("holds", pa.list_(pa.uint64())),  # The keys of the shorter candidates within it.
        *((name, pa.int32()) for name in COUNTS),
    ]
)


class Kind(IntEnum):
    FULL = 0
    ABBREVIATED = 1
    REWORDED = 2


def find_occurrences(runs: Runs, settings: TermSettings) -> tuple[Spans, Spans]:
    """The candidates alone, and the candidates followed by the rewordings."""
    candidates = find_candidates(runs, settings.max_words, settings.variants)
    if not settings.variants:
        return candidates, candidates
    return candidates, concatenate(candidates, find_rewordings(runs, settings.max_words))


def count_forms(runs: Runs, settings: TermSettings) -> pa.Table:
    """One row per written form of each term, in `SCHEMA`."""
    candidates, spans = find_occurrences(runs, settings)
    tokens = runs.tokens
    first, after = runs.position.take(spans.starts), runs.position.take(spans.stops - 1) + 1
    form, example = encode(paired(spans.key, _readings(runs).join(first, after).value))
    document = tokens.document.take(first)
    text = tokens.text(first[example], after[example])

    def count(occurrences: Ints) -> Ints:
        return np.bincount(occurrences, minlength=len(example)).astype(np.int32)

    plain = form[: len(candidates.key)]
    abbreviated = runs.abbreviated(spans.starts[example], spans.stops[example])
    forms = {
        "key": spans.key[example],
        "text": text,
        "kind": np.where(example < len(plain), abbreviated, Kind.REWORDED),
        "holds": _held(candidates, example),
        "frequency": count(form),
        "documents": _documents(spans.key[example], form, document),
        "definitions": np.zeros(len(example), np.int32),
        **{
            name: count(plain.compress(found))
            for name, found in find_contexts(runs, candidates).items()
        },
    }
    long_forms = _long_forms(runs, paired(spans.key, document), text, form)
    wanted = ~unwanted(long_forms["text"].combine_chunks(), settings.stop_words)
    return pa.concat_tables([pa.table(forms, SCHEMA), long_forms.filter(wanted)])


def _readings(runs: Runs) -> Keys:
    """Per token: how it is written and read. Spans that agree in this hold the same candidates."""
    tokens, members = runs.tokens, np.arange(len(runs.position))
    reading = (2 * tokens.word + tokens.spaced + 1).astype(np.uint64) << np.uint64(4)
    part = (2 * runs.role + runs.splits_acronym()[:-1]).astype(np.uint64)
    key = runs.keys(members, members + 1).value
    reading[runs.position] = paired(key, reading[runs.position] + part)
    return Keys(reading, np.ones_like(tokens.word))


def _documents(key: Hashes, form: Ints, document: Ints) -> Ints:
    """Per form: how many documents have its term. A term's first form takes them all."""
    term, first = encode(key)
    pairs = np.sort(first.take(term).take(form) << 32 | document)
    distinct = pairs[np.diff(pairs, prepend=-1) > 0]
    return np.bincount(distinct >> 32, minlength=len(key)).astype(np.int32)


def _held(candidates: Spans, examples: Ints) -> pa.ListArray:
    """The distinct keys nested in each example. A rewording holds none."""
    starts, stops, key = candidates
    long = np.flatnonzero(examples < len(key))
    long = long[stops[examples[long]] - starts[examples[long]] > 1]
    outer = examples[long]
    first_at = offsets_of(np.bincount(starts, minlength=int(stops.max(initial=0))))
    counts = first_at[stops[outer]] - first_at[starts[outer]]
    inner = ranges(first_at[starts[outer]], counts)
    outer, row = np.repeat(outer, counts), np.repeat(long, counts)
    nested = (stops[inner] <= stops[outer]) & (key[inner] != key[outer])
    row, held = row[nested], key[inner[nested]]
    pair, repeated = paired(held, row), np.zeros(len(held), bool)
    for gap in range(1, int(counts.max(initial=0))):  # Quicker than hashing: the lists are short.
        repeated[gap:] |= pair[gap:] == pair[:-gap]
    offsets = offsets_of(np.bincount(row[~repeated], minlength=len(examples)))
    return pa.ListArray.from_arrays(offsets, held[~repeated])


def _long_forms(runs: Runs, in_document: Hashes, text: pa.StringArray, form: Ints) -> pa.Table:
    """A row per definition. One such as "spinal and bulbar atrophy" is no candidate by itself."""
    definitions = runs.definitions
    defined = paired(definitions.key.value, definitions.document)
    uses = np.flatnonzero(find(in_document, defined) >= 0)
    written = paired(in_document[uses], Keys.of(text.take(form[uses])).value)
    counted = find(paired(defined, Keys.of(definitions.long).value), written) >= 0
    rows = {
        "key": definitions.key.value,
        "text": definitions.long,
        "kind": definitions.abbreviated.astype(np.int8),
        "holds": pa.nulls(len(defined), SCHEMA.field("holds").type),
        **dict.fromkeys(COUNTS, np.zeros(len(defined), np.int32)),
        "frequency": (~counted).astype(np.int32),
        "definitions": np.ones(len(defined), np.int32),
    }
    # An acronym that is no noun, such as "2D" or "i.v.", makes no term.
    return pa.table(rows, SCHEMA).filter(find(defined, in_document[uses]) >= 0)
