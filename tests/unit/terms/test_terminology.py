"""What makes the list fit to publish: whole terms, one row each, with evidence."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import medsift
from medsift.api.terms import find_shards
from medsift.terminology.extractor import TermExtractor
from medsift.terminology.occurrences import trends

# The placement model takes longer than all the rest, and has its own test.
extract_terms = partial(medsift.extract_terms, placed=0)

CASES = pd.DataFrame(
    {
        "c1": "Severe acute respiratory syndrome coronavirus 2 (SARS-CoV-2) causes coronavirus "
        "disease 2019 (COVID-19). COVID-19 pneumonia may progress to acute respiratory distress "
        "syndrome (ARDS).",
        "c2": "Covid-19 patients had a lower quality of life. SARS-CoV-2 infection prolonged the "
        "length of stay, and ARDS raised it further (OR 2.1).",
        "c3": "Coronavirus disease-19 is caused by severe acute respiratory syndrome coronavirus-2."
        " COVID19 reduced the quality of life and activities of daily living.",
        "a1": "Arabidopsis thaliana seedlings lacking COP1 flower in the fall. Nutrient cycling "
        "was unchanged (N/A for roots).",
        "n1": "TNF-α activates NF-κB, and NF-kappaB induces TNF-alpha.",
        "d1": "Atypical pneumonia (ATP) was diagnosed in ten children.",
        "d2": "Mitochondria make ATP. ATP hydrolysis drives the pump, and ATP synthase restores "
        "ATP.",
        "d3": "Kinases bind ATP with high affinity. ATP levels fell during ischaemia.",
    }.items(),
    columns=["id", "abstract"],
)


@pytest.fixture(scope="module")
def terms():
    return extract_terms(CASES).set_index("term")


@pytest.fixture(scope="module")
def fitted():
    return TermExtractor().fit(find_shards(CASES))


def variants(terms, term):
    return set(terms.variants[term].split("|"))


def test_the_mark_of_a_new_species_is_in_no_term():
    texts = ["We describe Vectiraptor greeni gen. et sp. nov. from Wessex.", "It is a sp. nov."]
    found = set(extract_terms(texts).term)

    assert "Wessex" in found
    assert not [term for term in found if "nov" in term or "gen." in term]


def test_the_number_of_a_longer_name_makes_no_term():
    kinds = ("vesicle", "spindle", "adaptor", "sperm", "granule", "junction", "podocyte")
    texts = [f"We cloned {kind} protein 4 and read exon 4." for kind in kinds]
    found = set(extract_terms([*texts, "We cloned protein 4."]).term)

    assert {"exon 4", "spindle protein 4"} <= found
    assert "protein 4" not in found


def test_one_row_for_each_concept(terms):
    assert terms.mesh[terms.mesh != ""].is_unique
    assert {"COVID19", "Coronavirus disease-19", "SARS-CoV-2 infection"} < variants(
        terms, "COVID-19"
    )
    assert terms.documents[["COVID-19", "SARS-CoV-2"]].tolist() == [3, 3]
    assert "ARDS" in variants(terms, "acute respiratory distress syndrome")
    assert variants(terms, "TNF-alpha") == {"TNF-alpha", "TNF-α"}
    assert variants(terms, "NF-kappaB") == {"NF-kappaB", "NF-κB"}


def test_two_concepts_of_one_descriptor_keep_their_rows():
    terms = extract_terms(["We studied COVID-19.", "We lived through the COVID-19 pandemic."])

    assert terms.mesh.tolist() == ["D000086382"] * 2


def test_a_name_inside_its_own_synonym_counts_once():
    terms = extract_terms(["We treated COVID-19.", "We treated COVID-19 virus infection."])

    assert terms[["frequency", "documents", "alone"]].to_numpy().tolist() == [[2, 2, 2]]


@pytest.mark.parametrize(
    "fragment",
    [
        *("syndrome coronavirus 2", "disease-19", "severe acute respiratory syndrome"),
        *("coronavirus disease", "quality", "life", "daily living", "OR", "N/A"),
    ],
)
def test_no_row_for_a_fragment_or_a_statistic(terms, fragment):
    assert fragment.lower() not in terms.index.str.lower()


@pytest.mark.parametrize(
    ("term", "descriptor"),
    [
        ("quality of life", "D011788"),
        ("length of stay", "D007902"),
        ("activities of daily living", "D000203"),
        ("Arabidopsis thaliana", "D017360"),
        ("acute respiratory distress syndrome", "D012128"),
        ("fall", ""),
    ],
)
def test_terms_and_their_links(terms, term, descriptor):
    assert terms.mesh[term] == descriptor


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw a loss of function.", {"loss of function"}),
        ("We saw an effect of treatment.", {"effect", "treatment"}),
        ("We saw poor quality of life scores.", {"quality of life"}),
        ("We treated head and neck cancer.", {"head and neck cancer"}),
        ("We gave iodine at 5 MBq/kg and 20 cells/mm2.", {"iodine"}),
        ("We used in vitro fertilization in vivo.", {"in vitro fertilization"}),
        ("The risk rose (adjusted OR 2.1, 95% CI 1.1-3.0) in March 2020.", {"risk"}),
    ],
)
def test_phrases_with_a_function_word(text, expected):
    assert set(extract_terms([text] * 2).term) == expected


def test_a_corpus_shows_its_own_units():
    texts = ["We judged the zone of inhibition.", "We saw the majority of colonies."] * 6
    texts += ["We saw the growth of roots.", "We saw the root growth."] * 6

    assert set(extract_terms(texts).term) >= {"zone of inhibition", "root growth", "colonies"}
    assert not {"majority of colonies", "growth of roots"} & set(extract_terms(texts).term)


def test_an_odd_definition_holds_in_its_own_abstract_only(terms):
    assert terms.documents["Atypical pneumonia"] == 1
    assert terms.loc["ATP", ["documents", "mesh"]].tolist() == [2, "D000255"]


@pytest.mark.parametrize(
    ("definition", "short", "times", "spreads"),
    [
        ("zonal root hair", "ZRH", 1, False),
        ("zonal root hair", "ZRH", 2, True),
        ("zonal root hair index", "ZRHI", 1, True),
        ("tumor necrosis factor", "TNF", 1, True),
        ("poor cellular response", "PCR", 2, False),
        ("poor cellular response", "PCR", 3, True),
    ],
)
def test_the_evidence_that_an_undefined_acronym_needs(definition, short, times, spreads):
    texts = [f"We saw the {definition} ({short})."] * times + [f"We saw the {short}."]

    assert extract_terms(texts).set_index("term").documents[definition] == times + spreads


def test_each_example_is_a_sentence_of_its_document_that_has_the_term(terms):
    abstracts = CASES.set_index("id").abstract
    for row in terms.itertuples():
        assert row.example in abstracts[row.example_document]
        assert row.Index in row.example


def test_a_term_that_mesh_lacks_goes_under_its_head(terms):
    assert {"D011014", "D000086382"} & set(terms.broader["COVID-19 pneumonia"].split("|"))
    assert terms.type["COVID-19 pneumonia"] == "disease"
    assert (terms.broader[terms.mesh != ""] == "").all()


def test_the_model_places_the_best_terms_that_mesh_lacks():
    texts = ["We gave zorbimycin, an antibiotic."] * 3 + ["We saw zorbitis."]
    terms = extract_terms(texts, placed=1).set_index("term")

    assert terms.type["zorbimycin"] != ""
    assert terms.broader["zorbimycin"].startswith("D")
    assert terms.broader["zorbitis"] == ""


def test_general_phrases_come_after_the_domain_terms_that_mesh_lacks():
    phrases = ["mean age", "cancer patients", "primary outcome", "group A", "tumor spheroids"]
    terms = extract_terms([f"We studied the {phrase}." for phrase in phrases] * 3)

    assert terms.term[terms.mesh == ""].iloc[0] == "tumor spheroids"


def test_specificity_is_high_for_what_medline_seldom_says():
    terms = extract_terms(["The patients took vismodegib.", "It rained."] * 50).set_index("term")

    assert terms.specificity["vismodegib"] > 5 > 2 > terms.specificity["patients"]


def test_trend_follows_the_years_and_shrinks_small_counts():
    rows = [(f"We saw {drug}.", year) for drug, year in [("aspirin", 2010), ("heparin", 2012)] * 40]
    rows += [("We saw insulin.", 2010), ("We saw insulin.", 2012), ("We saw warfarin.", 2012)]
    rows += [("We saw aspirin.", 2010), ("We saw aspirin.", None)]
    trend = extract_terms(pd.DataFrame(rows, columns=["abstract", "year"])).set_index("term").trend

    assert trend["aspirin"] < -0.8 < 0 < trend["warfarin"] < 0.2 < 0.8 < trend["heparin"]
    assert trend["insulin"] == pytest.approx(0, abs=1e-6)
    assert extract_terms(["We saw aspirin."]).trend.isna().all()


def test_a_share_that_doubles_each_year_has_a_trend_of_one():
    by_year = np.bincount([2000, 2001, 2002, 2003], [4e6, 1e6, 2e6, 1e6])
    used = by_year[2000:] * [0.01, 0.02, 0.04, 0.08]
    [trend] = trends(np.array([used.sum()]), np.array([used @ np.arange(2000, 2004)]), by_year)

    assert trend == pytest.approx(1, abs=0.001)


def test_spans_are_the_occurrences_that_the_table_counts(fitted):
    [shard] = find_shards(CASES)
    spans, table = fitted.spans(shard, nested=True).to_pandas(), fitted.terms_.to_pandas()
    texts = " " + CASES.set_index("id").abstract

    assert [texts[it.document][it.start : it.end] for it in spans.itertuples()] == list(spans.text)
    assert spans.id.value_counts()[table.term].tolist() == table.frequency.tolist()
    assert fitted.spans(shard).to_pandas().id.value_counts()[table.term].tolist() == list(
        table.alone
    )


def test_a_saved_extractor_finds_its_terms_in_new_text(fitted, tmp_path):
    fitted.save(tmp_path / "terms.zip")
    loaded = TermExtractor.load(tmp_path / "terms.zip")
    [shard] = find_shards(["Zorbin eased ARDS and the quality of life."])

    assert loaded.terms_ == fitted.terms_
    assert loaded.spans(shard)["id"].to_pylist() == [
        "acute respiratory distress syndrome",
        "quality of life",
    ]
