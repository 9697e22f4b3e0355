import pytest

from medsift.report import listings
from medsift.report.page import counted, link, number
from medsift.report.provenance import describe_corpus
from medsift.report.rows import read_tsv
from support.report import save, term_table


@pytest.mark.parametrize("text", ["=1+1", "-", 'a "b"', "NA", "null", "#1", "007", "'tis", "α\\"])
def test_text_comes_back_from_a_tsv_as_it_was(tmp_path, text):
    rows = read_tsv(save(tmp_path / "table.tsv", [(text, 0.5), (text, None)], ["class", "value"]))
    assert rows.column("label") == [text, text]
    assert rows.column("value") == [0.5, None]


def test_a_frequent_term_that_mesh_lacks_is_listed_whatever_its_score(tmp_path):
    rows = [(f"term {place}", 5, "") for place in range(5000)]
    rows += [("in MeSH", 99, "D000001"), ("new", 99, "")]
    listing = listings.list_terms(term_table(tmp_path / "terms.parquet", rows))
    assert listing.total == 5002
    assert listing.rows.column("rank") == [*range(1, listings.TOP_TERMS + 1), 5002]


def test_long_cells_cannot_swell_the_page(tmp_path):
    rows = [("<" * 5000, 5, "")] * 3000
    listing = listings.list_terms(term_table(tmp_path / "terms.parquet", rows))
    escaped = sum(4 * len(row["term"] + row["variants"]) for row in listing.rows)
    assert listing.total == 3000
    assert 0.9 * listings.MOST_BYTES < escaped < 1.01 * listings.MOST_BYTES


def test_a_large_class_does_not_crowd_out_the_suggestions_of_a_small_one(tmp_path):
    rows = [("large", str(place)) for place in range(3000)] + [("small", "last")]
    listing = listings.list_suggestions(save(tmp_path / "table.tsv", rows, ["class", "gene"]))
    assert listing.rows.column("gene") == [*map(str, range(listings.SUGGESTIONS - 1)), "last"]


def test_an_acronym_is_listed_once_whatever_the_case_of_its_long_form(tmp_path):
    rows = [("3", "ER", "estrogen receptor"), ("2", "NO", "Nitric oxide")]
    rows += [("1", "NO", "nitric oxide")]
    path = save(tmp_path / "acronyms.parquet", rows, ["document", "short", "long"])
    found = [(row["long"], row["count"]) for row in listings.list_acronyms(path).rows]
    assert found == [("nitric oxide", 2), ("estrogen receptor", 1)]


@pytest.mark.parametrize(
    ("ids", "mesh", "are_pmids"),
    [
        (["1450380", "31415926"], [], True),
        (["1", "2", "3"], ["Formates"], True),
        (["1", "2", "3"], [], False),
        (["notes/a", "10.1000/182"], [], False),
    ],
)
def test_row_numbers_are_not_taken_for_pmids(tmp_path, ids, mesh, are_pmids):
    path = save(tmp_path / "corpus.parquet", [(i, 2020, mesh) for i in ids], ["id", "year", "mesh"])
    assert describe_corpus(path)["has_pmids"] is are_pmids


@pytest.mark.parametrize("identifier", ["0", "007", "12/../x", "123456789012", "１２", "12\n"])
def test_what_is_no_pmid_is_not_linked(identifier):
    assert link(identifier, "pubmed") == identifier


def test_numbers_are_written_for_reading():
    assert [number(None), number(1234.4), number(-0.25, 2)] == ["–", "1,234", "−0.25"]
    assert number(-0.0001, 2, signed=True) == "+0.00"
    assert [counted(1, "term"), counted(2000, "class", "classes")] == ["1 term", "2,000 classes"]
