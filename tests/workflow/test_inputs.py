"""Bad input, and remote input, as seen from the terminal."""

import gzip
import hashlib
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from support.medline import article, article_set
from support.running import copy_project, example_articles, jobs, snakemake
from support.services import HTML

ARTICLES = article_set(*example_articles()[:20]).encode()


def the_one_message(output):
    """There is one, it comes last, and no traceback comes before it."""
    assert output.count("medsift: ") == 1, output
    assert "Traceback" not in output
    assert output.splitlines()[-1].startswith("medsift: ")
    return output.splitlines()[-1]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"corpsu": "a.xml"}, "The nearest is `corpus`"),
        ({"corpus": "medline/*.xml"}, "medline/*.xml: no file matches"),
        ({"compounds": {"labelled": "mine.tsv"}}, "mine.tsv: there is no such file"),
    ],
)
def test_a_bad_study_stops_before_any_job(tmp_path, study, message):
    assert message in the_one_message(snakemake(tmp_path, study=study, succeeds=False))
    assert not (tmp_path / "results").exists()


def test_a_bad_file_is_named_last_and_leaves_no_output(tmp_path):
    (tmp_path / "cut.xml.gz").write_bytes(gzip.compress(ARTICLES)[:-200])
    output = snakemake(tmp_path, "corpus", study={"corpus": "cut.xml.gz"}, succeeds=False)
    assert "cut.xml.gz: is a gzip file that is cut off" in the_one_message(output)
    assert not list(tmp_path.glob("results/**/*.parquet"))


def test_a_run_ends_with_its_warnings(tmp_path):
    (tmp_path / "export.csv").write_text("PMID,Title\n7,Cell cycle in yeast\n8,Meiosis\n")
    output = snakemake(tmp_path, "corpus", study={"corpus": "export.csv"})
    warning, *made = output[output.index("medsift: ") :].splitlines()
    assert warning == "medsift: warning: export.csv: only titles were found, and no abstract"
    assert f"medsift: made {tmp_path}/results/corpus.parquet" in made


def test_an_added_export_is_the_only_one_read_and_is_merged(tmp_path):
    cases = Path(__file__).parents[1] / "unit/readers/cases"
    files = [str(cases / name) for name in ("same-paper-scopus.csv", "same-paper-pubmed.nbib")]
    snakemake(tmp_path, "corpus", study={"corpus": files[:1]})
    assert jobs(snakemake(tmp_path, "corpus", study={"corpus": files}))["read"] == 1
    merges = pq.read_table(tmp_path / "results/duplicates.parquet").to_pydict()
    assert merges["document"] == ["31000001", "31000002"]
    assert merges["merged_id"] == ["2-s2.0-1", "2-s2.0-2"]
    assert pq.read_table(tmp_path / "results/corpus.parquet").num_rows == 4


def test_an_error_page_is_named_by_its_address(tmp_path, server):
    server.files["/desc.gz"] = HTML
    output = snakemake(
        tmp_path, "corpus", study={"corpus": f"{server.url}/desc.gz"}, succeeds=False
    )
    assert f"{server.url}/desc.gz: the server sends an HTML page" in the_one_message(output)
    assert not list(tmp_path.glob("downloads/**/*.*"))


def test_a_target_that_the_study_cannot_give_says_what_is_missing(tmp_path):
    (tmp_path / "a.xml").write_bytes(ARTICLES)
    output = snakemake(tmp_path, "genes", study={"corpus": "a.xml"}, succeeds=False)
    assert "`genes.labels`" in the_one_message(output)
    study = {"compounds": {"models": "best"}}
    assert "`corpus`" in the_one_message(snakemake(tmp_path, "terms", study=study, succeeds=False))


def test_remote_input_is_fetched_once_and_the_key_is_never_saved(tmp_path, server, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", key := "0123made0up0key")
    server.files["/n1.xml.gz"] = packed = gzip.compress(ARTICLES)
    server.files["/n1.xml.gz.md5"] = b"MD5(n1.xml.gz)= " + hashlib.md5(packed).hexdigest().encode()
    server.records = {pmid: article(pmid, "Yeast", "Cell cycle") for pmid in (1, 2, 3)}
    server.faults["/efetch.fcgi"] += [429]
    query = 'pubmed:"bud neck"[tiab] OR $(x) {y}'
    study = {
        "corpus": [f"{server.url}/n1.xml.gz", query],
        "fetch": {"eutils": server.url, "pause": 0},
    }
    project, folder = copy_project(tmp_path / "project"), tmp_path / "run"

    output = snakemake(folder, "corpus", study=study, project=project)
    assert f"medsift: made {folder}/results/corpus.parquet\n" in output
    assert pq.read_table(folder / "results/corpus.parquet").num_rows == 23
    assert server.forms("/esearch.fcgi")[0]["term"] == query.removeprefix("pubmed:")
    saved = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    assert b"status 429" in saved
    assert key.encode() not in saved + output.encode()

    (project / "workflow/scripts/download.py").touch()
    study["fetch"]["email"] = "a@example.org"
    planned = jobs(snakemake(folder, "corpus", "-n", "--forceall", study=study, project=project))
    assert not {"download", "search_pubmed"} & set(planned)
    next(folder.glob("downloads/files/*/n1.xml.gz")).unlink()
    planned = jobs(snakemake(folder, "corpus", "-n", study=study, project=project))
    assert (planned["download"], planned["read"]) == (1, 1)


def test_the_workflow_starts_without_the_heavy_libraries(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    (tmp_path / "a.xml").write_bytes(ARTICLES)
    lines = snakemake(tmp_path, "-n", study={"corpus": "a.xml"}).splitlines()
    imported = {line.rpartition("| ")[2].strip() for line in lines}
    assert "medsift.settings" in imported
    assert not imported & {"pandas", "pyarrow", "sklearn", "matplotlib", "duckdb", "nltk"}
