"""Cuts chunks, the runs of text between spaces, into tokens in the style of the GENIA corpus.

Names stay whole: "IL-2", "Na(+)/H(+)", "5'-UTR", "p53-/-", "1,25(OH)2D3". A final full stop is
always cut off here, since only its neighbours can tell whether it belongs to an abbreviation.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, among, offsets_of

# With combining accents, the soft hyphen and the increment sign that is often typed for a delta.
_ALNUM = r"[\w\u0300-\u036f\u00ad∆]"
_HYPHEN = r"[-\u2010-\u2013−]"
_PRIME = "['’′″]"
_INVISIBLE_SPACES = ["\u200b", "\ufeff"]
_INNER = rf"(?:[\w+,./:'′]|{_HYPHEN})"
_BRACKETS = rf"[(\[](?:{_INNER}|[(\[]{_INNER}{{1,20}}+[)\]]){{1,30}}+[)\]]"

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


def cut_chunks(chunks: pa.StringArray) -> Pieces:
    """Tokenise chunks that hold no plain space and no line end."""
    is_plain = pc.ascii_is_alnum(chunks)
    plain = np.asarray(is_plain)
    rest = _cut_by_pattern(chunks.filter(pc.invert(is_plain)))
    starts, counts = np.arange(len(chunks)), np.ones(len(chunks), np.int32)
    starts[plain] = len(rest.text) + np.arange(plain.sum())
    starts[~plain], counts[~plain] = rest.starts, rest.counts
    text = pa.concat_arrays([rest.text, chunks.filter(is_plain)])
    spaced = np.append(rest.spaced, np.ones(plain.sum(), bool))
    offset = np.append(rest.offset, np.zeros(plain.sum(), np.int32))
    return Pieces(starts, counts, text, spaced, offset)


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
