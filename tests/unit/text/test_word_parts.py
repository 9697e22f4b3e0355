import random
import re

import pyarrow as pa
import pytest

from medsift.text.word_parts import cut_atoms

ATOM = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*'?|\+|(?<=[\d/(])-(?=[/)]|$)")


@pytest.mark.parametrize(
    ("word", "atoms"),
    [
        ("NF-κB", ["NF", "kappa", "B"]),
        ("NFkappaB", ["NF", "kappa", "B"]),
        ("1,25(OH)2D3", ["1,25", "OH", "2", "D", "3"]),
        ("5'-UTR", ["5'", "UTR"]),
        ("p53-/-", ["p", "53", "-", "-"]),
        ("Alzheimer’s", ["Alzheimer"]),
        ("Sjögren®", ["Sjogren"]),
        ("--", [""]),
        ("", [""]),
    ],
)
def test_real_words(word, atoms):
    assert cut_atoms(pa.array(["first", word, "last"]))[1].as_py() == atoms


def test_random_words_are_cut_as_a_plain_pattern_cuts_them():
    chance = random.Random(1)
    words = [
        "".join(chance.choices("azAZ019.,'+-/()_@[`{ ж中°", k=chance.randrange(9)))
        for _ in range(20_000)
    ]
    expected = [ATOM.findall(word) or [""] for word in words]
    assert cut_atoms(pa.array(["sliced off", *words])[1:]).to_pylist() == expected


def test_no_words():
    assert cut_atoms(pa.array([], pa.string())).to_pylist() == []
