"""report.html fits itself to what a study made."""

import subprocess
import sys
from datetime import date

import lxml.html
import pytest

from medsift.report.page import counted, marked, number
from support.report import MARKUP, corpus_tables, gene_tables, make_report, table

DATED = "aspect method cut genes first within_five note"
CLAIMS = "claim comparison value verdict claim_verdict note"


def text_of(page, section="main"):
    found = lxml.html.parse(page).xpath(f"//{section} | //*[@id='{section}']")
    return " ".join(" ".join(found[0].itertext()).split()).replace(" .", ".").replace(" ,", ",")


def gene_experiment():
    """One class is scored and one is too small. `uncited` has no evidence."""
    counts = [("positives", 20), ("negatives", 80), ("test_positives", 10), ("test_negatives", 90)]
    rows = [(None, None, None, None, "class", "GO:0060918", MARKUP, *each, None) for each in counts]
    rows += [
        (None, None, None, None, "class", "=odd", "=odd", "positives", 1, "too few genes"),
        (
            None,
            None,
            "uncited",
            None,
            "protocol",
            None,
            None,
            "not_tested",
            None,
            "no label cites a PMID",
        ),
        *(
            (model, 1, "paper", 1, "mean", None, None, metric, value, None)
            for model, value in (("words", 0.3), ("best", 0.75))
            for metric in ("ap", "ap_low_recall")
        ),
    ]
    return {
        "gene_metrics": table(
            "model min_docs protocol test scope class name metric value note", *rows
        ),
        "gene_claims": table(
            CLAIMS,
            (
                "A matches B",
                "A minus B",
                0.04,
                "contradicted",
                "contradicted",
                "better than claimed: A won",
            ),
            ("C beats D", "C minus D", None, "not tested", "not tested", "D was not run"),
        ),
    }


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    dated = table(
        DATED,
        ("P", "medsift", 25000000, 1447, 0.23, 0.48, ""),
        ("P", "nearest neighbours", 25000000, 1447, 0.15, 0.32, ""),
        ("C", "medsift", None, None, None, None, "not tested: too few genes"),
    )
    tables = corpus_tables() | gene_tables() | gene_experiment() | {"dated_test": dated}
    return make_report(tmp_path_factory.mktemp("report"), tables)


def test_the_findings_come_first_and_name_no_model_or_metric(report):
    sections = [section.get("id") for section in lxml.html.parse(report).iter("section")]
    assert sections == ["findings", "trust", "experiments", "provenance"]
    text = text_of(report, "findings") + text_of(report, "trust")
    assert "The leading topics are stress granule, auxin and iron uptake" in text
    assert "2 GO suggestions have a probability of 50% or more. Another 2 are less likely" in text
    assert "75% of the genes were known members. Picking at random would give 10%" in text
    assert not any(word in text for word in ("average precision", "Acc1", "min_docs", "protocol"))


def test_a_heading_comes_with_the_authors_word(report):
    assert "Indoleacetic Acids auxin 2 Iron 2" in text_of(report, "findings")


def test_a_cut_list_says_how_long_the_whole_is(report):
    assert "The best 10 of 5,006 terms." in text_of(report, "findings")


def test_evidence_marks_the_gene_as_it_was_written(report):
    marks = [mark.text for mark in lxml.html.parse(report).iter("mark")]
    assert marks[:3] == ["AtPIN1", "IRT1", "SEP3"]


def test_the_dated_test_is_shown(report):
    text = text_of(report, "trust")
    assert "For 23% of 1,447 genes, its first biological process was exactly one" in text
    assert "nearest neighbours 1,447 15% 32% Cellular component medsift Not tested: too few" in text


def test_what_has_no_evidence_is_not_tested_and_says_why(report, tmp_path):
    text = text_of(report, "experiments")
    assert "C beats D D was not run. not tested" in text
    assert "uncited Not tested. No label cites a PMID." in text
    assert "=odd 1 – Not scored: too few genes" in text
    dated = table(DATED, ("P", "medsift", *[None] * 4, "not tested: no label cites a PMID"))
    page = make_report(tmp_path, corpus_tables() | gene_tables() | {"dated_test": dated})
    assert "were not tested on your data. No label cites a PMID." in text_of(page, "trust")


def test_doing_better_than_the_paper_said_is_no_failure(report):
    assert "A matches B A won. better than claimed" in text_of(report, "experiments")


def test_the_run_says_when_and_from_what(report):
    text = text_of(report)
    assert (date.today() - date.fromisoformat(text.split("Run on ")[1][:10])).days in (0, 1)
    assert f"pubmed:auxin {'ab' * 32} 2026-03-14 1,234" in text
    assert "terms.min_frequency 1 " in text
    assert f"{MARKUP} 31415926 WOS:1 wos.txt same DOI" in text
    assert "records 1,236 2 1,234 1,234 dropped: retracted" in text


def test_it_opens_offline_fits_a_phone_and_keeps_users_text_as_text(browser, report):
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert page.inner_text("main").count(MARKUP) > 6
    assert page.locator("script, td img, [href^=javascript]").count() == 0
    assert all(page.evaluate("Array.from(document.images, (image) => image.naturalWidth)"))
    overflows = "(boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length"
    for media, width in (("screen", 390), ("screen", 1024), ("print", 672)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 768})
        assert page.locator("html, .table .scroll").evaluate_all(overflows) == 0, width


def test_the_example_says_first_that_it_is_made_up_and_links_no_abstract(tmp_path):
    page = make_report(tmp_path, corpus_tables(), is_example=True)
    assert "abstracts are made up and its gene scores mean nothing" in text_of(page)[:100]
    assert "pubmed.ncbi" not in page.read_text(encoding="utf-8")


def test_a_corpus_alone_gets_no_experiment_and_an_empty_one_a_report(tmp_path):
    page = make_report(tmp_path, {name: rows[:0] for name, rows in corpus_tables().items()})
    assert "0 abstracts were read. No terms were found." in text_of(page)
    assert "experiments" not in text_of(page)


def test_nothing_slow_is_imported_until_there_are_plots():
    modules = "sys, medsift.report.page, medsift.report.explorer"
    code = f"import {modules}; assert not {{'matplotlib', 'pandas', 'scipy'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_numbers_and_marks_are_written_for_reading():
    assert [number(None), number(1234.4), number(-0.25, 2)] == ["–", "1,234", "−0.25"]
    assert number(-0.0001, 2, signed=True) == "+0.00"
    assert [counted(1, "term"), counted(2000, "class", "classes")] == ["1 term", "2,000 classes"]
    assert marked("<PIN1> and PIN10", ["PIN1"]) == "&lt;<mark>PIN1</mark>&gt; and PIN10"
