"""Turns titles and abstracts into tokens and sentences, in the style of the GENIA corpus.

The text is split at spaces into chunks. Each distinct chunk is tokenised once, and the tokens of
the whole text are gathered from those.

Names stay whole: "IL-2", "Na(+)/H(+)", "5'-UTR", "p53-/-", "1,25(OH)2D3". A final full stop is
always cut off at first, since only its neighbours can tell whether it belongs to an abbreviation.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import (
    Bools,
    Column,
    Ints,
    among,
    in_one_piece,
    matches,
    offsets_of,
    short_owners,
)
from medsift.core.strings import bytes_of, strings_of
from medsift.text.sentences import split_sentences
from medsift.text.tokens import Tokens

# With combining accents, the soft hyphen and the increment sign that is often typed for a delta.
_ALNUM = r"[\w\u0300-\u036f\u00ad∆]"
_HYPHEN = r"[-\u2010-\u2013−]"
_PRIME = "['’′″]"
_INVISIBLE_SPACES = ["\u200b", "\ufeff"]
_INNER = rf"(?:[\w+,./:'′]|{_HYPHEN})"
_BRACKETS = rf"[(\[](?:{_INNER}|[(\[]{_INNER}{{1,20}}+[)\]]){{1,30}}+[)\]]"
_PLAIN_WORD = r"^[A-Za-z0-9]+([-/][A-Za-z0-9]+|\.[0-9]+)*$"  # `_TOKEN` leaves these whole.

_TOKEN = re.compile(
    rf"""
    \n | [,;:)%] | \.(?=\n)                              # The common cases, for speed alone.
  | [A-Za-z0-9]++ (?: -[A-Za-z0-9]++ )*+ (?= \)?[,.;:]?\n )
  | ['’][sS] (?!{_ALNUM})                                # A possessive.
  | \+/{_HYPHEN} | -{{2,}} | \.{{3,}} | [<>]/?= | °[CF]\b
  | (?: {_HYPHEN}? {_ALNUM}++                            # "-97" and "-induced" keep the sign.
      | (?<![\w)\]%]) \.\d++                             # ".05"
      | {_BRACKETS} (?={_ALNUM}) (?![A-Z][a-z]{{2}})     # "[3H]thymidine", but not "(1)The"
      | (?= \[ | \( (?:[\d,]*[RSEZ+±]|{_HYPHEN}|\d+[A-Z]) [),/] )
        {_BRACKETS} (?= {_HYPHEN}\w | \( )               # "(+)-catechin", but not "(IL)-2"
    )
    (?: {_ALNUM}++
      | {_HYPHEN} (?!{_HYPHEN})                          # Also when suspended: "T- and B-cell".
      | / (?= {_ALNUM} | {_HYPHEN} | \+ | {_BRACKETS}\w )
      | (?: (?<!\d) | (?!\+/{_HYPHEN}) | (?<=[^\W\d]\d) | (?<=[^\W\d]\d\d) )
        \+ (?! /{_HYPHEN}\d )                            # "CD4+" and "p53+/-", but not "5+/-2"
      | (?<=\d) {_PRIME}++ (?![sS]\b)                    # "5'"
      | ′ | ['’] (?=\w) (?![sS]\b)                       # "O'Brien"
      | (?<=[\d'’′]) [,:] (?=\d)                         # "1,25", "2',3'" and "1:100"
      | (?<=\b[NOS]) , (?=[NOS]\b)                       # "N,N-dimethyl"
      | \. (?=\w) (?! [A-Z][a-z] | (?<=[a-z]{{3}}\.)[A-Z] )
        (?! (?<=\b[A-Z]\.)[a-z]{{3}} )                   # "PU.1", but not "cells.The" or "E.coli"
      | (?: :: | [&@] ) (?=\w) | \* (?=\d)               # "35S::GUS" and "HLA-B*27"
      | (?! \(e?s\) )                                    # Not "factor(s)",
        (?! (?<=[a-z]{{5}}) [(\[] [\w,-]{{2,}}+ [)\]] (?![\w(]) )  # nor "necrosis(TNF)",
        {_BRACKETS}                                      # but "poly(A)" and "NAD(P)H".
    )*+
  | .
    """,
    re.VERBOSE,
)


class Pieces(NamedTuple):
    """The tokens of some distinct chunks."""

    starts: Ints  # Per chunk: its first token.
    counts: Ints  # Per chunk: how many tokens it has, which may be none.
    text: pa.StringArray  # Per token.
    spaced: Bools  # Per token: it opens its chunk, or follows some other kind of space.
    offset: Ints  # Per token: the characters before it in its chunk.


def tokenise(ids: pa.StringArray, titles: pa.StringArray, abstracts: pa.StringArray) -> Tokens:
    """Untagged tokens. The end of a title or of a line always ends a sentence."""
    chunks, first_chunks, opens = _chunks(titles, abstracts)
    encoded = pc.dictionary_encode(chunks)
    pieces = _cut_chunks(pc.ascii_rtrim(encoded.dictionary, " \n"))
    vocabulary = pc.dictionary_encode(pieces.text)

    chunk = encoded.indices.to_numpy().astype(np.intp)
    first_tokens = offsets_of(pieces.counts.take(chunk))
    owner = short_owners(first_tokens)  # Each token's chunk.
    piece = (pieces.starts.take(chunk) - first_tokens[:-1]).take(owner)
    piece += np.arange(len(piece))
    opens_paragraph = np.zeros(len(piece) + 1, bool)
    opens_paragraph[first_tokens[opens]] = True
    widths = np.asarray(pc.utf8_length(encoded.dictionary))
    chunk_starts = _chunk_starts(widths.take(chunk), first_chunks)
    tokens = Tokens(
        ids=in_one_piece(ids),
        lengths=np.diff(first_tokens[first_chunks]).astype(np.int32),
        words=vocabulary.dictionary,
        word=vocabulary.indices.to_numpy().take(piece),
        start=chunk_starts.take(owner) + pieces.offset.take(piece),
        spaced=pieces.spaced.take(piece),
        opens_sentence=opens_paragraph[:-1],
        tag=np.zeros(len(piece), np.uint8),
    )
    return split_sentences(tokens)


def _chunks(titles: Column, abstracts: Column) -> tuple[pa.StringArray, Ints, Ints]:
    """The chunks, and the first of each document and of each line.

    A chunk keeps the space or line end after it, so that the text is cut without being copied.
    """
    sizes, text = bytes_of(in_one_piece(pc.binary_join_element_wise(titles, abstracts, "", "\n")))
    is_bound = np.ones(len(text) + 1, bool)
    lines = np.flatnonzero(np.equal(text, ord("\n"), out=is_bound[1:])) + 1
    is_bound[1:] |= text == ord(" ")
    bounds = np.flatnonzero(is_bound).astype(np.int32)
    opens = np.searchsorted(bounds, np.append(0, lines).astype(np.int32))
    return strings_of(bounds, text), np.searchsorted(bounds, sizes), opens


def _chunk_starts(widths: Ints, first_chunks: Ints) -> Ints:
    """Each chunk's place in its document, from its width with the one separator after it."""
    steps = np.roll(widths, 1)
    if len(steps):
        steps[0] = 0
        steps[first_chunks[1:-1]] -= np.add.reduceat(widths, first_chunks[:-1])[:-1]
    return np.cumsum(steps, dtype=np.int32)


def _cut_chunks(chunks: pa.StringArray) -> Pieces:
    """Tokenise chunks that hold no plain space and no line end."""
    stems = pc.ascii_rtrim(chunks, ",.;:)")
    length, stem_length = (np.asarray(pc.binary_length(each)) for each in (chunks, stems))
    starts, counts = np.empty(len(chunks), np.int32), 1 + length - stem_length
    # Most are a plain word with at most one mark after it, and need no pattern.
    plain = matches(stems, _PLAIN_WORD) & (counts <= 2)
    rest = _cut_by_pattern(chunks.filter(~plain))
    firsts = offsets_of(counts[plain])
    is_word = np.zeros(firsts[-1], bool)
    is_word[firsts[:-1]] = True
    marked = plain & (counts == 2)
    words_then_marks = [stems.filter(plain), pc.utf8_slice_codeunits(chunks.filter(marked), -1)]
    order = np.where(is_word, np.cumsum(is_word), plain.sum() + np.cumsum(~is_word)) - 1
    offset = np.zeros(len(is_word), np.int32)
    offset[~is_word] = stem_length[marked]

    starts[plain] = len(rest.text) + firsts[:-1]
    starts[~plain], counts[~plain] = rest.starts, rest.counts
    text = pa.concat_arrays([rest.text, pa.concat_arrays(words_then_marks).take(order)])
    return Pieces(
        starts, counts, text, np.append(rest.spaced, is_word), np.append(rest.offset, offset)
    )


def _cut_by_pattern(chunks: pa.StringArray) -> Pieces:
    """One scan over all the chunks, a line each, costs far less than a scan of each."""
    found = pa.array(_TOKEN.findall("\n".join([*chunks.to_pylist(), ""])), pa.string())
    ends_chunk = np.asarray(pc.equal(found, "\n"))
    gap = np.asarray(pc.utf8_is_space(found)) | among(found, _INVISIBLE_SPACES)
    stops = np.cumsum(~gap)[ends_chunk]
    counts = np.diff(stops, prepend=0)
    place = offsets_of(np.asarray(pc.utf8_length(found)))[:-1]
    offset = place - np.maximum.accumulate(place * np.roll(ends_chunk, 1))
    spaced = np.roll(gap, 1)[~gap]
    return Pieces(stops - counts, counts, found.filter(~gap), spaced, offset[~gap].astype(np.int32))
