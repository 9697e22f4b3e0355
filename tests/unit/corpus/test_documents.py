"""What API users pass, as documents."""

import pandas as pd
import pyarrow as pa
import pytest

import medsift
from medsift.api.abstracts import Documents
from medsift.core.errors import InputError


def ids_back(documents):
    return list(documents.frame(pa.table({"document": documents.table["id"]}), "document").document)


def test_strings_are_cleaned_and_known_by_position():
    documents = Documents.of(pd.Series(["AIM: <i>Zea</i>.", None], index=[5, 9]))
    assert documents.table["abstract"].to_pylist() == ["Zea.", ""]
    assert ids_back(documents) == [0, 1]


@pytest.mark.parametrize("index", [[], ["PMID"]])
def test_a_frame_keeps_its_ids_as_they_are(index):
    frame = pd.DataFrame({"PMID": [7, 5], "Title": ["A", None], "Year": [2019.0, None]})
    documents = Documents.of(frame.set_index(index) if index else frame)
    assert documents.table.to_pylist()[0] == {"id": "7", "title": "A", "abstract": "", "year": 2019}
    assert ids_back(documents) == [7, 5]


def test_the_frame_of_read_abstracts_is_not_changed_again(tmp_path):
    (tmp_path / "a.csv").write_text("pmid,year,abstract\n7,,SETTING: A ward RESULTS: pH fell.\n")
    frame = medsift.read_abstracts(tmp_path / "*.csv")
    assert list(frame.abstract) == ["A ward\npH fell."]
    assert Documents.of(frame).table["abstract"].to_pylist() == list(frame.abstract)


def test_no_texts_give_one_empty_shard():
    assert [len(tokens) for tokens in Documents.of([]).tokens()] == [0]


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("One text.", TypeError, "is a str"),
        ([7], TypeError, "holds 7"),
        (pd.DataFrame({"words": ["A"]}), InputError, "no column for abstract or title"),
        (pd.DataFrame({"id": [1, 1], "title": ["A", "B"]}), InputError, "drop_duplicates"),
    ],
)
def test_what_cannot_be_documents_is_named(texts, error, message):
    with pytest.raises(error, match=message):
        Documents.of(texts)
