import random
import re

import numpy as np
import pyarrow as pa
import pytest

from medsift.ontology.lexicon import Lexicon, find_names
from medsift.text.atoms import SYMBOLS, WORDS, symbol_spellings
from medsift.text.spans import split_words
from medsift.text.tokeniser import tokenise

PIECE = re.compile(r"[A-Z][a-z]+|[A-Z]+|[a-z]+|[0-9]+|\S")


def strings(items):
    return pa.array(items, pa.string())


def tokens_of(*texts):
    return tokenise(
        strings([str(n) for n in range(len(texts))]), strings(texts), strings([""] * len(texts))
    )


def found(tokens, names, normaliser=WORDS):
    lexicon = Lexicon.of(strings(names), normaliser=normaliser)
    first, stop, entry = find_names(tokens, lexicon)
    texts = tokens.text(first, stop).to_pylist()
    return list(zip(texts, [names[at] for at in lexicon.target[entry]], strict=True))


@pytest.mark.parametrize(
    ("normaliser", "one", "other", "same"),
    [
        (WORDS, "TNF-α", "TNF alpha", True),
        (WORDS, "NF-κB", "NFkappaB", True),
        (WORDS, "Tumours", "tumor", True),
        (WORDS, "type II collagen", "Type 2 collagens", True),
        (WORDS, "troponin I", "troponin 1", False),
        (WORDS, "PIP2;1", "PIP21", False),
        (SYMBOLS, "PIP2;1", "PIP21", False),
        (SYMBOLS, "PIP2;1", "pip2.1", True),
        (SYMBOLS, "F3'H", "F3H", False),
        (SYMBOLS, "PIN-FORMED 1", "Pinformed1", True),
        (SYMBOLS, "TNF-α", "TNFalpha", True),
        (SYMBOLS, "Kras", "Kra", False),
    ],
)
def test_which_spellings_share_a_key(normaliser, one, other, same):
    first, second = normaliser.keys(strings([one, other])).value
    assert (first == second) == same


def test_symbols_have_a_readable_form():
    spelt = symbol_spellings(strings(["PIP2;1", "F3′H", "IL-1 β", "a1-", ""]))
    assert spelt.to_pylist() == ["pip2.1", "f3'h", "il1beta", "a1", ""]


def test_nested_names_are_found_longest_first_within_sentences():
    tokens = tokens_of("Type II diabetes hurts the lung. Cancer does too.")
    assert found(tokens, ["diabetes", "type 2 diabetes", "lung cancer", "type 2"]) == [
        ("Type II diabetes", "type 2 diabetes"),
        ("Type II", "type 2"),
        ("diabetes", "diabetes"),
    ]


def test_names_are_found_inside_split_words():
    tokens = split_words(tokens_of("Cdc28p binds PIP2;1.", "", "PIN FORMED 1"), PIECE)
    names = ["CDC28", "PIP21", "PIP2.1", "PINFORMED1"]
    assert [name for _, name in found(tokens, names, SYMBOLS)] == ["CDC28", "PIP2.1", "PINFORMED1"]
    assert tokens.start[:4].tolist() == [0, 3, 5, 7]
    assert tokens.lengths.tolist() == [9, 0, 3]


def test_a_key_keeps_all_its_senses_in_order():
    lexicon = Lexicon.of(strings(["cold", "heat", "Colds", "COLD", "-"]), np.array([7, 1, 3, 7, 9]))
    which, entry = lexicon.senses(lexicon.find(WORDS.keys(strings(["warm", "cold", "-"])).value))
    assert (which.tolist(), lexicon.target[entry].tolist()) == ([1, 1], [7, 3])


def test_nothing_is_found_in_nothing():
    assert found(tokens_of(""), ["a"]) == found(tokens_of("a"), []) == []


@pytest.mark.parametrize("normaliser", [WORDS, SYMBOLS])
def test_the_matcher_agrees_with_trying_every_range(normaliser):
    rng = random.Random(0)
    words = [f"{a}{b}x" for a in "bcd" for b in "aeo"] + ["7", "12"]
    names = list({" ".join(rng.choices(words, k=rng.randint(1, 5))) for _ in range(1500)})
    known = set(names)
    texts = [rng.choices(words, k=30) for _ in range(20)]
    expected = [
        (name, name)
        for text in texts
        for first in range(30)
        for stop in range(30, first, -1)
        if (name := " ".join(text[first:stop])) in known
    ]
    assert found(tokens_of(*map(" ".join, texts)), names, normaliser) == expected
