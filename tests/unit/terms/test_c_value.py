"""C-value, against the worked example of Frantzi et al. and against the formula written out."""

import math
import random
import re
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pytest

import medsift
from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.terms.candidates import Shard, find_candidates
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.settings import TermSettings
from medsift.core.database import connect
from medsift.terminology import features
from medsift.terminology.extractor import TermExtractor
from medsift.terminology.forms import Reading
from medsift.text.tags import TAGS
from medsift.text.tokeniser import tokenise

# The placement model takes longer than all the rest, and has its own test.
extract_terms = partial(medsift.extract_terms, placed=0)

TAG_OF = {
    "cell": "NN",
    "wall": "NN",
    "gene": "NN",
    "basal": "JJ",
    "red": "JJ",
    "in": "IN",
    "is": "VBZ",
}
PATTERNS = {"nouns": "N*N", "adjectives": "[JN]*N", "prepositions": "([JN]*NI)?[JN]*N"}


def brute_force(texts, pattern, max_words):
    found = [
        (number, tuple(words[start:stop]))
        for number, words in enumerate(text.split() for text in texts)
        for start in range(len(words))
        for stop in range(start + 1, min(start + max_words, len(words)) + 1)
        if re.fullmatch(PATTERNS[pattern], "".join(TAG_OF[word][0] for word in words[start:stop]))
    ]
    frequency = Counter(" ".join(term) for _, term in found)
    documents = Counter(" ".join(term) for _, term in set(found))
    expected = {}
    for a, f in frequency.items():
        longer = [frequency[b] for b in frequency if b != a and f" {a} " in f" {b} "]
        nested = sum(longer) / len(longer) if longer else 0
        expected[a] = (pytest.approx(math.log2(len(a.split())) * (f - nested)), f, documents[a])
    return expected


def shard_of(texts, settings):
    blank = pa.repeat("", len(texts))
    tokens = tokenise(pa.array(texts), blank, pa.array(texts))
    tags = np.array([TAGS.index(TAG_OF[word]) for word in tokens.words.to_pylist()], np.uint8)
    tokens, none = replace(tokens, tag=tags[tokens.word]), find_definitions(blank, blank)
    found = find_candidates(tokens, none, none, settings)
    return Shard.of_all(tokens, found)


def random_corpus(pattern, seed):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(list(TAG_OF), k=rng.randrange(1, 30))) for _ in range(40)]
    settings = TermSettings(placed=0, pattern=pattern, max_words=rng.randrange(3, 7))
    cut = rng.randrange(1, 39)
    shards = [shard_of(texts[:cut], settings), shard_of(texts[cut:], settings)]
    return shards, settings, brute_force(texts, pattern, settings.max_words)


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("seed", range(3))
def test_the_papers_terms_match_brute_force_however_the_corpus_is_split(pattern, seed, monkeypatch):
    monkeypatch.setattr(features, "ROWS_AT_ONCE", 50)
    shards, _, expected = random_corpus(pattern, seed)
    with connect() as database:
        counted = (features.count_candidates(Reading.of(it, Glossary())) for it in shards)
        occurrences = pa.concat_tables([features.store(database, each) for each in counted])
        terms = pa.concat_tables(features.paper_terms(database)).to_pylist()
    documents = Counter(occurrences["key"].to_pylist())

    found = {it["term"]: (it["c_value"], it["frequency"], documents[it["key"]]) for it in terms}
    assert found == expected


@pytest.mark.parametrize("pattern", PATTERNS)
@pytest.mark.parametrize("seed", range(2))
def test_the_listed_terms_match_brute_force_too(pattern, seed):
    shards, settings, expected = random_corpus(pattern, seed)
    terms = TermExtractor(settings).fit(shards).terms_.to_pylist()

    found = {it["term"]: (it["c_value"], it["frequency"], it["documents"]) for it in terms}
    assert len(found) > 10
    assert found == {term: expected[term] for term in found}


def test_worked_example():
    alone = {
        "adenoid cystic basal cell carcinoma": 5,
        "cystic basal cell carcinoma": 6,
        "ulcerative basal cell carcinoma": 7,
        "recurrent basal cell carcinoma": 5,
        "nodular basal cell carcinoma": 3,
        "basal cell carcinoma": 958,
    }
    texts = [f"We saw the {term}." for term, times in alone.items() for _ in range(times)]
    c_value = extract_terms(texts).set_index("term").c_value

    assert c_value["adenoid cystic basal cell carcinoma"] == pytest.approx(11.6096, abs=1e-4)
    assert c_value["cystic basal cell carcinoma"] == 12
    assert c_value["basal cell carcinoma"] == pytest.approx(math.log2(3) * (984 - 31 / 5))


def test_the_frequency_threshold_changes_no_c_value():
    texts = ["We saw the cell wall.", "We saw the cell wall.", "We saw the cell wall protein."]
    listed = extract_terms(texts, min_frequency=3).set_index("term")

    assert "cell wall protein" not in listed.index
    assert listed.c_value["cell wall"] == 2
