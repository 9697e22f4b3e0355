from collections import Counter

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.compounds.features import head_words
from medsift.compounds.mapping import NounMapper, common_nouns
from medsift.core.bundled import BUNDLED_MESH
from medsift.jobs.compound_experiment import map_mined_nouns
from medsift.ontology.thesaurus import bundled_mesh


@pytest.mark.parametrize(
    ("noun", "method", "tree_number"),
    [
        ("Liver", "heading", "A03.620"),
        ("spleen", "heading", "A10.549.700"),
        ("tumors", "entry term", "C04"),
        ("AIDS", "entry term", "C01.221.250"),
        ("aids", "entry term", "C01.221.250"),
        ("antibody", "lemma", "D12.776.124"),
        ("T  cells", "lemma", "A11.118.637"),
        ("tumour", "British spelling", "C04"),
        ("MRI", "acronym", "E01.370.350"),
        ("RLN", "acronym", "A08.800.120.680"),
        ("levels", "common noun", "E05.978"),
        ("receptor", "inverted term", "D12.776.543.300"),
        ("nerve", "head word", "A08.800.120.680"),
        ("whole-brain", "last word", "A08.186.211"),
        ("microabscess", "without prefix", "C01.830.025"),
        ("splenectomy", "ending", "E04"),
        ("opioid", "word in a name", "D12.776.543.620"),
        ("BRD4", "gene symbol", "D12.776"),
        ("female", "unknown", ""),
        ("+++", "unknown", ""),
    ],
)
def test_each_method(mapper, noun, method, tree_number):
    [sense] = mapper.map([mapper.normalise(noun)])
    assert (sense.method, sense.tree_number) == (method, tree_number)


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("receptors, cell surface", "receptor"),
        ("quality of life", "quality"),
        ("interleukin-6", "interleukin"),
        ("vitamin a", "vitamin"),
        ("tumor necrosis factor-alpha", "factor"),
        ("1,2", ""),
    ],
)
def test_head_word(name, head):
    assert head_words(pa.array([name])).to_pylist() == [head]


def test_a_name_means_what_it_means_in_every_other_table():
    mapper = NounMapper(pq.read_table(BUNDLED_MESH), bundled_mesh())
    written = ["TNF-α", "TNF-alpha", "TNFα", "NF-κB", "NF-kappaB"]
    table = mapper.table(Counter(map(mapper.normalise, written))).to_pandas().set_index("noun")
    found = [table["category"][mapper.normalise(name)] for name in written]
    assert found == bundled_mesh().link(pa.array(written))["name"].to_pylist()
    assert set(found) == {"Tumor Necrosis Factor-alpha", "NF-kappa B"}


def test_common_nouns_name_real_headings():
    mesh = pq.read_table(BUNDLED_MESH, columns=["heading"])
    assert set(common_nouns().values()) <= set(mesh["heading"].to_pylist())


def map_mined(folder, mesh, compounds):
    mined = pd.DataFrame(compounds, columns=["modifier", "head", "count"])
    mined = mined.astype({"modifier": "str", "head": "str", "count": int})
    levels = pa.array([[0]] * len(mined), pa.list_(pa.int8()))
    pq.write_table(pa.table(mined).append_column("levels", levels), folder / "mined")
    lexicon = {"short": ["MRI", "STEP"], "long": ["magnetic resonance imaging", "some tumor"]}
    pd.DataFrame(lexicon).to_parquet(folder / "lexicon")
    outputs = (folder / name for name in ("acronyms", "nouns", "tally"))
    map_mined_nouns(folder / "mined", folder / "lexicon", *mesh, *outputs)
    return pd.read_csv(folder / "nouns", sep="\t")


def test_an_acronym_counts_only_where_it_is_the_usual_spelling(tmp_path, small_mesh):
    compounds = [("MRI", "step", 5), ("STEP", "patient", 1), ("patients", "MRI", 2)]
    nouns = map_mined(tmp_path, small_mesh, compounds)
    assert nouns[["noun", "count", "method"]].to_numpy().tolist() == [
        ["mri", 7, "acronym"],
        ["step", 6, "unknown"],
        ["patient", 3, "lemma"],
    ]


def test_a_corpus_without_compounds(tmp_path, small_mesh):
    assert map_mined(tmp_path, small_mesh, []).empty
