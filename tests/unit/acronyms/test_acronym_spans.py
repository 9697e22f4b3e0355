import pyarrow as pa
import pytest

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.acronyms.spans import acronym_spans
from medsift.annotation.acronyms.species import find_species
from medsift.text.spans import SCHEMA


def spans_of(title, *abstracts):
    ids = [f"d{number}" for number in range(len(abstracts))]
    documents = pa.table({"id": ids, "title": [title] * len(ids), "abstract": abstracts})
    spans = acronym_spans(documents, find_definitions(documents["title"], documents["abstract"]))
    assert spans.schema == SCHEMA
    for span in spans.to_pylist():
        text = f"{title} {abstracts[ids.index(span['document'])]}"
        assert text[span["start"] : span["end"]] == span["text"]
    return spans


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        ("Nothing is defined.", []),
        ("β-Abscisic acid (ABA) and ABA-induced genes, not GABA or ABA2.", ["ABA", "ABA"]),
        ("We grew stem cells (SCs). One SC and two SCs died.", ["SCs", "SC", "SCs"]),
        ("We gave arsenic (As). As we feared, it was toxic.", ["As"]),
        ("An interleukin (IL) and the interleukin 2 receptor (IL-2R).", ["IL", "IL-2R"]),
    ],
)
def test_each_use_of_a_defined_short_form_is_a_span(abstract, expected):
    assert spans_of("", abstract)["text"].to_pylist() == expected


def test_a_definition_holds_in_the_title_but_not_in_another_document():
    spans = spans_of("On MS", "In multiple sclerosis (MS).", "By MS.")
    assert spans["document"].to_pylist() == ["d0", "d0"]
    assert set(spans["id"].to_pylist()) == {"multiple sclerosis"}


def test_a_second_definition_holds_from_where_it_stands():
    spans = spans_of("", "In multiple sclerosis (MS), MS is seen by mass spectrometry (MS) or MS.")
    assert spans["id"].to_pylist() == ["multiple sclerosis"] * 2 + ["mass spectrometry"] * 2


def test_species_have_offsets():
    [found] = find_species(pa.array(["Zea mays"]), pa.array(["We grew Z. mays."])).to_pylist()
    assert [found[name] for name in ("long_start", "long_end", "start", "end")] == [0, 8, 17, 24]
