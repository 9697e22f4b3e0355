"""Finds every span of text whose key is in the lexicon.

All spans grow together, an atom at a time, for as long as some key starts as they do. Each step
looks up only the distinct pairs of a key so far and a next atom.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.arrays import Bools, Ints, encode, matches, offsets_of, ranges
from medsift.genes.mentions.lexicon import Lexicon
from medsift.genes.mentions.spelling import ATOM, extend_key, key_of
from medsift.text.tokens import Tokens


class Spans(NamedTuple):
    starts: Ints
    stops: Ints


def atomise(tokens: Tokens) -> Tokens:
    """The same text with an atom for a token, so that a name may be part of a word."""
    words = tokens.words.to_pylist()
    cut = pa.array(map(ATOM.findall, words), pa.list_(pa.string()))
    vocabulary = pc.dictionary_encode(cut.values)
    first = cut.offsets.to_numpy()
    counts = np.diff(first)[tokens.word]
    offsets = offsets_of(counts)

    def on_first_atom(flags: Bools) -> Bools:
        spread = np.zeros(offsets[-1], bool)
        spread[offsets[:-1][flags]] = True
        return spread

    return Tokens(
        ids=tokens.ids,
        lengths=np.diff(offsets[offsets_of(tokens.lengths)]),
        words=vocabulary.dictionary,
        word=vocabulary.indices.to_numpy()[ranges(first[tokens.word], counts)],
        spaced=on_first_atom(tokens.spaced),
        opens_sentence=on_first_atom(tokens.opens_sentence),
        tag=np.repeat(tokens.tag, counts),
    )


def find_spans(atoms: Tokens, lexicon: Lexicon) -> Spans:
    """Spans may overlap, and start or end inside a word. None crosses a sentence's end."""
    atom_keys = [key_of(atom) for atom in atoms.words.to_pylist()]
    places = np.flatnonzero(np.array([bool(key) for key in atom_keys], bool)[atoms.word])
    word, sentence = atoms.word[places], np.append(atoms.sentence[places], -1)

    first = last = np.arange(len(places))
    keys, state = atom_keys, word
    starts, stops = [first[:0]], [first[:0]]
    while len(first):
        whole = np.array([key in lexicon.aliases for key in keys], bool)[state]
        starts.append(places[first[whole]])
        stops.append(places[last[whole]] + 1)
        alive = np.array([lexicon.continues(key) for key in keys], bool)[state]
        alive &= sentence[last + 1] == sentence[last]
        first, last, state = first[alive], last[alive] + 1, state[alive]
        pair, examples = encode(state.astype(np.int64) * len(atom_keys) + word[last])
        distinct = zip(state[examples].tolist(), word[last[examples]].tolist(), strict=True)
        keys, state = [extend_key(keys[key], atom_keys[atom]) for key, atom in distinct], pair
    return Spans(np.concatenate(starts), np.concatenate(stops))


def widen_to_words(atoms: Tokens, spans: Spans) -> Spans:
    """The spans with the letters and digits that are glued to them: Cdc28 becomes Cdc28p."""
    alnum = matches(atoms.words, r"[\pL\pN∆]")[atoms.word]
    glued = alnum & np.roll(alnum, 1) & ~atoms.spaced & ~atoms.opens_sentence
    borders = np.append(np.flatnonzero(~glued), len(atoms))
    starts = borders[np.searchsorted(borders, spans.starts, "right") - 1]
    return Spans(starts, borders[np.searchsorted(borders, spans.stops)])


def outermost(spans: Spans, trusted: Bools) -> Bools:
    """Which spans to keep so that none overlap: the leftmost, and then the longest.

    A span that is not trusted does not hide a trusted one that starts inside it.
    """
    inner = np.sort(spans.starts[trusted])
    hides = np.searchsorted(inner, spans.stops) > np.searchsorted(inner, spans.starts)
    order = np.lexsort((-spans.stops, spans.starts))
    order = order[(trusted | ~hides)[order]]
    reached = np.maximum.accumulate(np.append(0, spans.stops[order]))[:-1]
    keep = np.zeros(len(trusted), bool)
    keep[order[spans.starts[order] >= reached]] = True
    return keep
