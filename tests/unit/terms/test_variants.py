from functools import partial

import pyarrow as pa
import pytest

import medsift
from medsift.text.atoms import Phrases

# The placement model takes longer than all the rest, and has its own test.
extract_terms = partial(medsift.extract_terms, placed=0)


def same_key(first, second):
    keys = Phrases.of(pa.array([first, second])).keys().value
    return keys[0] == keys[1]


def term_with(variant, texts, **settings):
    terms = extract_terms(texts, **settings)
    [row] = terms[[variant in each.split("|") for each in terms.variants]].itertuples()
    return row


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Gene Expression", "gene expression"),
        ("STEM CELLS", "stem cell"),
        ("T-cell receptor", "T cell receptors"),
        ("serine/threonine kinase", "serine-threonine kinase"),
        ("down-regulation", "downregulation"),
        ("tumour oedema", "tumor edema"),
        ("NF-κB", "NF kappa B"),
        ("TNFalpha", "TNF-α"),
        ("IL‑2", "IL2"),
        ("Ca(2+) channel", "Ca²⁺ channels"),
        ("cell nuclei", "cell nucleus"),
        ("mRNAs", "mRNA"),
        ("Sjögren's syndrome", "Sjogren syndrome"),
        ("type II diabetes", "type 2 diabetes"),
        ("expression of the genes", "gene expression"),
    ],
)
def test_variants_share_a_key(first, second):
    assert same_key(first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("IL-2", "IL-12"),
        ("IL-1/2", "IL-12"),
        ("1,2-diol", "12-diol"),
        ("type I collagen", "type II collagen"),
        ("troponin I", "troponin 1"),
        ("cell death", "death cell"),
        ("CD4+ cells", "CD4- cells"),
        ("p53-/- mice", "p53 mice"),
        ("5' end", "5 end"),
        ("TNF-alpha", "TNF-beta"),
        ("Fas", "FA"),
        ("AIDS", "aid"),
    ],
)
def test_different_things_stay_apart(first, second):
    assert not same_key(first, second)


def test_an_acronym_in_every_spelling_is_its_long_form():
    texts = [
        "We studied nuclear factor kappaB (NF-κB).",
        "It binds NF kappa B.",
        "So does NFkappaB.",
    ]
    term = term_with("NF kappa B", texts)

    assert (term.term, term.frequency, term.documents) == ("nuclear factor kappaB", 4, 3)


def test_each_abstract_keeps_its_own_long_form_and_an_ambiguous_one_is_not_guessed():
    texts = [
        "We treat multiple sclerosis (MS). The MS is chronic.",
        "We used mass spectrometry (MS).",
        "They had MS.",
    ]
    frequency = extract_terms(texts).set_index("term").frequency

    assert frequency.to_dict() == {"multiple sclerosis": 3, "mass spectrometry": 2}


def test_acronyms_are_found_inside_words_and_inside_long_forms():
    texts = [
        "We studied interleukin 2 (IL-2) and the IL-2 receptor (IL-2R).",
        "We blocked the interleukin-2 receptor and the IL-2-dependent pathway.",
        "We blocked the interleukin-2-dependent pathway.",
    ]

    assert term_with("IL-2R", texts).term == "interleukin-2 receptor"
    assert term_with("IL-2-dependent pathway", texts).frequency == 2


@pytest.mark.parametrize(
    ("long", "short", "other"),
    [("pleckstrin homology", "PH", "pH"), ("protein kinase A", "PKA", "pKa")],
)
def test_a_small_first_letter_makes_another_short_form(long, short, other):
    texts = [f"We studied {long} ({short}) and measured the {other}.", f"The {other} fell."] * 4

    assert term_with(other, texts).term == other
    assert term_with(short, texts).frequency == 8


def test_an_acronym_that_mesh_lists_is_not_shown_for_its_full_form():
    texts = ["We cloned complementary DNA (cDNA). The cDNA was long."] * 5 + ["We read the CDNA."]

    assert term_with("CDNA", texts).term == "complementary DNA"


def test_a_definition_does_not_reach_look_alikes():
    texts = [
        "We assayed chloramphenicol acetyltransferase (CAT) in celiac disease (CD) with CD4.",
        "We fed the cat.",
        "We saw contact dermatitis (CD) and CD4.",
    ]

    assert term_with("cat", texts).term == "cat"
    assert term_with("CD4", texts).frequency == 2


def test_a_shortened_species_is_the_one_that_the_corpus_spells_out():
    texts = ["We grew Escherichia coli. The E. coli strains died.", "We saw E. coli and S. aureus."]
    term = term_with("E. coli", texts)

    assert (term.term, term.frequency, term.documents) == ("Escherichia coli", 3, 2)
    assert term_with("S. aureus", texts).term == "S. aureus"


def test_an_initial_that_stands_for_two_genera_is_not_guessed():
    texts = [f"We grew {genus} coli. The E. coli died." for genus in ("Escherichia", "Entamoeba")]

    assert term_with("E. coli", texts).variants == "E. coli"


def test_a_loose_definition_holds_in_its_abstract_unless_the_corpus_knows_better():
    loose = "They had continuous positive pressure (CPAP) at night. The CPAP was stopped."
    whole = "We gave continuous positive airway pressure (CPAP)."
    frequency = extract_terms([loose, "We gave CPAP."]).set_index("term").frequency

    assert frequency[["continuous positive pressure", "CPAP"]].tolist() == [3, 1]
    assert term_with("CPAP", [loose, whole, whole]).term == "continuous positive airway pressure"


def test_a_long_form_that_is_cut_short_needs_a_second_abstract():
    text = "We measured nitrogen dioxide (NO2). The NO2 rose."

    assert term_with("NO2", [text]).term == "NO2"
    assert term_with("NO2", [text, text]).term == "nitrogen dioxide"


def test_a_long_form_without_its_number_does_not_stand_for_the_family():
    texts = [f"We assayed matrix metalloproteinase (MMP-{n}). The MMP-{n} rose." for n in (2, 9)]

    assert term_with("MMP-2", texts * 2).term == "matrix metalloproteinase-2"


def test_a_long_form_outside_the_pattern_names_its_term():
    texts = ["We studied spinal and bulbar muscular atrophy (SBMA).", "They had SBMA."]

    assert term_with("SBMA", texts).term == "spinal and bulbar muscular atrophy"


@pytest.mark.parametrize(
    ("wording", "term"),
    [
        ("activation of the T cells", "T cell activation"),
        ("T and B cells", "T cells"),
        ("acute or chronic pain", "acute pain"),
        ("alpha- and beta-globin", "alpha-globin"),
        ("cell proliferation and migration", "cell migration"),
    ],
)
def test_a_rewording_counts_only_for_a_term_that_is_also_written_plainly(wording, term):
    reworded = f"We studied the {wording}."
    found = term_with(wording, [reworded, f"We studied the {term}."])

    assert (found.term, found.frequency) == (term, 2)
    assert not extract_terms([reworded]).variants.str.contains(wording).any()


def test_the_commonest_form_is_shown_in_its_mid_sentence_case():
    texts = ["Tumor cells grew.", "Tumor cells died.", "We saw tumor cells and a tumour cell."]

    assert term_with("tumour cell", texts).term == "tumor cells"


def test_capitals_in_a_title_are_not_shown():
    texts = ["A Study of Student Health\n\nIt was short.", "A note on student health\n\nIt ends."]

    assert term_with("Student Health", texts).term == "student health"


def test_conflation_can_be_switched_off():
    texts = ["We saw nerve growth factor (NGF) and the stem cells.", "We saw a stem cell."]

    assert term_with("stem cells", texts, variants=False).frequency == 1
    assert term_with("NGF", texts, acronyms=False).variants == "NGF"
