"""Finds every span of text whose key is in the lexicon.

All spans grow together, an atom at a time, for as long as some key starts as they do. Each step
looks up only the distinct pairs of a key so far and a next atom.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.spelling import ATOM, extend_keys, key_of
from medsift.core.arrays import Bools, Ints, encode, matches, offsets_of, ranges
from medsift.text.tokens import Tokens


class Spans(NamedTuple):
    starts: Ints
    stops: Ints

    def take(self, places: Ints) -> "Spans":
        return Spans(self.starts[places], self.stops[places])


def atomise(tokens: Tokens) -> Tokens:
    """The same text with an atom for a token, so that a name may be part of a word."""
    words = tokens.words.to_pylist()
    cut = pa.array(map(ATOM.findall, words), pa.list_(pa.string()))
    vocabulary = pc.dictionary_encode(cut.values)
    first = cut.offsets.to_numpy()
    counts = np.diff(first)[tokens.word]
    offsets = offsets_of(counts)
    atom = ranges(first[tokens.word], counts)
    before = offsets_of(np.asarray(pc.utf8_length(cut.values)))
    within = (before[:-1] - np.repeat(before[first[:-1]], np.diff(first))).astype(np.int32)

    def on_first_atom(flags: Bools) -> Bools:
        spread = np.zeros(offsets[-1], bool)
        spread[offsets[:-1][flags]] = True
        return spread

    return Tokens(
        ids=tokens.ids,
        lengths=np.diff(offsets[offsets_of(tokens.lengths)]),
        words=vocabulary.dictionary,
        word=vocabulary.indices.to_numpy()[atom],
        start=np.repeat(tokens.start, counts) + within[atom],
        spaced=on_first_atom(tokens.spaced),
        opens_sentence=on_first_atom(tokens.opens_sentence),
        tag=np.repeat(tokens.tag, counts),
    )


def find_spans(atoms: Tokens, lexicon: Lexicon) -> Spans:
    """In text order, the longest first. They may overlap, and start or end inside a word."""
    atom_keys = pa.array(map(key_of, atoms.words.to_pylist()), pa.string())
    places = np.flatnonzero(matches(atom_keys, ".")[atoms.word])
    word, sentence = atoms.word[places], np.append(atoms.sentence[places], -1)

    first = last = np.arange(len(places))
    keys, state = atom_keys, word
    starts, stops = [first[:0]], [first[:0]]
    while len(first):
        whole, alive = (flags[state] for flags in lexicon.look_up(keys))
        starts.append(places[first[whole]])
        stops.append(places[last[whole]] + 1)
        alive &= sentence[last + 1] == sentence[last]
        first, last, state = first[alive], last[alive] + 1, state[alive]
        pair, distinct = encode(state.astype(np.int64) * len(atom_keys) + word[last])
        keys = extend_keys(keys.take(state[distinct]), atom_keys.take(word[last[distinct]]))
        state = pair
    spans = Spans(np.concatenate(starts), np.concatenate(stops))
    return spans.take(np.lexsort((-spans.stops, spans.starts)))


def widen_to_words(atoms: Tokens, spans: Spans) -> Spans:
    """The spans with the letters and digits that are glued to them: Cdc28 becomes Cdc28p."""
    alnum = matches(atoms.words, r"[\pL\pN∆]")[atoms.word]
    glued = alnum & np.roll(alnum, 1) & ~atoms.spaced & ~atoms.opens_sentence
    borders = np.append(np.flatnonzero(~glued), len(atoms))
    starts = borders[np.searchsorted(borders, spans.starts, "right") - 1]
    return Spans(starts, borders[np.searchsorted(borders, spans.stops)])


def locate(tokens: Tokens, places: Ints) -> dict[str, Ints]:
    """For each of these tokens, its document's `row`, and its `sentence` within that document."""
    return {"row": tokens.document[places], "sentence": tokens.sentence_in_document(places)}


def outermost(spans: Spans, trusted: Bools) -> Ints:
    """The places of the spans that start clear of all those before them.

    A span that is not trusted does not hide a trusted one that starts inside it.
    """
    inner = spans.starts[trusted]
    hides = np.searchsorted(inner, spans.stops) > np.searchsorted(inner, spans.starts)
    places = np.flatnonzero(trusted | ~hides)
    reached = np.maximum.accumulate(np.append(0, spans.stops[places]))[:-1]
    return places[spans.starts[places] >= reached]
