"""The report of a whole study, as a reader meets it in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from support.report import (
    MARKUP,
    compound_files,
    corpus_files,
    gene_files,
    save,
    suggestion_files,
    write_page,
)

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs `chromium` on the PATH")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    files = corpus_files(folder) | gene_files(folder, ["words", "best"]) | suggestion_files(folder)
    files |= compound_files(folder, ["mesh2", "best"], is_bundled=True)
    columns = ["modifier", "head", "relation", "probability", "count", "document"]
    rows = [("cell", "wall", "location", 0.8, 5, "31415926"), (MARKUP, "x", MARKUP, 0.1, 1, MARKUP)]
    return write_page(folder, files | {"relations": save(folder / "relations.tsv", rows, columns)})


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        yield browser.new_page(offline=True, viewport={"width": 1024, "height": 768})


@pytest.fixture
def page(tab, report):
    tab.goto(report.as_uri())
    return tab


def shown_terms(page):
    cells = page.locator("#terms-listing tbody td:nth-child(2)").all_inner_texts()
    return [cell.strip() for cell in cells]


def test_it_opens_offline_and_asks_for_nothing(tab, report):
    requests, complaints = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", complaints.append)
    tab.on("pageerror", complaints.append)
    tab.goto(report.as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
    assert not complaints
    widths = tab.evaluate("Array.from(document.images, (image) => image.naturalWidth)")
    assert len(widths) == len(list(report.parent.glob("figures/*.svg"))) == 9
    assert all(widths)


def test_the_findings_come_first(page):
    findings = page.locator("section").first.inner_text()
    assert "best, reaches a mean average precision of 1.00" in findings
    assert "1 class was left out" in findings
    assert "Lemmas and stems do no better than words\tundecided" in findings


def test_search_reaches_the_rows_of_later_pages(page):
    assert "stress granule" not in shown_terms(page)
    page.fill("#terms-listing [type=search]", "GRANULE stress")
    assert shown_terms(page) == ["stress granule"]
    page.fill("#terms-listing [type=search]", "(.*")
    assert page.inner_text("#terms-listing output") == "No row matches"


def test_numbers_sort_as_numbers_and_words_as_words(page):
    page.click("#terms-listing th button:text('Frequency')")
    assert shown_terms(page)[:3] == ["Apoptosis", "stress granule", MARKUP]
    page.click("#terms-listing th button:text('Frequency')")
    assert shown_terms(page)[:2] == ["filler 0", "filler 1"]
    page.click("#terms-listing th button:text('Term')")
    assert shown_terms(page)[1:5] == ["Apoptosis", "filler 0", "filler 1", "filler 2"]


def test_pages_turn(page):
    page.click("#terms-listing button:text('Next')", click_count=2)
    assert page.inner_text("#terms-listing output") == "Rows 31 to 33 of 33"
    assert page.is_disabled("#terms-listing button:text('Next')")


def test_one_click_lists_the_frequent_terms_that_mesh_lacks(page):
    page.check("#terms-listing [type=checkbox]")
    assert shown_terms(page) == ["stress granule", MARKUP]


def test_users_text_stays_text(page):
    page.fill("#terms-listing [type=search]", "onerror")
    for name in ("terms", "acronyms", "suggestions", "refused", "relations"):
        assert MARKUP in page.inner_text(f"#{name}-listing tbody")
    assert f"{MARKUP}\tGO:0006914\t20\t20\tNot scored: too few genes" in page.inner_text("#genes")
    assert "\t-1 too" in page.inner_text("#suggestions-listing")
    assert page.locator("td img, td script, td i").count() == 0
    assert page.evaluate("window.ran") is None


def test_only_real_ids_are_linked(page):
    page.fill("#terms-listing [type=search]", "apoptosis")
    links = page.evaluate("Array.from(document.querySelectorAll('td a'), (link) => link.href)")
    assert set(links) == {
        "https://pubmed.ncbi.nlm.nih.gov/31415926/",
        "https://meshb.nlm.nih.gov/record/ui?ui=D017209",
        "https://amigo.geneontology.org/amigo/term/GO:0007049",
        "https://amigo.geneontology.org/amigo/term/GO:0006914",
    }


def test_every_score_on_the_bundled_set_says_that_it_is_model_labelled(page):
    captions = page.locator("#compounds figure:not(.listing)").all_inner_texts()
    assert captions
    assert all("model-labelled" in caption for caption in captions)


@pytest.mark.parametrize(("media", "width"), [("print", 672), ("screen", 1024)])
def test_no_table_is_wider_than_a_laptop_or_a_sheet_of_a4(page, media, width):
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 768})
    overflows = "(boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length"
    assert page.locator("html, .scroll").evaluate_all(overflows) == 0
