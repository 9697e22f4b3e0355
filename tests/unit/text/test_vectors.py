import numpy as np
import pyarrow as pa
import pytest

from medsift.text.vectors import BUNDLED, WordVectors, bundled_vectors, split_phrases


@pytest.fixture(params=["lexical", "topic"])
def vectors(request):
    return bundled_vectors(request.param)


def test_the_bundled_file_is_small():
    assert BUNDLED.stat().st_size < 15_000_000


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [
        ("kidney", "renal", "violin"),
        ("lawyer", "attorney", "enzyme"),
        ("leaf", "foliage", "surgeon"),
        ("zorvatinib", "imatinib", "leaf"),  # Made up, as is the next.
        ("cardiomyoglobinopathy", "cardiomyopathy", "kinase"),
    ],
)
def test_related_words_lie_closer(vectors, word, near, far):
    first, *others = vectors.words([word, near, far])
    assert first @ others[0] > first @ others[1] + 0.15


def test_case_accents_greek_letters_and_plurals_do_not_matter(vectors):
    written, plain = ["KINASES", "β", "Sjögren"], ["kinase", "beta", "sjogren"]
    assert vectors.knows([*written, "zorvatinib"]).tolist() == [True, True, True, False]
    assert (vectors.words(written) == vectors.words(plain)).all()


def test_a_phrase_is_the_mean_of_its_words(vectors):
    total = vectors.words(["non", "small", "cell"]).sum(axis=0)
    found = vectors.phrases(pa.chunked_array([["--", "Non-small  cell"], [""]]))
    assert found[1] == pytest.approx(total / np.linalg.norm(total), abs=1e-6)
    assert not found[[0, 2]].any()
    assert vectors.phrases([]).shape == (0, vectors.width)


def test_an_unknown_word_weighs_its_neighbours_by_the_letters_that_they_share():
    # The first number is high for "abcx", and the second for "zzde".
    codes = np.array([[0xF8], [0x88], [0x88], [0x88], [0x8F], [0x88]], np.uint8)
    vectors = WordVectors(pa.array(["abcx", "m", "n", "ooa", "zzde", "zzz"]), codes)
    expected = 3**2 * np.array([7.5, 0.5]) + 2**2 * np.array([0.5, 7.5])
    assert vectors.words(["abcde"])[0] == pytest.approx(expected / np.linalg.norm(expected))


def test_phrases_are_split_at_every_mark():
    words, word, counts = split_phrases(["Crohn's disease, TNF-α", "", "tnfα"])
    assert words.take(word).to_pylist() == ["crohn", "disease", "tnf", "alpha", "tnf", "alpha"]
    assert counts.tolist() == [4, 0, 2]
