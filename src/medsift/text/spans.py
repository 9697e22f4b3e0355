"""Spans: the one form of everything that is found in text.

Offsets count the characters of `title + " " + abstract`, and `end` is past the last one.
"""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from medsift.core.arrays import Bools, Column, Ints, find, matches, offsets_of, owners, ranges
from medsift.text.tokens import Tokens

KINDS = ("term", "acronym", "concept", "gene")
SCHEMA = pa.schema(
    {"document": pa.string(), "start": pa.int32(), "end": pa.int32()}
    | dict.fromkeys(("text", "kind", "id", "type"), pa.string())
)


def make_spans(
    tokens: Tokens, first: Ints, stop: Ints, kind: str, ids: Column, types: Column | str = ""
) -> pa.Table:
    """A span for each range of tokens, from `first` up to but not including `stop`."""
    columns = [
        tokens.ids.take(tokens.document[first]),
        tokens.start[first],
        tokens.end(stop - 1),
        tokens.text(first, stop),
        pa.repeat(kind, len(first)),
        ids,
        pa.repeat(types, len(first)) if isinstance(types, str) else types,
    ]
    return pa.table(columns, names=SCHEMA.names).cast(SCHEMA)


def token_ranges(tokens: Tokens, spans: pa.Table) -> tuple[Ints, Ints]:
    """The `first` and `stop` of the tokens that each span touches. Its document is among these."""
    row = find(spans["document"], tokens.ids).astype(np.int64)
    place = (tokens.document.astype(np.int64) << 32) + tokens.start
    first = np.searchsorted(place, (row << 32) + spans["start"].to_numpy(), "right") - 1
    stop = np.searchsorted(place, (row << 32) + spans["end"].to_numpy())
    return np.maximum(first, offsets_of(tokens.lengths)[row]), stop


def split_words(tokens: Tokens, piece: re.Pattern[str]) -> Tokens:
    """The same text with a token for each piece of a word, so that a name may be part of one.

    The matches of `piece` must cover each word. A plain word is never cut.
    """
    is_cut = ~matches(tokens.words, "^[A-Za-z][a-z]*$")
    pieces = map(piece.findall, tokens.words.filter(is_cut).to_pylist())
    return _in_pieces(tokens, is_cut, pa.array(pieces, pa.list_(pa.string())))


def split_at_signs(tokens: Tokens, signs: str) -> Tokens:
    """`split_words` with each of these signs as a piece, which Arrow does several times faster."""
    is_cut = matches(tokens.words, f"[{signs}]")
    words = tokens.words.filter(is_cut)
    for sign in signs:
        words = pc.replace_substring(words, sign, f"\n{sign}\n")
    words = pc.ascii_trim(pc.replace_substring(words, "\n\n", "\n"), "\n")
    return _in_pieces(tokens, is_cut, pc.split_pattern(words, "\n"))


def _in_pieces(tokens: Tokens, is_cut: Bools, cut: pa.ListArray) -> Tokens:
    vocabulary = pc.dictionary_encode(pa.concat_arrays([tokens.words.filter(~is_cut), cut.values]))
    uncut, bounds = np.count_nonzero(~is_cut), cut.offsets.to_numpy()
    first, count = np.cumsum(~is_cut) - 1, np.ones(len(is_cut), np.intp)
    first[is_cut], count[is_cut] = uncut + bounds[:-1], np.diff(bounds)
    before = offsets_of(np.asarray(pc.utf8_length(cut.values)))
    within = before[:-1] - np.repeat(before[bounds[:-1]], np.diff(bounds))

    # Most tokens stay whole, so the pieces after the first are put in afterwards.
    word = tokens.word.astype(np.intp)
    split = np.flatnonzero((count > 1).take(word))
    extra = count[word[split]] - 1
    owner = split[owners(extra)]
    later = ranges(first[word[split]] + 1, extra)
    places = owner + np.arange(len(owner)) + 1
    is_first = np.ones(len(word) + len(owner), bool)
    is_first[places] = False

    def column(of_first: Ints | Bools, of_later: Ints | bool) -> NDArray[Any]:
        values = np.empty(len(is_first), of_first.dtype)
        values[is_first], values[places] = of_first, of_later
        return values

    number = vocabulary.indices.to_numpy()
    return Tokens(
        ids=tokens.ids,
        lengths=tokens.lengths + np.diff(np.searchsorted(owner, offsets_of(tokens.lengths))),
        words=vocabulary.dictionary,
        word=column(number[first].take(word), number[later]),
        start=column(tokens.start, tokens.start[owner] + within[later - uncut]),
        spaced=column(tokens.spaced, False),
        opens_sentence=column(tokens.opens_sentence, False),
        tag=column(tokens.tag, tokens.tag[owner]),
    )


def merge_spans(documents: pa.StringArray, tables: list[pa.Table]) -> pa.Table:
    """The spans in the order of these documents and of their text. Ties keep the tables' order."""
    spans = pa.concat_tables(tables).combine_chunks()
    place = find(spans["document"], documents).astype(np.int64) << 32 | spans["start"].to_numpy()
    return spans.take(np.argsort(place, kind="stable"))
