import pyarrow as pa
import pytest

from medsift.terminology.placement.patterns import KINDS, corpus_evidence, find_kinds, kinds_of
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise


def tagged(*texts):
    blank = pa.repeat("", len(texts))
    return tag(tokenise(blank, blank, pa.array(texts, pa.string())))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ferroptosis, a kind of cell death, rose.", [("Ferroptosis", "cell death")]),
        ("Lenvatinib is a kinase inhibitor used widely.", [("Lenvatinib", "kinase inhibitor")]),
        ("Abscisic acid (ABA) is a plant hormone.", [("Abscisic acid", "plant hormone")]),
        ("We saw measles and other viral infections.", [("measles", "viral infections")]),
        (
            "We grew cereals such as barley, teff and pearl millet.",
            [("barley", "cereals"), ("teff", "cereals"), ("pearl millet", "cereals")],
        ),
        ("It is a problem.", []),
        ("We gave insulin. A diet followed.", []),
        ("such as", []),
        ("", []),
    ],
)
def test_hearst_patterns(text, expected):
    assert list(zip(*find_kinds(tagged(text)).to_pydict().values(), strict=True)) == expected


def test_a_pattern_never_spans_two_documents():
    assert not find_kinds(tagged("We grew cereals such as", "barley plants"))


def test_a_term_takes_the_kinds_of_its_variants_with_the_commonest_first():
    said = pa.table([["tumours", "Tumor", "tumor", "rice"], ["a", "b", "b", "c"]], schema=KINDS)
    found = kinds_of(pa.array(["tumor", "teff", "tumors"]), said)
    assert found.to_pylist() == [["b", "a"], [], ["b", "a"]]


def test_contexts_are_the_first_three_sentences_however_the_corpus_is_cut():
    texts = ["Teff one. No match.", "Teff two, teff.", "Teff three.", "Teff four."]
    for shards in ([tagged(*texts)], map(tagged, texts)):
        _, contexts = corpus_evidence(pa.array(["rye", "teff"]), shards)
        assert contexts.to_pylist() == ["", "Teff one. Teff two, teff. Teff three."]
