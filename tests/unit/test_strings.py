import random

import numpy as np
import pyarrow as pa

from medsift.core import strings
from medsift.core.arrays import offsets_of, owners, short_owners
from medsift.core.strings import bytes_of, holding, joined, strings_of


def random_texts(seed):
    chance = random.Random(seed)
    return ["".join(chance.choices("abβ <", k=chance.randrange(6))) for _ in range(300)]


def test_a_sliced_column_comes_back_from_its_bytes():
    texts = random_texts(1)
    assert strings_of(*bytes_of(pa.array(texts)[7:200])).to_pylist() == texts[7:200]


def test_runs_are_joined():
    assert joined(pa.array(["x", "a", "β", "c"])[1:], np.array([0, 2, 2, 3])).to_pylist() == [
        "aβ",
        "",
        "c",
    ]


def test_bytes_and_pairs_are_found_across_blocks(monkeypatch):
    monkeypatch.setattr(strings, "_BLOCK", 7)
    texts = [text + "." for text in random_texts(2)]
    column = pa.array(texts)

    def doubled(text):
        return np.append(False, (text[1:] == ord(" ")) & (text[:-1] == ord(" ")))

    assert holding(column, lambda text: text == ord("<")).tolist() == ["<" in t for t in texts]
    assert holding(column, doubled).tolist() == ["  " in text for text in texts]
    assert holding(column[:0], doubled).tolist() == []


def test_short_runs_have_the_same_owners_even_when_empty():
    lengths = np.random.default_rng(3).integers(0, 3, 500)
    for some in (lengths, lengths[:0], np.array([0, 0, 2, 0])):
        assert short_owners(offsets_of(some)).tolist() == owners(some).tolist()
