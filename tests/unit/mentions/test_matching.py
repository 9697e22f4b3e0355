import random
import tracemalloc

import pytest

from medsift.core.errors import InputError

GENES = {
    "cdc28": "CDC28|YBR160W",
    "myb2": "MYB2|AT2G47190",
    "cop1": "COP1|CONSTITUTIVE PHOTOMORPHOGENIC 1",
    "pin1": "PIN1|PIN-FORMED 1",
    "pin2": "PIN2",
    "pin3": "PIN3",
    "pin12": "PIN12",
    "pin1.2": "PIN1.2",
    "flc": "FLC|FLOWERING LOCUS C",
    "pip2": "PIP2",
    "pip21": "PIP2;1",
    "pip22": "PIP2;2",
    "phya": "PHYA|phytochrome A",
    "phyb": "PHYB|phytochrome B",
    "cry1": "CRY1",
    "cry2": "CRY2",
    "tnf": "TNF-alpha",
    "il2": "IL2|interleukin 2",
    "tp53": "TP53|p53",
    "ctnnb1": "CTNNB1|catenin beta 1",
    "kras": "KRAS",
    "f3h": "F3H1",
    "f3ph": "F3'H1",
    "white": "white",
    "co": "CO|CONSTANS",
    "er": "ER|ERECTA",
    "k1": "ZK1|kinase 1",
    "na": "NA|NULL",
    "x1": "XA1|not",
    "x2": "XA2|CA2",
    "x3": "XA3|RING",
    "x4": "XA4|bHLH",
    "x5": "XA5|ATP",
    "x6": "XA6|salt tolerance",
    "x7": "XA7|AT4",
    "x8": "XA8|HEK293",
    "x9": "XA9|ARF",
    "arf1": "ARF1",
    "arf2": "ARF2",
    "arf3": "ARF3",
}
CASES = {
    "Cdc28p drives budding.": "cdc28",
    "A cdc28Δ strain, a Δcdc28 strain and cdc28delta cells die.": "cdc28 cdc28 cdc28",
    "We deleted ybr160w.": "cdc28",
    "AtMYB2 binds DNA, and AtMYB2 is induced.": "myb2 myb2",
    "OsMYB2 binds DNA, as COP1 does not.": "cop1",
    "The transcript At2g47190.1 is short.": "myb2",
    "Seedlings of cop1-4 are short.": "cop1",
    "PIN1/2 carry auxin.": "pin1 pin2",
    "PIN1, -2 and -3 carry auxin.": "pin1 pin2 pin3",
    "PIN1 and 2 other carriers move.": "pin1",
    "PIN1-3 carry auxin.": "pin1 pin2 pin3",
    "PIN12 is not its namesake.": "pin12",
    "Roots of pin1-2 bend.": "pin1",
    "Both PIN-FORMED1 and Pinformed 1 are written.": "pin1 pin1",
    "An FLC-dependent delay follows in flc mutants. FLC expression falls.": "flc flc flc",
    "Cold represses FLOWERING LOCUS C.": "flc",
    "PIP2;1 and PIP2-2 pass water, unlike PIP2;9.": "pip21 pip22",
    "Light acts through phyA/B and phytochrome B.": "phya phyb phyb",
    "The cry1cry2 mutant is tall.": "cry1 cry2",
    "We made pPIN1::GUS and 35S:COP1 lines.": "pin1 cop1",
    "TNF-α and TNFalpha induce IL-2 and interleukin-2.": "tnf tnf il2 il2",
    "Tumours lose p53 and gain KRAS.": "tp53 kras",
    "F3′H1 is not the F3H1 gene.": "f3ph f3h",
    "The NA gene is short.": "na",
    "Interleukin (IL)-2 and β-catenin 1 bind.": "il2 ctnnb1",
    "The locus is at 17p53.1 or 6p53.": "",
    "It does not bind.": "",
    "Ca2+ and CA2+ and Ca(2+) enter the cell.": "",
    "A RING finger and a RING ligase form a ring.": "",
    "A bHLH factor binds.": "",
    "A bHLH transcription factor binds DNA. The bHLH gene family is large.": "",
    "The ligase is a RING protein.": "",
    "ATP is hydrolysed.": "",
    "They gained salt tolerance at 4 degrees.": "",
    "HEK293 cells were used.": "",
    "ARF binds auxin elements.": "",
    "COP1-like proteins and two PIN1s exist.": "",
    "They grew in white light.": "",
    "The adaptor-associated kinase 1 is active.": "",
    "CONSTANS (CO) is degraded in high CO(2).": "co co",
    "The endoplasmic reticulum (ER) swells, and ER expression follows.": "",
    "ERECTA (ER) is a receptor. ER binds peptides.": "er er er",
    "We end with PIN. 1 plant lived.": "",
}


def mentioned(found, document):
    here = found[(found["refusal"] == "") & (found["document"] == str(document))]
    return " ".join(here["gene"])


@pytest.fixture(scope="module")
def all_cases(match):
    return match(GENES, list(CASES))


@pytest.mark.parametrize(("document", "text"), list(enumerate(CASES)))
def test_names_and_look_alikes(all_cases, document, text):
    assert mentioned(all_cases, document) == CASES[text]


def test_a_mention_has_its_text_and_sentence(match):
    found = match(GENES, ["Nothing.", "Cells bud. Then Cdc28p acts. PIN1/2 do not."])
    rows = found[found["refusal"] == ""][["document", "sentence", "text"]].to_numpy().tolist()
    assert rows == [["1", 1, "Cdc28p"], ["1", 2, "PIN1"], ["1", 2, "PIN1/2"]]


SHARED = {
    "myb75": "MYB75|PAP1|production of anthocyanin pigment 1",
    "acp": "ACP9|PAP1|purple acid phosphatase 1",
}


def test_a_shared_alias_is_settled_by_its_abstract_or_refused(match):
    abstracts = [
        "Purple acid phosphatase 1 (PAP1) is secreted. PAP1 frees phosphate.",
        "MYB75 is also called PAP1.",
        "PAP1 is induced.",
        "MYB75 and ACP9 are both called PAP1.",
        "Poly(A) polymerase activating peptide 1 (PAP1) is neither.",
    ]
    found = match(SHARED, abstracts)
    genes = [mentioned(found, document) for document in range(5)]
    assert genes == ["acp acp acp", "myb75 myb75", "", "myb75 acp", ""]
    assert found.loc[found["document"] == "2", "refusal"].tolist() == ["shared by several genes"]


def test_a_shared_alias_follows_a_corpus_that_agrees(match):
    found = match(SHARED, ["MYB75 is also called PAP1."] * 5 + ["PAP1 is induced."])
    assert mentioned(found, 5) == "myb75"


def test_a_symbol_beats_another_genes_synonym_unless_the_corpus_differs(match):
    genes = {"a": "ABC1", "b": "DEF1|ABC1"}
    assert mentioned(match(genes, ["ABC1 acts."]), 0) == "a"
    assert mentioned(match(genes, ["ABC1 acts."] + ["DEF1 (ABC1) acts."] * 9), 0) != "a"


def test_only_a_gene_with_no_id_but_its_symbol_gives_way_to_a_namesake(match):
    genes = {"7157": "TP53", "83605": "CCM2|TP53|MS9", "83606": "ABC1", "MS9": "MS9"}
    found = match(genes, ["TP53 binds DNA.", "The MS9 gene does not."])
    assert [mentioned(found, document) for document in (0, 1)] == ["7157", "83605"]


def test_the_corpus_vouches_for_a_word_or_against_an_abbreviation(match):
    abstracts = ["The white gene is on X."] + ["Flies with white mutations see."] * 4
    abstracts += (
        ["Gels held WQZ."] + ["Gels held wet quartz zones (WQZ)."] * 10 + ["Eyes were white."]
    )
    found = match({"w": "white", "q": "WQZ"}, abstracts)
    assert [mentioned(found, document) for document in (0, 1, 5, 16)] == ["w", "w", "", ""]


def test_the_species_prefix_comes_from_names_or_ids_before_the_corpus(match):
    abstracts = ["OsMYB2 and OsMYB2 differ from AtMYB2.", "OsMYB2 acts.", "We saw atmyb2 wilt."]
    listed = {"a": "MYB2", "b": "COP1|ATCOP1", "c": "PIN1|ATPIN1"}
    by_names, by_ids = match(listed, abstracts), match({"AT2G47190": "MYB2"}, abstracts)
    assert by_names.loc[by_names["refusal"] == "", "text"].tolist() == ["AtMYB2", "atmyb2"]
    assert by_ids.loc[by_ids["refusal"] == "", "text"].tolist() == ["AtMYB2"]


def test_the_initials_of_the_corpus_species_are_its_prefix(match):
    text = "In yeast, the yeast Saccharomyces cerevisiae, ScCdc28 and yCdc28 are unlike hCdc28."
    found = match({"a": "CDC28"}, [text])
    assert found.loc[found["refusal"] == "", "text"].tolist() == ["ScCdc28", "yCdc28"]


def test_another_organisms_gene_is_refused(match):
    abstracts = ["Rice COP1 differs, as COP1 does.", "Yeast COP1 is like Arabidopsis COP1."]
    found = match(GENES, abstracts + ["Arabidopsis grows."] * 6)
    assert found.loc[found["text"] == "COP1", "refusal"].tolist() == [
        *["of another species", "the abstract is about another species", "of another species"],
        "",
    ]


def test_in_an_abstract_about_a_relative_a_bare_name_is_its_namesake(match):
    abstracts = [
        "Rice bolts. In rice, FLC is weak. AtMYB2 works in rice. In Arabidopsis, COP1 does.",
        "Botrytis rots leaves. Botrytis induces PIN1. Botrytis spreads in Arabidopsis.",
    ]
    found = match(GENES, abstracts + ["Arabidopsis grows."] * 20)
    assert [mentioned(found, document) for document in (0, 1)] == ["myb2 cop1", "pin1"]


def test_an_excluded_alias_is_refused_in_every_spelling(match):
    found = match(GENES, ["Cdc28p, cdc28-4 and YBR160W."], exclude=["cdc-28"])
    assert found["refusal"].tolist() == ["excluded by the study"] * 2 + [""]


def test_shards_and_workers_do_not_change_the_result(match):
    sentences = random.Random(0)
    abstracts = [" ".join(sentences.sample(list(CASES), 4)) for _ in range(40)] + ["", "…"]
    whole = match(GENES, abstracts)
    assert match(GENES, abstracts, shard_size=20, workers=2).equals(whole)


def test_a_pinned_alias_is_its_gene_whatever_the_evidence(match):
    abstracts = ["Purple acid phosphatase 1 (PAP1) is secreted.", "Rice zork binds Zork-like ones."]
    found = match(SHARED, abstracts, pins={"PAP1": "myb75", "zork": "ACP9"})
    assert [mentioned(found, document) for document in (0, 1)] == ["acp myb75", "acp acp"]


@pytest.mark.parametrize(("target", "message"), [("PAP1", "names 2 of"), ("ZZZ9", "names none")])
def test_a_pin_must_name_one_gene(match, target, message):
    with pytest.raises(InputError, match=f"pin_aliases.*{message}"):
        match(SHARED, ["Nothing."], pins={"Pap": target})


def test_a_short_form_coined_for_a_genes_name_is_that_gene(match):
    found = match(GENES, ["CONSTITUTIVE PHOTOMORPHOGENIC 1 (CPM1) binds. CPM1 and CPM12 differ."])
    assert found["text"].tolist()[1:] == ["CPM1", "CPM1"]
    assert mentioned(found, 0) == "cop1 cop1 cop1"


def test_offsets_give_each_mentions_text(all_cases):
    texts = [" " + text for text in CASES]  # After an empty title.
    cut = [texts[int(it.document)][it.start : it.end] for it in all_cases.itertuples()]
    assert cut == all_cases["text"].tolist()


def test_memory_grows_in_step_with_the_genes_of_one_abstract(match):
    def peak(count):
        symbols = [f"ZQ{'ABCD'[number % 4]}{number}" for number in range(count)]
        tracemalloc.start()
        found = match({it.lower(): it for it in symbols}, [", ".join(symbols) + " were induced."])
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (found["refusal"] == "").sum() == count
        return used

    assert peak(6000) < 4 * peak(2000)


def test_a_yeast_protein_is_not_its_human_namesake(match):
    abstracts = [
        "The Neo1p protein is expressed in the Golgi.",
        "In budding yeast, the Cdc42 gene is expressed at the bud.",
        "In human cells and in yeast, the Cdc42 gene is expressed.",
        "The Cdc42 gene is expressed in tumours.",
    ]
    found = match({"1": "NEO1", "2": "CDC42"}, abstracts, taxon=9606)
    assert found.loc[found["refusal"] == "", "document"].tolist() == ["2", "3"]


def test_a_function_word_does_not_end_a_name(match):
    found = match({"1": "CTBP1", "2": "CTBP1-AS"}, ["We saw the CTBP1 as well as CTBP1-AS genes."])
    assert found["text"].tolist() == ["CTBP1", "CTBP1-AS"]
