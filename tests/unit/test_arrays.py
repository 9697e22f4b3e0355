import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medsift.core.arrays import among, encode, find, matches, offsets_of, owners, ranges, substitute

NUMBERS = st.lists(st.integers(0, 5), max_size=8)
quick = settings(derandomize=True, deadline=None, max_examples=30)


@quick
@given(NUMBERS)
def test_runs_agree_with_loops(lengths):
    sizes = np.array(lengths, int)
    items = [(run, step) for run, length in enumerate(lengths) for step in range(length)]
    assert offsets_of(sizes).tolist() == [sum(lengths[:end]) for end in range(len(lengths) + 1)]
    assert owners(sizes).tolist() == [run for run, _ in items]
    assert ranges(10 * np.arange(len(sizes)), sizes).tolist() == [10 * r + s for r, s in items]


@quick
@given(NUMBERS, NUMBERS)
def test_find_gives_the_first_place(items, known):
    expected = [known.index(item) if item in known else -1 for item in items]
    assert find(np.array(items, int), np.array(known, int)).tolist() == expected


def test_find_takes_strings_in_chunks():
    items, known = pa.chunked_array([["b"], ["x", "a"]]), pa.chunked_array([["a"], ["b"]])
    assert find(items, known).tolist() == [1, -1, 0]


@quick
@given(NUMBERS)
def test_encode_numbers_items_as_they_first_appear(items):
    distinct = list(dict.fromkeys(items))
    numbers, firsts = encode(np.array(items, int))
    assert numbers.tolist() == [distinct.index(item) for item in items]
    assert firsts.tolist() == [items.index(item) for item in distinct]


def test_strings_are_tested_and_rewritten():
    words = pa.array(["IL-2", "cell", "NF-kB"])
    assert matches(words, r"\d").tolist() == [True, False, False]
    assert among(words, {"cell", "gene"}).tolist() == [False, True, False]
    assert substitute(words, "-", " ").to_pylist() == ["IL 2", "cell", "NF kB"]


@pytest.mark.parametrize("kind", ["i4", "i8", "u8"])
def test_integers_that_share_slots_are_told_apart(kind):
    """Enough keys, over the whole range of their type, to need several tables."""
    random, limits = np.random.default_rng(0), np.iinfo(kind)
    pool = random.integers(limits.min, limits.max, 20_000, kind, endpoint=True)
    items, known = random.choice(pool, (2, 20_000))
    first = {key: place for place, key in reversed(list(enumerate(known.tolist())))}
    assert find(items, known).tolist() == [first.get(item, -1) for item in items.tolist()]
    numbers, firsts = encode(known)
    assert firsts.tolist() == sorted(first.values())
    assert (known[firsts][numbers] == known).all()
