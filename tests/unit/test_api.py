import pandas as pd
import pyarrow as pa
import pytest

import medsift
from medsift.api import abstracts as api

FUNCTIONS = ["extract_terms", "find_acronyms", "tag_tokens"]
TEXTS = [
    "Hepatocytes make tumor necrosis factor (TNF). They die.",
    None,
    "The TNF receptor binds <i>heat shock protein</i> (HSP).",
]


def test_tagged_tokens():
    tokens = medsift.tag_tokens(TEXTS)

    assert tokens.iloc[0].tolist() == [0, 0, "Hepatocytes", "NNS", "hepatocyte"]
    assert tokens.groupby("document").sentence.max().to_dict() == {0: 1, 2: 0}


def test_acronyms_name_their_text():
    assert medsift.find_acronyms(TEXTS).to_numpy().tolist() == [
        [0, "TNF", "tumor necrosis factor"],
        [2, "HSP", "heat shock protein"],
    ]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_shards_and_containers_change_nothing(name, monkeypatch):
    function = getattr(medsift, name)
    whole = function(TEXTS)
    monkeypatch.setattr(api, "SHARD", 1)

    pd.testing.assert_frame_equal(function(pd.Series(TEXTS, index=[7, 8, 9])), whole)


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("texts", [[], [""], [None]])
def test_no_text_gives_an_empty_frame_with_the_same_columns(name, texts):
    function = getattr(medsift, name)

    assert function(texts).empty
    assert list(function(texts)) == list(function(TEXTS))


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="a list of strings"):
        medsift.extract_terms("A cell wall.")


def test_a_dictionary_is_not_taken_for_a_list_of_its_ids():
    with pytest.raises(TypeError, match="a list of strings"):
        medsift.extract_terms({"1": "A cell wall."})


@pytest.mark.parametrize("text", [7, b"A cell wall.", ("A title", "A cell wall.")], ids=type)
def test_what_is_no_string_is_named(text):
    with pytest.raises(TypeError, match="which is not a string"):
        medsift.extract_terms([text])


def test_an_arrow_column_is_a_list_of_strings():
    assert medsift.find_acronyms(pa.chunked_array([TEXTS])).equals(medsift.find_acronyms(TEXTS))


@pytest.mark.parametrize("name", ["annotate", "link_terms", "classify_compounds"])
@pytest.mark.parametrize(
    ("values", "message"),
    [("lung cyst", "is a str"), ({"lung cyst": 1}, "is a dict"), (["lung cyst", 7], "holds 7")],
)
def test_every_function_refuses_other_things_than_strings_alike(name, values, message):
    with pytest.raises(TypeError, match=message):
        getattr(medsift, name)(values)
