import pandas as pd
import pyarrow as pa
import pytest

from benchmarks import quality_mentions as quality
from benchmarks.gene_gold import shards_of
from medsift.annotation.genes.tagger import GeneTagger
from medsift.core.accounting import Tally
from medsift.io.readers.gene_names import read_names
from medsift.jobs.catalogue import read_gene_names


@pytest.fixture(scope="module")
def yeast(real_data):
    folder = real_data / "yeast"
    return quality.catalogue(folder / "SGD_features.tab.gz", folder / "go_slim_mapping.tab.gz")


def test_yeast_genes_are_found_and_ordinary_words_are_not(real_data, yeast):
    names, annotations = yeast
    corpus = quality.read_corpus(real_data / "yeast/abstracts.tsv.gz")
    found = quality.find_mentions(corpus, GeneTagger(names))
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


HUMAN = {
    "Mutations in the epidermal growth factor receptor (EGFR) predict the response to gefitinib.": (
        "EGFR EGFR"
    ),
    "KRAS mutations were found in half of the colorectal tumours.": "KRAS",
    "Mice were given the drug for 3 weeks and 1 day, and lesions were counted.": "",
    "THP-1 monocytes were treated with lipopolysaccharide for 24 h.": "",
    "The susceptibility locus maps to chromosome 6p21 in all families.": "",
    "Phosphorylation of Akt protects neurons from apoptosis.": "AKT1",
    "Loss of E-cadherin releases β-catenin from the membrane.": "CDH1 CTNNB1",
    "Like p53, p73 induces apoptosis after DNA damage.": "TP53 TP73",
    "The viral envelope binds CD4 on the cell surface.": "CD4",
    "Insulin stimulates glucose uptake in muscle.": "INS",
    "Caspases and the MAPK family are activated by stress.": "",
    "NF-κB, AP-1, ERK and JNK are activated by TNF-α.": "TNF",
    "In mice, Sox2 is needed by the mouse embryo.": "",
}


@pytest.fixture(scope="module")
def human(real_data):
    return GeneTagger(read_gene_names(real_data / "human/Homo_sapiens.gene_info.gz"))


@pytest.mark.parametrize("others", [0, 1500])
def test_human_genes_alone_and_among_other_abstracts(real_data, human, others):
    ids = [f"case{number}" for number in range(len(HUMAN))]
    cases = pa.table({"id": ids, "title": [""] * len(ids), "abstract": list(HUMAN)})
    corpora = [cases.slice(row, 1) for row in range(len(cases))]
    if others:
        background = quality.read_corpus(real_data / "human/abstracts.tsv.gz")[-others:]
        corpora = [pa.concat_tables([background, cases])]
    found = pd.concat(shard for corpus in corpora for shard in human.find(shards_of(corpus)))
    found = found[found["refusal"] == ""].join(human.names.genes.set_index("id"), on="gene")
    symbols = [" ".join(found["symbol"][found["document"] == case]) for case in ids]
    assert symbols == list(HUMAN.values())
