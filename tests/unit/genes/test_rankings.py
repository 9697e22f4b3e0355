from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import medsift
from medsift.core.errors import InputError
from medsift.io.readers.gene_lists import read_gene_list
from medsift.jobs.gene_index import write_rankings
from support.gene_study import annotation, invent_study, run_curation, write_study_index

STUDY = invent_study(60)
TRANSPORT = {f"XG{number:03}" for number in range(0, 60, 3)}
LISTED = ["XG000", "XG003", "XG006", "XG009"]


def rank(study, folder, lists=(), phrases=()):
    files = write_study_index(study, folder)
    inputs = [files["index_file"], files["space"], list(lists), files["annotations"]]
    outputs = [folder / "rankings.parquet"], folder / "unused.tsv", folder / "tally"
    write_rankings(*inputs, files["classes"], *outputs, list(phrases))
    return pd.read_parquet(folder / "rankings.parquet")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    run_curation(STUDY, folder)
    (folder / "my-screen.txt").write_text("xg000\nXG-003\nXG006\nTAIR:XG009\nNOPE1\n")
    rank(STUDY, folder, [folder / "my-screen.txt"], ["Sugar transport", "zebrafish"])
    return folder


def ranking(folder, query):
    rows = pd.read_parquet(folder / "rankings.parquet")
    return rows[rows["query"] == query].reset_index(drop=True)


def test_a_list_ranks_the_other_genes_of_its_kind_first(folder):
    rows = ranking(folder, "my-screen")
    assert set(rows.gene[:16]) == TRANSPORT - set(LISTED)
    assert rows["rank"].tolist() == list(range(1, 57))
    assert (folder / "unused.tsv").read_text().endswith("my-screen\tNOPE1\tnot a known gene\n")


def test_a_phrase_ranks_every_gene_with_a_sentence_that_names_it(folder):
    rows = ranking(folder, "Sugar transport")
    assert (len(rows), set(rows.gene[:20])) == (60, TRANSPORT)
    assert "sugar transport" in rows.sentence[0]
    assert all(it.gene in it.sentence in STUDY.abstracts[it.pmid] for it in rows.itertuples())
    assert ranking(folder, "zebrafish").empty


def test_the_api_gives_the_workflows_tables(folder):
    index = medsift.GeneIndex.load(folder)
    assert index.rank("Sugar transport").equals(ranking(folder, "Sugar transport"))
    with pytest.warns(UserWarning, match="not a known gene: NOPE1"):
        rows = index.rank(genes=[*LISTED, "NOPE1"])
    assert rows.assign(query="my-screen").equals(ranking(folder, "my-screen"))
    queue = pd.read_parquet(folder / "genes/go_suggestions.parquet")
    assert index.suggest("xg000").term.tolist() == queue.term[queue.gene == "XG000"].tolist() != []


def test_the_api_names_what_is_wrong(folder, tmp_path):
    index = medsift.GeneIndex.load(folder)
    for call, message in [
        (lambda: medsift.GeneIndex.load(tmp_path), "no gene index"),
        (index.rank, "one question"),
        (lambda: index.rank(genes=["NOPE1"]), "NOPE1"),
        (lambda: index.suggest("NOPE1"), "not a known gene"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_a_table_of_positives_is_a_list_even_without_an_ontology(tmp_path):
    labels = [annotation(gene, "hits", "") for gene in LISTED]
    study = replace(STUDY, annotations=labels, terms={}, classes=("hits",), aspect="")
    rows = rank(study, tmp_path)
    assert (set(rows["query"]), set(rows.gene[:16])) == ({"hits"}, TRANSPORT - set(LISTED))


def test_one_gene_in_one_abstract_can_be_ranked(tmp_path):
    assert rank(invent_study(1, 1), tmp_path, phrases=["loss"]).gene.tolist() == ["XG000"]


def count_known(names):
    return sum(name in ("ATG5", "PIP2;1", "1", "2") for name in names)


@pytest.mark.parametrize(
    "text",
    [
        "ATG5\r\n\r\n PIP2;1 \r\n",
        "# my screen\nATG5, PIP2;1\n",
        "ATG5 PIP2;1",
        'Screen of May\nrank,"Gene symbol",p\n1,"ATG5",0.1\n2,"PIP2;1",0.2\n',
        "1\tATG5\t0.1\n2\tPIP2;1\t0.2\n",
        "gene;score\nATG5;0,1\nPIP2;1;0,2\n",
    ],
)
def test_a_list_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "list").write_text(text, encoding="utf-16")
    assert read_gene_list(tmp_path / "list", count_known) == ["ATG5", "PIP2;1"]


def test_a_list_is_read_from_a_spreadsheets_column(tmp_path):
    book = openpyxl.Workbook()
    for row in (["score", "Gene"], [0.5, "ATG5"], [0.2, 7157]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert read_gene_list(tmp_path / "list.xlsx", count_known) == ["ATG5", "7157"]
