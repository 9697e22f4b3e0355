"""The explorer, opened from disk in Chromium with no network, as a reader meets it."""

import csv
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import quote

import openpyxl
import pytest

from medsift.core.accounting import Tally
from medsift.io.readers.gene_lists import read_decisions
from support.report import (
    ABSTRACTS,
    FILLERS,
    FORMULA,
    MARKUP,
    corpus_tables,
    gene_tables,
    make_explorer,
    settle,
    table,
)

ODD = quote(MARKUP, safe="")
LISTS = """terms concepts acronyms genes go_suggestions suggestions rankings go_terms aliases
    decisions compounds relations abstracts duplicates""".split()  # noqa: SIM905
PAGES = [
    *("overview", "tree?open=D+D01.552+D01.552.412", "search?q=onerror", *LISTS),
    *(f"{kind}/{ODD}" for kind in ("term", "gene", "compound", "relation")),
    *("concept/D007501", "go/GO:0060918", "go/GO:0006810", "gene/AT1G73590", "acronym/IAA = auxin"),
    "abstract/10.1000%2F1<b>?show=gene,term",
]


@pytest.fixture(scope="module")
def explorer(tmp_path_factory):
    return make_explorer(tmp_path_factory.mktemp("study"), corpus_tables() | gene_tables())


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(offline=True, viewport={"width": 1280, "height": 800})


@pytest.fixture
def visit(tab, explorer):
    """Opens a view. The test fails if the page complains, or asks for anything but files."""
    trouble = []
    listeners = {
        "console": trouble.append,
        "pageerror": trouble.append,
        "request": lambda asked: asked.url.startswith(("file:", "blob:")) or trouble.append(asked),
    }
    for event, listener in listeners.items():
        listeners[event] = lambda happened, listener=listener: listener(happened)
        tab.on(event, listeners[event])

    def visit(view, page=explorer):
        tab.goto(f"{page.as_uri()}#/{view}")
        return settle(tab)

    yield visit
    tab.evaluate("localStorage.clear(), restoreDecisions()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not list(map(str, trouble))


def column(page, number=1):
    """The first line of each cell."""
    cells = settle(page).locator(f"tbody td:nth-child({number})").all_inner_texts()
    return [cell.split("\n")[0] for cell in cells]


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path()


def read_tsv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_every_page_fits_a_phone_and_shows_users_text_as_text(visit, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    with_markup = []
    for view in PAGES:
        text = visit(view).inner_text("main")
        assert not any(words in text for words in ("could not be", "Not in these", "No such")), view
        assert tab.evaluate("document.documentElement.scrollWidth") <= 390, view
        assert tab.locator("main img, main script, [href^=javascript]").count() == 0
        with_markup += [view] * (MARKUP in text)
    tab.set_viewport_size({"width": 1280, "height": 800})
    assert len(with_markup) >= 18
    assert tab.evaluate("window.ran") is None


@pytest.mark.parametrize(
    ("query", "first"),
    [
        (f"filler {FILLERS - 1}", f"filler {FILLERS - 1}"),
        ("nf kappab", "NF-κB pathway"),
        ("sjogren", "NF-κB pathway"),
        ("granule stress", "stress granule"),
        ("pin-1", "PIN1"),
        ("formed 1", "PIN1"),
        ("at1g73590", "PIN1"),
        ("quiet", "QUIET1"),
        ("auxins", "Indoleacetic Acids"),
        ("D007501", "Iron"),
        ("GO:0060918", "auxin transport"),
        ("27182818", "27182818"),
    ],
)
def test_search_finds_any_row_by_name_alias_or_id(visit, query, first):
    page = visit("overview")
    page.fill("#search", query)
    assert column(page)[0] == first


def test_search_says_when_there_is_nothing(visit):
    assert "No name, alias or id matches" in visit("search?q=(.*").inner_text("main")
    assert "Not in these results" in visit("gene/%E0%A4%A").inner_text("main")
    assert "No such page" in visit("constructor").inner_text("main")


def test_back_and_reload_restore_both_the_box_and_the_table(visit):
    page = visit("terms")
    box = page.get_by_label("Filter terms")
    box.press_sequentially("iron")
    page.get_by_label("Not in MeSH").check()
    assert column(page, 2) == ["iron uptake"]
    page.reload()
    assert (column(page, 2), box.input_value()) == (["iron uptake"], "iron")
    page.go_back()
    assert not settle(page).get_by_label("Not in MeSH").is_checked()
    page.go_back()
    assert (column(page, 2)[0], box.input_value()) == ("stress granule", "")


def test_back_returns_to_the_same_place_in_a_list(visit):
    page = visit("terms")
    link = page.get_by_role("link", name="filler 19")
    link.scroll_into_view_if_needed()
    page.wait_for_function("() => scrolledTo.get(location.hash) === scrollY && scrollY > 0")
    link.click()
    assert settle(page).evaluate("scrollY") == 0
    page.go_back()
    page.wait_for_function("() => scrollY > 0")


def test_sorting_and_paging_reach_every_row(visit):
    page = visit("terms?filter=filler")
    page.get_by_role("button", name="Term", exact=True).click()
    assert column(page, 2)[:3] == ["filler 0", "filler 1", "filler 2"]
    page.get_by_role("button", name="Term", exact=True).click()
    assert column(page, 2)[0] == f"filler {FILLERS - 1}"
    page.get_by_role("button", name="Next").click()
    assert column(page, 2)[0] == f"filler {FILLERS - 26}"
    assert page.inner_text("output") == "5,000 of 5,006 terms"
    assert column(visit("terms?page=9999"), 2)[-1] == "NF-κB pathway"


@pytest.mark.parametrize("view", ["suggestions", "go_suggestions"])
def test_no_annotation_yet_means_under_any_evidence_code(visit, view):
    page = visit(view)
    page.get_by_label("no annotation yet").check()
    assert column(page) == ["SEP3", FORMULA]


@pytest.mark.filterwarnings("ignore:Workbook contains no default style")
def test_suggestions_narrow_to_a_class_and_what_is_shown_is_saved(visit, tmp_path):
    page = visit("suggestions")
    page.get_by_label("Class", exact=True).select_option("iron ion transport")
    assert column(page) == ["IRT1", "SEP3", FORMULA]
    rows = read_tsv(saved(page, "as TSV"))
    assert [row["symbol"] for row in rows] == ["IRT1", "SEP3", "'" + FORMULA]
    assert rows[0]["sentence"] == "Iron uptake needs IRT1."
    book = shutil.copy(saved(page, "as Excel"), tmp_path / "saved.xlsx")
    cells = [(cell.value, cell.data_type) for cell in openpyxl.load_workbook(book).active["B"]]
    assert cells == [(text, "s") for text in ("symbol", "IRT1", "SEP3", FORMULA)]


def test_a_saved_table_holds_every_row_not_just_the_page(visit):
    rows = read_tsv(saved(visit("terms"), "as TSV"))
    assert len(rows) == FILLERS + 6
    assert (rows[1]["term"], rows[1]["variants"]) == ("auxin", "auxin|IAA")


def test_evidence_marks_its_own_gene_and_leads_to_the_abstract(visit):
    page = visit("go_suggestions")
    assert page.locator("tbody mark").all_inner_texts() == ["AtPIN1", "IRT1", "SEP3"]
    page.click("tbody a:text('31415926')")
    marks = settle(page).locator("article mark")
    found = marks.evaluate_all("marks => marks.map(mark => [mark.dataset.type, mark.textContent])")
    # The emoji before the last two counts twice in JavaScript.
    assert found == [
        ["gene", "PIN1"],
        ["chemical", "auxin"],
        ["gene", "AtPIN1"],
        ["chemical", "auxin"],
    ]
    assert page.inner_text(".abstract") == ABSTRACTS[0][2]


def test_a_genes_page_has_its_sentences_and_years(visit):
    page = visit("gene/AT1G73590")
    quoted = ["AtPIN1 moves auxin (IAA) in it.", "Auxin needs PIN1 in A. thaliana."]
    assert [text.strip() for text in page.locator(".quotes p").all_inner_texts()] == quoted
    page.get_by_label("2 abstracts with Indoleacetic Acids").click()
    assert settle(page).locator(".quotes p mark").count() == 4
    page.click(".years a[title^='2019: 1 abstract, 100%']")
    assert settle(page).locator(".quotes p").count() == 1


def test_sentences_page_through_all_abstracts(visit):
    page = visit("term/stress granule?page=30&order=newest")
    assert "291 to 300 of 300" in page.inner_text(".pager")
    assert page.locator(".quotes .title").all_inner_texts()[-1] == "Filler 0"


def test_any_word_of_any_abstract_is_found_and_shown_in_its_place(visit):
    page = visit("search?q=(IAA) goes")
    page.get_by_text("in the text of the abstracts").click()
    assert column(page) == ["PIN1 and auxin"]
    assert page.locator("tbody mark").first.inner_text() == "(IAA)"


def test_a_relation_has_its_definition(visit):
    page = visit("compounds")
    page.click("tbody a:text('object')")
    assert "Something does B to A" in settle(page).inner_text(".lead")


def test_the_tree_has_the_new_terms_in_place(visit):
    page = visit("tree")
    for name in ("Chemicals and Drugs", "Metals", "Iron"):
        page.get_by_role("button", name=name).click()
    page.reload()
    assert settle(page).locator(".new-terms a").all_inner_texts() == [
        "stress granule",
        "iron uptake",
    ]
    assert "Gold" not in page.inner_text("main")


def test_only_real_ids_link_out(visit):
    def links(view):
        return visit(view).locator(".outside").evaluate_all("links => links.map(a => a.href)")

    assert links("abstract/31415926") == ["https://pubmed.ncbi.nlm.nih.gov/31415926/"]
    assert links("abstract/10.1000%2F1<b>") == ["https://doi.org/10.1000/1%3Cb%3E"]
    assert links("concept/D007501") == ["https://meshb.nlm.nih.gov/record/ui?ui=D007501"]
    assert links("go/GO:0060918") == ["https://amigo.geneontology.org/amigo/term/GO:0060918"]
    assert links("gene/AT1G73590") == ["https://www.arabidopsis.org/locus?name=AT1G73590"]
    assert links(f"gene/{ODD}") == []


def test_decisions_survive_a_reload_and_keep_those_of_earlier_runs(visit, tmp_path):
    page = visit("go_suggestions")
    for label in ("Accept auxin transport for PIN1", "Reject iron ion transport for IRT1"):
        page.get_by_label(label).click()
    page.get_by_label("Accept iron ion transport for SEP3").click(click_count=2)
    page.reload()
    file = shutil.copy(saved(settle(page), "Save decisions.tsv"), tmp_path / "decisions.tsv")
    assert read_decisions(file, Tally("curation")) == [
        ("AT5G00010", "GO:0006810", "reject"),
        ("AT1G73590", "GO:0060918", "accept"),
        ("AT4G19690", "GO:0006826", "reject"),
    ]
    page.get_by_label("Your decision", exact=True).select_option("Undecided")
    assert column(page) == ["SEP3", FORMULA]


def test_the_keyboard_alone_gets_from_a_search_to_a_decision(visit):
    page = visit("overview")
    page.keyboard.type("/irt1")
    settle(page).keyboard.press("Enter")
    page.wait_for_selector("h1:text-is('IRT1')")
    settle(page)
    for _ in range(25):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.className") == "accept":
            break
    page.keyboard.press("Space")
    assert "1 accepted" in settle(page).inner_text(".decision-bar")


def test_the_first_page_reads_only_first_pieces(browser, explorer):
    """So it takes as long with a million abstracts. A static host serves it as it is."""
    asked = []

    class Host(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path.split("?")[0])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=explorer.parent)) as host:
        Thread(target=host.serve_forever, args=[0.01]).start()
        try:
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/")
            assert "stress granule" in settle(page).inner_text(".cards")
        finally:
            host.shutdown()
    pieces = {path for path in asked if path.count("/") == 3}
    assert pieces == {f"/data/{name}/0.js" for name in ("terms", "concepts", "genes")}


def test_a_folder_copied_in_part_says_so(browser, explorer, tmp_path):
    shutil.copytree(explorer.parent, tmp_path / "part", ignore=shutil.ignore_patterns("terms-text"))
    page = browser.new_page(offline=True)
    page.goto(f"{(tmp_path / 'part/index.html').as_uri()}#/terms")
    assert "Copy or unzip the whole explorer folder" in page.inner_text("[role=alert]")


@pytest.mark.parametrize("kept", [["compounds"], []])
def test_a_study_with_little_or_nothing_in_it_opens(visit, tmp_path, kept):
    tables = {name: rows for name, rows in corpus_tables().items() if name in kept or not kept}
    explorer = make_explorer(
        tmp_path, {name: rows if kept else rows[:0] for name, rows in tables.items()}
    )
    page = visit("overview", explorer)
    menu = page.locator(".side a").evaluate_all("links => links.map(a => a.hash.slice(2))")
    assert "genes" not in menu
    assert ("terms" in menu) != bool(kept)
    for view in [*menu, "search?q=iron", "compound/iron uptake"]:
        assert "could not be shown" not in visit(view, explorer).inner_text("main")


def test_row_numbers_are_not_taken_for_pmids(visit, tmp_path):
    corpus = table("id title abstract", *((str(n), "", "Text.") for n in range(10001, 10004)))
    page = visit("abstract/10002", make_explorer(tmp_path, {"corpus": corpus}))
    assert (page.inner_text(".abstract"), page.locator(".outside").count()) == ("Text.", 0)


def test_the_same_results_give_the_same_bytes(explorer, tmp_path):
    def contents(page):
        files = (path for path in page.parent.rglob("*") if path.is_file())
        return {path.relative_to(page.parent): path.read_bytes() for path in files}

    again = make_explorer(tmp_path, corpus_tables() | gene_tables())
    assert contents(again) == contents(explorer)
