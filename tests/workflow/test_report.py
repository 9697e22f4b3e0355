"""The report as the workflow makes it, in a folder that an earlier study has used."""

import pytest

from support.running import snakemake

STUDY = {"seeds": 1, "compounds": {"labelled": "labelled.tsv", "models": ["lexical-lr"]}}
LEFTOVERS = ["genes/metrics.tsv", "compounds/relations.tsv", "figures/gene-curves.svg"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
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
