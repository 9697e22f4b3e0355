"""The report and the explorer, as the workflow makes them."""

import json

import duckdb
import pytest

from medsift.report.tables import COLUMNS
from support.report import CHROMIUM, chromium, settle
from support.running import EXAMPLE, QUICK, example_articles, jobs, snakemake, write_articles

STUDY = {"seeds": 1, "compounds": {"labelled": "labelled.tsv", "models": ["lexical-lr"]}}
LEFTOVERS = ["genes/metrics.tsv", "compounds/relations.tsv", "figures/gene-curves.svg"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An earlier study has used it."""
    folder = tmp_path_factory.mktemp("study")
    rows = [f"{noun}\t{head}\t{head}" for noun in ("brain", "lung") for head in ("cell", "drug")]
    (folder / "labelled.tsv").write_text("\n".join(["modifier\thead\trelation", *rows]))
    for name in LEFTOVERS:
        (folder / "results" / name).parent.mkdir(parents=True)
        (folder / "results" / name).write_text("leftover")
    snakemake(folder, study=STUDY)
    return folder


def test_nothing_of_an_earlier_study_is_shown(folder):
    page = (folder / "results/report.html").read_text(encoding="utf-8")
    assert "Gene classes" not in page
    assert "What the noun compounds mean" not in page
    assert {path.name.split("-")[0] for path in folder.glob("results/figures/*.svg")} == {
        "compound"
    }


def test_snakemakes_own_report_has_captions(folder):
    snakemake(folder, "--report", "workflow.html", study=STUDY)
    page = (folder / "workflow.html").read_text(encoding="utf-8")
    for caption in ("opens offline", "as the training set grows", "The four claims of Rosario"):
        assert caption in page


def test_the_compound_experiment_joins_the_report_once_it_is_asked_for(tmp_path):
    def shows_it():
        return 'id="compounds"' in (tmp_path / "results/report.html").read_text(encoding="utf-8")

    write_articles(tmp_path / "few.xml", example_articles()[:5])
    study = {"corpus": ["few.xml"], "seeds": 1}
    snakemake(tmp_path, "results/report.html", study=study)
    assert not shows_it()
    snakemake(tmp_path, "compounds", study=study)
    assert shows_it()
    assert "write_report" not in jobs(snakemake(tmp_path, "--dry-run", study=study))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    files = {"names": "genes.tsv", "labels": "labels.gaf", "ontology": "ontology.obo"}
    genes = {key: str(EXAMPLE / name) for key, name in files.items()}
    genes |= {"classes": ["GO:0007049"], "phrases": ["DNA repair"], "models": ["best"]}
    corpus = [str(EXAMPLE / "abstracts.xml.gz")]
    snakemake(folder, study=QUICK | {"corpus": corpus, "genes": genes | {"protocols": ["paper"]}})
    return folder


def test_the_stages_write_every_column_that_is_shown(example):
    """A missing column is shown as empty, so a stage could rename one unnoticed."""
    inputs = {}
    for job in ("report", "explorer"):
        recipe = example / f"results/work/recipes/write_{job}.json"
        inputs |= json.loads(recipe.read_text(encoding="utf-8"))["inputs"]
    for name in COLUMNS.keys() - {"vocabulary"}:
        for path in inputs[name] if isinstance(inputs[name], list) else [inputs[name]]:
            wanted = {column.split()[0] for column in COLUMNS[name].split(",")}
            assert wanted <= set(duckdb.sql(f"FROM '{example / path}'").columns), name


@pytest.mark.skipif(not CHROMIUM, reason="needs `chromium` on the PATH")
def test_every_count_opens_just_that_many_abstracts(example):
    wrong_counts = """async ({table, first}) => {
        const rows = await TABLES[table].head(Infinity, ["id", "documents"]);
        const found = await Promise.all(rows.map(({row}) => loadPostings(first + row)));
        return rows.filter(({row, documents}) => documents !== found[row].length);
    }"""
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.goto(f"{(example / 'results/explorer/index.html').as_uri()}#/go_suggestions")
        assert settle(page).locator("tbody tr:has(mark)").count() == 15
        kinds = {each["kind"]: each for each in page.evaluate("KINDS")}
        for kind in ("gene", "concept", "term", "compound", "acronym"):
            assert page.evaluate(wrong_counts, kinds[kind]) == [], kind
