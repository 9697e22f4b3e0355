import random
import re

import pyarrow as pa
import pytest

import medsift
from medsift.annotation.concepts.linker import ConceptLinker
from medsift.ontology.thesaurus import bundled_mesh

# Each text, with headings that must be among its links by their words, and words that get none.
CASES = [
    (
        "Arabidopsis thaliana seedlings lacking COP1 flower in the fall. Nutrient cycling fell.",
        {"Arabidopsis thaliana": "Arabidopsis", "seedlings": "Seedlings"},
        ["COP1", "fall", "cycling"],
    ),
    (
        "TNF-α activates NF-κB, and NF-kappaB induces TNF-alpha.",
        dict.fromkeys(["TNF-α", "TNF-alpha"], "Tumor Necrosis Factor-alpha")
        | dict.fromkeys(["NF-κB", "NF-kappaB"], "NF-kappa B"),
        [],
    ),
    (
        "Accidental falls are common in old age, and a fall may break a hip.",
        {"fall": "Accidental Falls"},
        [],
    ),
    ("Mitochondria make ATP.", {"ATP": "Adenosine Triphosphate"}, []),
    ("Atypical pneumonia (ATP) was diagnosed. ATP resolved.", {"ATP": "Pneumonia"}, []),
    ("The advanced training plan (ATP) began. ATP lasted a year.", {}, ["ATP"]),
    (
        "Hydroxychloroquine (HCQ) was given. HCQ-induced retinopathy followed.",
        {"HCQ": "Hydroxychloroquine", "retinopathy": "Retinal Diseases"},
        [],
    ),
    (
        "Bacillus subtilis grew. B. subtilis formed spores.",
        {"B. subtilis": "Bacillus subtilis"},
        [],
    ),
    (
        "She had breast and ovarian cancer.",
        {"breast and ovarian cancer": "Breast Neoplasms", "ovarian cancer": "Ovarian Neoplasms"},
        ["breast"],
    ),
    ("They had hepatitis B and C.", {"hepatitis B and C": "Hepatitis C"}, []),
    ("He had a fracture of the hip.", {"fracture of the hip": "Hip Fractures"}, ["hip"]),
    (
        "Tumours and type II diabetes mellitus were rare.",
        {"Tumours": "Neoplasms", "type II diabetes mellitus": "Diabetes Mellitus, Type 2"},
        [],
    ),
    (
        "Severe acute respiratory syndrome coronavirus 2 causes cell death.",
        {},
        ["death", "Severe acute respiratory syndrome"],
    ),
    ("Bevonium was given.", {"Bevonium": "bevonium"}, []),
    ("It blocks dopamine receptors.", {"dopamine receptors": "Receptors, Dopamine"}, []),
    ("It is poly(ethylene glycol) gel.", {"poly(ethylene glycol)": "Polyethylene Glycols"}, []),
    ("These may lead to an ion current in a cell, at 10 mg.", {}, ["lead", "an ion", "in a", "mg"]),
    (
        "Its role in migration was seen in cells under treatment, and on glycerol gradients.",
        {"glycerol": "Glycerol"},
        ["in migration", "under treatment", "on glycerol"],
    ),
    ("We used CRISPR/Cas in rice. Waxes, esters etc are fuels.", {}, ["Cas in", "etc are"]),
    (
        "After in vitro fertilization we used in situ hybridization.",
        {"in vitro fertilization": "Fertilization in Vitro"}
        | {"in situ hybridization": "In Situ Hybridization"},
        [],
    ),
    ("Yields were 5 t/ha. We gave 6 mEq in S/G2 arrest.", {}, ["t/ha", "6 mEq", "S/G2"]),
    ("Levels of interleukin (IL)-6 rose.", {"(IL)-6": "Interleukin-6"}, ["IL)-6"]),
    ("He had pain, chest tightness and nausea.", {"pain": "Pain"}, ["pain, chest"]),
    ("The leaves and roots of wheat showed chlorosis.", {"leaves": "Plant Leaves"}, ["chlorosis"]),
    ("Viral hepatitis is common, and hepatitis may relapse.", {"hepatitis": "Hepatitis"}, []),
]


@pytest.fixture(scope="module")
def spans():
    found = medsift.annotate([text for text, _, _ in CASES], kinds="concept")
    concepts = bundled_mesh().concepts
    used = concepts.filter(pa.compute.field("id").isin(found["id"].tolist())).to_pandas()
    return found.assign(heading=found["id"].map(dict(zip(used["id"], used["name"], strict=True))))


@pytest.mark.parametrize("number", range(len(CASES)), ids=[text[:30] for text, _, _ in CASES])
def test_links(spans, number):
    text, linked, unlinked = CASES[number]
    here = spans[spans["document"] == number]
    for words, heading in linked.items():
        assert set(here.loc[here["text"] == words, "heading"]) == {heading}, words
    assert not set(unlinked) & set(here["text"])
    assert [text[row.start : row.end] for row in here.itertuples()] == here["text"].tolist()


def test_a_document_is_linked_alike_in_any_company(spans):
    order = random.Random(0).sample(range(len(CASES)), 9)
    again = medsift.annotate([CASES[number][0] for number in order], kinds="concept")
    again["document"] = [order[place] for place in again["document"]]
    expected = spans[spans["document"].isin(order)].drop(columns="heading")
    assert sorted(again.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())


@pytest.mark.parametrize("texts", [[], [""], ["."], ["of"], ["and"], ["zzz (ZZ)"], ["hepatitis B"]])
def test_tiny_inputs(texts):
    found = medsift.annotate(texts)
    assert list(found) == ["document", "start", "end", "text", "kind", "id", "type"]
    assert (found["kind"] == "concept").sum() == (texts == ["hepatitis B"])


def test_any_jumble_gives_spans_that_match_their_text():
    words = re.findall(r"\S+", "breast and or , of the cancer vitamin A C ( ) - / . (HCQ) II é α")
    rng = random.Random(0)
    for _ in range(25):
        texts = [" ".join(rng.choices(words, k=rng.randint(1, 9))) for _ in range(2)]
        for row in medsift.annotate(texts, kinds="concept").itertuples():
            assert texts[row.document][row.start : row.end] == row.text


def test_a_name_alone_is_trusted_only_if_unambiguous():
    names = ["fall", "COP1", "cycling", "asthma", "TNF-α", "lung cancer", "asthma risk", ""]
    trusted = ConceptLinker().trusts(pa.array(names)).tolist()
    assert trusted == [False, False, False, True, True, True, False, False]


def test_an_ontology_is_linked_as_well_as_mesh(tmp_path):
    (tmp_path / "own.obo").write_text(
        '[Term]\nid: MONDO:1\nname: asthma\nsynonym: "wheezy chest" EXACT []\n'
        'synonym: "lung trouble" BROAD []\n\n[Term]\nid: PO:2\nname: petal\n\n'
        "[Term]\nid: PO:3\nname: sepal\nis_obsolete: true\n\n[Term]\nid: PO:4\nname: leaf\n"
    )
    text = "Asthma, wheezy chests and lung trouble. Each leaf, petal and sepal wilted."
    found = medsift.annotate([text], ontologies=tmp_path / "own.obo", kinds="concept")
    assert "D001249" in set(found["id"])
    assert found.loc[found["id"].str.contains(":"), ["text", "id", "type"]].to_numpy().tolist() == [
        ["Asthma", "MONDO:1", "disease"],
        ["wheezy chests", "MONDO:1", "disease"],
        ["leaf", "PO:4", "anatomy"],
        ["petal", "PO:2", "anatomy"],
    ]


def test_own_mesh_replaces_all_of_the_bundled_one(tmp_path):
    (tmp_path / "mesh.csv").write_text("id,heading,tree_numbers\nD018517,Zorbitis,C01\n")
    text = "Zorbitis and asthma struck the wheat roots."
    found = medsift.annotate([text], mesh=tmp_path / "mesh.csv", kinds="concept")
    assert found[["text", "id"]].to_numpy().tolist() == [["Zorbitis", "D018517"]]


def test_an_unknown_kind_is_named():
    with pytest.raises(ValueError, match="'concepts'"):
        medsift.annotate(["text"], kinds="concepts")
