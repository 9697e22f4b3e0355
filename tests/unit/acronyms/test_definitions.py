import random

import pyarrow as pa
import pytest

from medsift.annotation.acronyms import definitions
from medsift.annotation.acronyms.definitions import SCHEMA, find_definitions

# The text, then each short form with its long form.
DEFINED = [
    ("We measured nitric oxide (NO) in serum.", {"NO": "nitric oxide"}),
    ("They were bound to magnetic microbeads (MM).", {"MM": "magnetic microbeads"}),
    ("A gene (breast cancer 2 [BRCA2]) was lost.", {"BRCA2": "breast cancer 2"}),
    ("Loss of breast cancer gene 2 [BRCA2] is rare.", {"BRCA2": "breast cancer gene 2"}),
    (
        "SBMA (spinal and bulbar muscular atrophy) is rare.",
        {"SBMA": "spinal and bulbar muscular atrophy"},
    ),
    ("It binds TOR (for target of rapamycin).", {"TOR": "target of rapamycin"}),
    ("Five cdc (cell division cycle) genes were cloned.", {"cdc": "cell division cycle"}),
    (
        "Yeast needs Sir2 (silent information regulator 2).",
        {"Sir2": "silent information regulator 2"},
    ),
    ("We ran two-dimensional (2D) gels.", {"2D": "two-dimensional"}),
    ("Adults with type II diabetes (T2D) took part.", {"T2D": "type II diabetes"}),
    ("It lowers 5-hydroxytryptamine (5-HT) levels.", {"5-HT": "5-hydroxytryptamine"}),
    ("It binds nuclear factor kappa B (NF-κB).", {"NF-κB": "nuclear factor kappa B"}),
    ("Cells make tumour necrosis factor α (TNF-alpha).", {"TNF-alpha": "tumour necrosis factor α"}),
    (
        "Cells make gamma interferon (IFN-gamma), and IFN-gamma acts.",
        {"IFN-gamma": "gamma interferon"},
    ),
    ("Roots take up iron (Fe) and potassium (K).", {"Fe": "iron", "K": "potassium"}),
    ("We added sodium chloride (NaCl).", {"NaCl": "sodium chloride"}),
    ("We grew mesenchymal stem cells (MSCs).", {"MSCs": "mesenchymal stem cells"}),
    ("We raised monoclonal antibodies (mAbs).", {"mAbs": "monoclonal antibodies"}),
    ("Cold represses FLOWERING LOCUS C (FLC).", {"FLC": "FLOWERING LOCUS C"}),
    (
        "It needs PHYTOCHROME INTERACTING FACTOR4 (PIF4).",
        {"PIF4": "PHYTOCHROME INTERACTING FACTOR4"},
    ),
    ("Light stabilises CONSTANS (CO).", {"CO": "CONSTANS"}),
    ("The Food and Drug Administration (FDA) agreed.", {"FDA": "Food and Drug Administration"}),
    ("We gave abscisic acid (ABA; 10 µM, twice).", {"ABA": "abscisic acid"}),
    ("We gave salicylic acid (hereafter called SA).", {"SA": "salicylic acid"}),
    ("We gave salicylic\u00a0acid\u00a0( SA ).", {"SA": "salicylic\u00a0acid"}),
    ("We built a protein interaction network(PIN).", {"PIN": "protein interaction network"}),
    ("We assayed alcohol dehydrogenase (EC 1.1.1.1) (ADH).", {"ADH": "alcohol dehydrogenase"}),
    ("It yields poly(ethylene glycol) (PEG).", {"PEG": "poly(ethylene glycol)"}),
    (
        "The enzyme {glucose oxidase (GOx)} and polyethylene glycol {PEG} were mixed.",
        {"GOx": "glucose oxidase", "PEG": "polyethylene glycol"},
    ),
    ("We scored body mass index（BMI）.", {"BMI": "body mass index"}),
    ("It blocks protein kinase A (PK(A)).", {"PK(A)": "protein kinase A"}),
    ("Yield (water use efficiency, WUE) fell.", {"WUE": "water use efficiency"}),
    ("We used E. coli heat-labile toxin (ECHLT).", {"ECHLT": "E. coli heat-labile toxin"}),
    (
        "Abbreviations: JA, jasmonic acid; ROS, reactive oxygen species; WT, wild type.",
        {"JA": "jasmonic acid", "ROS": "reactive oxygen species", "WT": "wild type"},
    ),
    (
        "We gave jasmonic acid and salicylic acid (JA and SA).",
        {"JA": "jasmonic acid", "SA": "salicylic acid"},
    ),
    (
        "It binds androgen and glucocorticoid receptors (AR and GR, respectively).",
        {"AR": "androgen and glucocorticoid receptors", "GR": "glucocorticoid receptors"},
    ),
    (
        "Both heat shock factor 1 and 2 (HSF1 and HSF2) bind.",
        {"HSF1": "heat shock factor 1", "HSF2": "heat shock factor 1 and 2"},
    ),
]
UNDEFINED = [
    "We used a guide catheter (Concentric Medical, Mountain View, CA) here.",
    "",
    "(AB)",
    "Such mice are small (Smith et al., 1995).",
    "We weighed their bodies (and brains).",
    "The number of neonates (n = 12) was low.",
    "The pressure rose (P < 0.05).",
    "The dose was 5 mg per litre (5 mg/L).",
    "We injected a mixture of 0.5% lidocaine (25 mL).",
    "They chose arteries (A), bones (B) or cartilage (C).",
    "We found three kinases (CDK1, CDK2, CDK4).",
    "They were not Hispanic or Black (Black).",
    "We saw the tumour. Necrosis (TN) followed.",
    "We saw the tumour\nnecrosis (TN) followed.",
    "我们测量了一氧化氮 (氧化氮)",
    "(" * 5000 + "a (" * 5000,
]


def find(*abstracts, titles=None):
    columns = (titles or [""] * len(abstracts), abstracts)
    table = find_definitions(*(pa.array(column, pa.string()) for column in columns))
    assert table.schema == SCHEMA
    for row in table.to_pylist():
        text = " ".join(column[row["row"]] for column in columns)
        assert text[row["start"] : row["end"]] == row["short"]
        assert text[row["long_start"] : row["long_end"]] == row["long"]
    return [(row["row"], row["short"], row["long"]) for row in table.to_pylist()]


def test_the_meaning_of_a_coordinated_form_leaves_out_its_partner():
    text = "It binds androgen and glucocorticoid receptors (AR and GR)."
    meanings = find_definitions(pa.array([""]), pa.array([text]))["meaning"]
    assert meanings.to_pylist() == ["androgen receptors", "glucocorticoid receptors"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("It is tumor necrosis factor (TNF-α).", "tumor necrosis factor-α"),
        ("It is tumor necrosis factor alpha (TNF-α).", "tumor necrosis factor alpha"),
        ("It is insulin-like growth factor II (IGF-2).", "insulin-like growth factor II"),
    ],
)
def test_the_meaning_gains_an_index_that_the_long_form_omits(text, meaning):
    assert find_definitions(pa.array([""]), pa.array([text]))["meaning"].to_pylist() == [meaning]


@pytest.mark.parametrize(("text", "expected"), DEFINED, ids=[text[:40] for text, _ in DEFINED])
def test_definitions_come_as_written_and_in_text_order(text, expected):
    assert find(text) == [(0, *pair) for pair in expected.items()]


@pytest.mark.parametrize("text", UNDEFINED, ids=[text[:40] for text in UNDEFINED])
def test_other_brackets_define_nothing(text):
    assert find(text) == []


def test_no_documents():
    assert find() == []


def test_a_long_form_never_starts_in_the_title():
    found = find("factor (TNF) rose.", titles=["Tumour necrosis"])
    assert not any("necrosis" in long for _, _, long in found)


def test_each_document_keeps_its_own_long_form_once():
    found = find(
        "In multiple sclerosis (MS).",
        "By mass spectrometry (MS).",
        titles=["On multiple sclerosis (MS)", ""],
    )
    assert found == [(0, "MS", "multiple sclerosis"), (1, "MS", "mass spectrometry")]


def test_a_long_sentence_yields_whole_words():
    for padding in range(140, 170):
        text = "xheavy " + "z" * (padding - 60) + " and" + " " * 30 + "light chains (HC and LC)"
        assert all(not long.startswith("heavy") for _, _, long in find(text))


def test_random_texts_give_substrings_of_one_line_however_they_are_batched(monkeypatch):
    chance = random.Random(0)
    words = " ".join(text for text, _ in DEFINED).split() + list("()[];,\nxĀͺ😀")
    texts = [" ".join(chance.choices(words, k=chance.randrange(60))) for _ in range(1500)]
    found = find(*texts)
    assert len(found) > 20
    for row, short, long in found:
        assert short in texts[row]
        assert long in texts[row]
        assert "\n" not in short + long
        assert long == long.strip()
        assert sum(map(long.count, "([{（")) == sum(map(long.count, ")]}）"))
    monkeypatch.setattr(definitions, "TEXTS_AT_ONCE", 137)
    assert find(*texts) == found
