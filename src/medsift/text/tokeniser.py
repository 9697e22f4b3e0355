"""Turns titles and abstracts into tokens and sentences.

The text is split at spaces, each distinct chunk is tokenised once, and the tokens of the
whole text are gathered from those.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Ints, offsets_of, ranges
from medsift.text.chunks import cut_chunks
from medsift.text.sentences import split_sentences
from medsift.text.tokens import Tokens


def tokenise(ids: pa.StringArray, titles: pa.StringArray, abstracts: pa.StringArray) -> Tokens:
    """Untagged tokens. The end of a title or of a line always ends a sentence."""
    paragraphs = pc.split_pattern(pc.binary_join_element_wise(titles, abstracts, "\n"), "\n")
    chunks = pc.split_pattern(_whole(paragraphs).values, " ")
    encoded = pc.dictionary_encode(chunks.values)
    pieces = cut_chunks(encoded.dictionary)
    vocabulary = pc.dictionary_encode(pieces.text)

    chunk = encoded.indices.to_numpy()
    counts = pieces.counts[chunk]
    piece = ranges(pieces.starts[chunk], counts)
    paragraph_starts = offsets_of(counts)[chunks.offsets.to_numpy()]
    opens_paragraph = np.zeros(len(piece) + 1, bool)
    opens_paragraph[paragraph_starts] = True
    first_chunks = chunks.offsets.to_numpy()[_whole(paragraphs).offsets.to_numpy()]
    widths = np.asarray(pc.utf8_length(encoded.dictionary)) + 1
    tokens = Tokens(
        ids=_whole(ids),
        lengths=np.diff(paragraph_starts[_whole(paragraphs).offsets.to_numpy()]).astype(np.int32),
        words=vocabulary.dictionary,
        word=vocabulary.indices.to_numpy()[piece],
        start=np.repeat(_chunk_starts(widths[chunk], first_chunks), counts) + pieces.offset[piece],
        spaced=pieces.spaced[piece],
        opens_sentence=opens_paragraph[:-1],
        tag=np.zeros(len(piece), np.uint8),
    )
    return split_sentences(tokens)


def _chunk_starts(widths: Ints, first_chunks: Ints) -> Ints:
    """Each chunk's place in its document, from its width with the one separator after it."""
    steps = np.roll(widths, 1)
    if len(steps):
        steps[0] = 0
        steps[first_chunks[1:-1]] -= np.add.reduceat(widths, first_chunks[:-1])[:-1]
    return np.cumsum(steps, dtype=np.int32)


def _whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
