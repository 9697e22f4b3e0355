import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from medsift.text.spans import make_spans, token_ranges
from medsift.text.tokeniser import tokenise

PIECES = ["TNF-α", "e.g.", "(", ")", " ", "  ", "\n", "\t", "\u00a0", "cells", ".", "𝛼", "E. coli"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def tokens_of(documents):
    titles, abstracts = (pa.array([pair[n] for pair in documents], pa.string()) for n in (0, 1))
    return tokenise(pa.array(map(str, range(len(documents))), pa.string()), titles, abstracts)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=4))
def test_every_token_stands_at_its_offsets(documents):
    tokens = tokens_of(documents)
    first = np.arange(len(tokens))
    spans = make_spans(tokens, first, first + 1, "term", pa.repeat("", len(first)))
    for span in spans.to_pylist():
        text = " ".join(documents[int(span["document"])])
        assert text[span["start"] : span["end"]] == span["text"]
    assert [list(side) for side in token_ranges(tokens, spans)] == [list(first), list(first + 1)]


def test_offsets_count_a_space_after_the_title_even_when_it_is_empty():
    tokens = tokens_of([("NF-κB", "in mice"), ("", "lung cancer")])
    spans = make_spans(tokens, np.array([2, 3]), np.array([3, 5]), "term", pa.array(["a", "b"]))
    rows = [(span["start"], span["end"], span["text"]) for span in spans.to_pylist()]
    assert rows == [(9, 13, "mice"), (1, 12, "lung cancer")]
