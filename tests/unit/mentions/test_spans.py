import random

import pyarrow as pa

from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.spans import atomise, find_spans
from medsift.annotation.genes.spelling import key_of
from medsift.text.tokeniser import tokenise

PIECES = ["ab", "AB", "Cd", "1", "12", "2", "-", " ", " ", ";", "α", "alpha", "'", ". The "]


def random_text(source, pieces):
    return "".join(source.choices(PIECES, k=pieces))


def spans_by_brute_force(atoms, keys):
    words = atoms.words.take(atoms.word).to_pylist()
    keyed = [place for place, word in enumerate(words) if key_of(word)]
    return {
        (first, last + 1)
        for first in keyed
        for last in keyed
        if first <= last
        and atoms.sentence[first] == atoms.sentence[last]
        and key_of(" ".join(words[first : last + 1])) in keys
    }


def test_spans_equal_those_of_trying_every_span():
    source = random.Random(0)
    aliases = [random_text(source, source.randint(2, 4)) for _ in range(300)]
    columns = {"gene": aliases, "symbol": aliases, "alias": aliases, "kind": ["id"] * 300}
    lexicon = Lexicon.of(pa.table(columns))
    texts = pa.array([random_text(source, 20) for _ in range(12)])
    atoms = atomise(tokenise(texts, texts, texts))

    spans = find_spans(atoms, lexicon)

    expected = spans_by_brute_force(atoms, lexicon.aliases)
    assert len(expected) > 100
    assert set(zip(spans.starts.tolist(), spans.stops.tolist(), strict=True)) == expected
