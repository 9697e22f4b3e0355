from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from medsift.core.errors import InputError
from medsift.genes.curation.dated_test import citations, dated_test, split_at
from medsift.genes.curation.queue import rank_terms
from medsift.genes.curation.scoring import Network
from medsift.genes.curation.statements import rate_statements
from medsift.genes.search import GeneSpace
from support.gene_study import NETWORK, TERMS, annotation, invent_study, run_curation

SAID = {
    "SEP3": ["Roots grow fast.", "SEP3 was cloned.", "Here we show that Sep3p drives iron import."],
    "IRT9": ["We show that IRT9 is required for iron import."],
    "IRT8": ["We show that IRT8 is required for iron import."],
    "IRT7": ["We show that IRT7 is required for iron import."],
    "IRT6": ["We show that IRT6 is required for iron import."],
}
MORE_TERMS = {"GO:12": ("iron import", ["GO:1"]), "GO:5": ("regulation of iron import", [])}
BASE = replace(invent_study(60, 2), terms=TERMS | MORE_TERMS, regulates={"GO:5": ["GO:12"]})
for number, (gene, sentences) in enumerate(SAID.items(), 5000):
    BASE.abstracts[str(number)] = " ".join(sentences)
    for place, sentence in enumerate(sentences):
        for alias in filter(sentence.__contains__, (gene, gene.title() + "p")):
            row = {"gene": gene, "document": str(number), "sentence": place}
            BASE.mentions.append(row | {"text": alias, "alias": gene})
subject = {"database": "UniProtKB", "object_id": "P1", "object_type": "protein", "taxon": "3702"}
BASE.annotations.extend(
    [
        annotation("IRT9", "GO:12", "IEA") | subject,
        annotation("IRT8", "GO:5"),
        annotation("IRT7", "GO:1", negated=True),
        annotation("IRT6", "GO:12"),
    ]
)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("curation")
    return run_curation(BASE, folder), folder


def terms_of(queue, gene):
    return queue[queue.gene == gene].set_index("term")


def test_the_first_suggestion_is_the_stated_term_with_its_sentence(first_run):
    best = terms_of(first_run[0], "SEP3").iloc[0]
    assert (best.name, best.pmid, best.alias) == ("GO:12", "5000", "Sep3p")
    assert best.sentence == SAID["SEP3"][2]
    assert "GO:1" not in terms_of(first_run[0], "SEP3").index, "iron import implies it"


def test_every_row_quotes_a_sentence_that_names_its_gene(first_run):
    queue = first_run[0]
    assert queue.probability.is_monotonic_decreasing
    assert queue.probability.between(0, 1).all()
    assert all(it.alias in it.sentence in BASE.abstracts[it.pmid] for it in queue.itertuples())


def test_nothing_known_or_denied_is_suggested(first_run):
    for gene in ("IRT6", "IRT7"):
        assert not {"GO:1", "GO:12"} & set(terms_of(first_run[0], gene).index)


def test_related_annotations_are_flagged(first_run):
    flags = {
        gene: terms_of(first_run[0], gene).loc["GO:12", ["existing_evidence", "related"]].tolist()
        for gene in ("IRT9", "IRT8", "SEP3")
    }
    assert flags == {
        "IRT9": ["IEA", "iron import (GO:12, IEA)"],
        "IRT8": ["", "regulation of iron import (GO:5, IMP)"],
        "SEP3": ["", ""],
    }


def test_the_workbook_keeps_sep3_as_text(first_run):
    sheet = openpyxl.load_workbook(first_run[1] / "genes/go_suggestions.xlsx").active
    assert {it.number_format for it in sheet["B"] if it.value == "SEP3"} == {"@"}


def test_labels_that_cite_nothing_still_give_suggestions(tmp_path):
    study = replace(BASE, annotations=[row | {"pmids": []} for row in BASE.annotations])
    assert terms_of(run_curation(study, tmp_path), "SEP3").index[0] == "GO:12"


def test_the_order_of_the_corpus_does_not_matter(first_run, tmp_path):
    backwards = dict(reversed(BASE.abstracts.items()))
    study = replace(BASE, abstracts=backwards, mentions=BASE.mentions[::-1])
    assert run_curation(study, tmp_path).equals(first_run[0])


def test_decisions_hide_the_rejected_and_export_the_accepted(tmp_path):
    path = tmp_path / "decisions.csv"
    rows = ["sep3;GO:12;accept", "Sep3;go:12;Reject", "IRT9;iron import;accepted", "IRT8;GO:12;"]
    path.write_text("\n".join(["Gene;Term;Decision", *rows, "IRT6;GO:12;accept"]))
    queue = run_curation(BASE, tmp_path, decisions_file=path)
    assert "GO:12" not in terms_of(queue, "SEP3").index
    assert queue.query("decision == 'accept'").gene.tolist() == ["IRT9"]
    header, *lines = (tmp_path / "genes/accepted.gaf").read_text().splitlines()
    [cells] = [line.split("\t") for line in lines if not line.startswith("!")]
    assert (header, len(cells)) == ("!gaf-version: 2.2", 17)
    assert "|".join(cells[:13]) == (
        "UniProtKB|P1|IRT9|involved_in|GO:12|PMID:5001|||P||IRT9|protein|taxon:3702"
    )


@pytest.mark.parametrize(
    ("row", "message"), [("SEP3,GO:12,maybe", "'maybe'"), ("YAL001C,GO:12,accept", "YAL001C")]
)
def test_unusable_decisions_are_refused(tmp_path, row, message):
    (path := tmp_path / "decisions.csv").write_text(f"gene,term,decision\n{row}\n")
    with pytest.raises(InputError, match=message):
        run_curation(BASE, tmp_path, decisions_file=path)


def test_rows_that_an_earlier_run_lacks_are_new(first_run, tmp_path):
    assert first_run[0].new.isna().all()
    first_run[0].query("gene != 'SEP3'").to_parquet(tmp_path / "earlier.parquet")
    queue = run_curation(BASE, tmp_path, earlier_file=tmp_path / "earlier.parquet")
    assert (queue.new == (queue.gene == "SEP3")).all()


@pytest.mark.parametrize("seed", range(3))
def test_ranks_skip_exactly_the_terms_that_a_better_one_implies(seed):
    index, random = BASE.index(), np.random.default_rng(seed)
    terms = list(BASE.terms)
    gene, term = np.nonzero(random.random((6, len(terms))) < 0.7)
    rows = pd.DataFrame(
        {"gene": gene, "term": term, "rate": random.random(len(gene)), "ceiling": 1.0}
    )
    expected = pd.Series(0, rows.index)
    for _, own in rows.sort_values("rate", ascending=False).groupby("gene"):
        implied, rank = set(), 0
        for row in own.itertuples():
            if terms[row.term] not in implied:
                expected[row.Index] = (rank := rank + 1)
            implied |= index.ontology.ancestors(terms[row.term])
    assert rank_terms(index, pa.table(rows)).tolist() == expected.tolist()


def test_later_terms_are_new_and_from_focused_papers_of_the_corpus():
    rows = [
        annotation("XG000", "GO:11", pmids=["10"]),
        annotation("XG000", "GO:1", pmids=["1001"]),  # Implied already.
        annotation("XG000", "GO:21", pmids=["1001"]),
        annotation("XG001", "GO:21", pmids=["9999"]),  # Not in the corpus.
        annotation("XG001", "GO:31", "IEA", pmids=["1001"]),
        *(annotation(f"XG00{number}", "GO:4", pmids=["1002"]) for number in range(6)),
    ]
    cited = citations(replace(BASE, annotations=rows).tables()["annotations"])
    index = BASE.index()
    earlier, later = split_at(index, cited, pa.array(BASE.abstracts), 1000)
    assert earlier["term"].to_pylist() == ["GO:11"]
    assert index.ids.take(later["gene"]).to_pylist() == ["XG000"]
    assert index.terms["term"].take(later["term"]).to_pylist() == ["GO:21"]


def dated(study):
    index = study.index()
    sources = index, GeneSpace.fit(index).embedding, Network.load(NETWORK)
    return dated_test(
        *sources, study.tables()["annotations"], pa.array(study.abstracts)
    ).to_pandas()


def test_the_dated_test_finds_later_annotations_but_not_shuffled_ones():
    study = invent_study(240, 2)
    real, shuffled = (dated(it).iloc[0] for it in (study, study.with_shuffled_labels(0)))
    assert (real.aspect, real.method, real.genes) == ("P", "medsift", 48)
    assert real["first"] > 0.9 > 0.6 > shuffled["first"]


def test_the_dated_test_says_why_it_did_not_run():
    study = replace(BASE, annotations=[row | {"pmids": []} for row in BASE.annotations])
    table = dated(study)
    assert table["first"].isna().all()
    assert table.note.str.startswith("not tested: the labels cite no PMID").all()


def statement_rates(term, *sentences, aspect="P"):
    """How plainly each sentence says that SEP3 has the term."""
    texts = {str(at): text for at, text in enumerate(sentences)}
    found = [(gene, at) for at, text in texts.items() for gene in SAID if gene in text]
    rows = [{"gene": gene, "document": at, "sentence": 0, "text": gene} for gene, at in found]
    study = replace(BASE, abstracts=texts, mentions=rows, terms={"GO:1": (term, [])}, aspect=aspect)
    [abstracts] = (index := study.index()).parts
    cells = np.flatnonzero(np.array(abstracts.alias) == "SEP3")
    return rate_statements(index, abstracts, cells, np.zeros(len(cells), int)).tolist()


@pytest.mark.parametrize(
    ("term", "plain", "doubtful"),
    [
        ("iron ion transport", "SEP3 drives iron transport.", "SEP3 drives zinc transport."),
        ("ion transport", "SEP3 drives ion transport.", "SEP3 drives sugar transport."),
        ("iron import", "SEP3 drives iron import.", "SEP3 is not needed to drive iron import."),
        (
            "iron import",
            "SEP3 and IRT9 drive iron import.",
            "SEP3 binds IRT9, which drives iron import.",
        ),
        (
            "iron import",
            "SEP3 promotes the import of iron.",
            "We asked whether SEP3 promotes iron import.",
        ),
        (
            "spindle assembly",
            "SEP3 controls spindle assembly.",
            "SEP3 controls the spindle assembly checkpoint.",
        ),
        (
            "interleukin-1 signaling",
            "SEP3 drives interleukin-1 signalling.",
            "SEP3 drives interleukin-15 signalling.",
        ),
    ],
)
def test_a_plain_statement_is_told_from_one_with_the_same_words(term, plain, doubtful):
    first, second = statement_rates(term, plain, doubtful)
    assert first == 1
    assert second <= 0.5


def test_a_terms_words_are_not_gathered_from_two_phrases():
    shared = ["iron and zinc transport", "iron uptake and transport", "transport of zinc and iron"]
    apart = [
        "zinc transport and reduced iron storage",
        "zinc transport, iron storage and growth",
        "iron loss and zinc transport",
        "iron loss but zinc transport",
        "transport; iron had fallen",
    ]
    rates = statement_rates("iron ion transport", *(f"SEP3 drives {it}." for it in shared + apart))
    assert rates == pytest.approx([0.8] * len(shared) + [0] * len(apart))


@pytest.mark.parametrize(
    ("aspect", "term", "plain", "doubtful"),
    [
        (
            "P",
            "cell-cell adhesion",
            "SEP3 drives cell-cell adhesion.",
            "SEP3 drives cell adhesion.",
        ),
        ("P", "iron import", "Iron import requires SEP3.", "Iron import induces SEP3."),
        ("P", "iron import", "SEP3 drives iron import.", "SEP3 gene induction drives iron import."),
        ("F", "actin binding", "SEP3 binds actin.", "SEP3 is a zinc-binding partner of actin."),
        (
            "F",
            "GTPase activity",
            "SEP3 has GTPase activity.",
            "SEP3 is a GTPase-activating protein.",
        ),
        (
            "C",
            "vacuole",
            "SEP3 is found in vacuoles.",
            "SEP3 aids localization of iron in vacuoles.",
        ),
        (
            "C",
            "vacuole",
            "SEP3 resides in vacuoles.",
            "It is a kinase for SEP3 and is found in vacuoles.",
        ),
    ],
)
def test_what_is_said_of_something_else_is_no_statement(aspect, term, plain, doubtful):
    first, second = statement_rates(term, plain, doubtful, aspect=aspect)
    assert first == 1
    assert second <= 0.5


def test_the_effect_of_losing_a_gene_is_not_its_own_direction():
    said = [f"{it} negatively regulates growth." for it in ("SEP3", "Loss of SEP3", "SEP3 RNAi")]
    assert statement_rates("negative regulation of growth", *said) == [1, 0, 0]
    assert statement_rates("regulation of growth", *said) == [1, 1, 1]
