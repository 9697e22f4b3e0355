import pytest

from benchmarks import quality_mentions as quality
from medsift.core.accounting import Tally
from medsift.io.readers.gene_names import read_names


@pytest.fixture(scope="module")
def yeast(real_data):
    folder = real_data / "yeast"
    return quality.catalogue(folder / "SGD_features.tab.gz", folder / "go_slim_mapping.tab.gz")


def test_yeast_genes_are_found_and_ordinary_words_are_not(real_data, yeast):
    names, annotations = yeast
    found = quality.find_mentions(quality.read_corpus(real_data / "yeast/abstracts.tsv.gz"), names)
    assert found["gene"].nunique() > 700
    assert found["gene"].isin(annotations["gene"]).mean() > 0.95
    assert {"Cdc28p", "sic1Delta", "HO"} <= set(found["text"])
    assert not {"ubiquitin", "actin", "cap", "histone H3"} & set(found["text"])


def test_sgd_features_saved_by_a_spreadsheet_give_the_same_genes(real_data, yeast):
    saved, *_ = read_names(real_data / "yeast/SGD_features.header-CR.tsv.gz", None, Tally("test"))
    genes = set(yeast[0]["gene"].to_pylist())
    assert len(genes & {name.gene for name in saved}) > 0.99 * len(genes)


def test_every_row_of_tairs_aliases_is_read(real_data):
    tally = Tally("test")
    names, *_ = read_names(real_data / "arabidopsis/gene_aliases_20220930.txt.gz", None, tally)
    assert tally.counts["rows of gene names", "kept", ""] == 28_695
    assert "NULL" not in {name.alias for name in names}


def test_nlm_gene_mentions_are_precise(real_data):
    path = real_data / "medline/NLMgene_Test.PubTator"
    scores = quality.marked_scores(path, quality.marked_names(path), "")
    assert scores["precision"] > 0.95
    assert scores["recall"] > 0.8
