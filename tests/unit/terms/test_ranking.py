from functools import partial

import pytest

import medsift
from medsift.terminology.background import Background, bundled_background
from medsift.terminology.counting import default_min_frequency

# The placement model takes longer than all the rest, and has its own test.
extract_terms = partial(medsift.extract_terms, placed=0)


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("The risk rose (95% CI 1.1 to 2.0, p = 0.01).", ["95", "%", "0.01", "="]),
        ("In the present study it had an important role.", ["present", "important", "role"]),
        ("We gave 5 mg doses and saw a 10-fold increase.", ["mg", "fold", "5"]),
        ("The water held lead at 3 mg L-1 and 2 mg kg-1.", ["L-1", "kg-1"]),
        ("A study of the cell wall\n\nProtein kinases were seen.", ["wall Protein"]),
    ],
)
def test_what_is_no_term(text, absent):
    terms = extract_terms([text]).term

    assert len(terms)
    assert not [term for term in terms for piece in absent if piece in term]


def test_numbers_letters_and_possessives_can_be_part_of_a_term():
    text = "We studied type 2 diabetes, cytochrome c, Crohn's disease and the activated T cells."
    wanted = {"type 2 diabetes", "cytochrome c", "Crohn's disease", "activated T cells"}

    assert wanted <= set(extract_terms([text]).term)


def test_a_whole_term_outranks_its_fragments_and_general_words():
    texts = ["The patients with basal cell carcinoma took vismodegib in this approach."] * 5
    rank = {term: place for place, term in enumerate(extract_terms(texts).term)}

    assert rank["basal cell carcinoma"] == 0
    assert rank["vismodegib"] < min(rank["patients"], rank["approach"])
    assert "cell carcinoma" not in rank


def test_stop_words_of_the_user():
    texts = ["We saw the human cell wall in humans.", "We saw the human papillomavirus (HPV)."]
    terms = extract_terms(texts, stop_words=["Human"]).term

    assert set(terms) == {"cell wall", "papillomavirus", "HPV"}


@pytest.mark.parametrize(
    ("term", "descriptor"),
    [
        ("basal cell carcinomas", "D002280"),
        ("brain tumours", "D001932"),
        ("breast cancer", "D001943"),
        ("B cells", "D001402"),
        ("CD8+ T cells", "D018414"),
        ("renal failure", "D051437"),
        ("cell activation", ""),
        ("AIDS", "D000163"),
        ("cats", "D002415"),
        ("CAT", ""),
        ("zorbin receptor", ""),
    ],
)
def test_mesh_link(term, descriptor):
    assert extract_terms([f"We saw the {term}."]).set_index("term").mesh[term] == descriptor


def test_the_default_threshold_grows_with_the_corpus():
    assert [default_min_frequency(n) for n in (0, 4999, 5000, 49_999, 10**6)] == [1, 1, 2, 2, 4]


def test_the_background_was_keyed_by_the_present_normaliser():
    """If not, rerun tools/count_background.py."""
    saved = bundled_background()
    words, terms = saved.words.drop_columns("key"), saved.terms.drop_columns("key")
    assert (
        Background.of(saved.size, words, terms, saved.acronyms.select(["short", "long"])) == saved
    )
