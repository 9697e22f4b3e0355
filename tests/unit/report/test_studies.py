"""The report fits itself to what a study ran."""

import lxml.html
import pytest

from support.report import compound_files, corpus_files, gene_files, write_page


def text_of(page):
    return " ".join(lxml.html.parse(page).find(".//main").text_content().split())


def figures_of(page):
    return {path.stem: path.read_bytes() for path in page.parent.glob("figures/*")}


@pytest.fixture(scope="module")
def compounds(tmp_path_factory):
    return compound_files(tmp_path_factory.mktemp("compounds"), ["lexical-lr"], split=True)


@pytest.fixture(scope="module")
def compounds_page(tmp_path_factory, compounds):
    return write_page(tmp_path_factory.mktemp("page"), compounds)


def test_one_model_on_the_users_compounds_needs_no_corpus(compounds_page):
    text = text_of(compounds_page)
    assert "lexical-lr, reaches an accuracy of 1.00" in text
    assert "The data differ from the paper’s" in text
    assert "compound-levels" not in figures_of(compounds_page)
    for absent in ("model-labelled", "Gene classes", "Terminology", "made up", "Our model beside"):
        assert absent not in text


def test_counts_and_checksums_are_shown(compounds_page):
    text = text_of(compounds_page)
    assert "records 1,236 2 1,234 1,234 dropped: retracted" in text
    assert len(lxml.html.parse(compounds_page).find(".//*[@id='inputs-listing']//code").text) == 64


def test_the_same_results_give_the_same_bytes(tmp_path, compounds, compounds_page):
    again = write_page(tmp_path, compounds)
    assert again.read_bytes() == compounds_page.read_bytes()
    assert figures_of(again) == figures_of(compounds_page)


def test_the_example_says_first_that_it_is_made_up_and_links_no_abstract(tmp_path, compounds):
    page = write_page(tmp_path, compounds | corpus_files(tmp_path), is_example=True)
    assert "abstracts are made up and its gene scores mean nothing" in text_of(page)[:100]
    assert "31415926" in text_of(page)
    assert "pubmed.ncbi" not in page.read_text(encoding="utf-8")


def test_a_study_whose_classes_are_all_too_small_says_so(tmp_path, compounds):
    page = write_page(tmp_path, compounds | corpus_files(tmp_path) | gene_files(tmp_path, []))
    assert "No class could be scored. 3 classes were left out" in text_of(page)
    assert "Suggestions" not in text_of(page)
    assert not [name for name in figures_of(page) if name.startswith("gene")]
