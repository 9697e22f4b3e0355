import random
from collections import Counter
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.compounds.bracketing import bundled_bracketer
from medsift.compounds.mining import CompoundCounter, find_compounds
from medsift.core.accounting import Tally
from medsift.core.database import connect
from medsift.jobs.mining import mine_compounds
from medsift.jobs.token_store import write_tokens
from medsift.text.spans import make_spans
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens
from support.corpus import write_survivors


def tagged(documents):
    """Tokens, concept spans and a corpus, from {id: text}.

    A line is a sentence, a word is a noun unless `word_TAG`, and a concept stands in <brackets>.
    """
    words, tags, opens, starts, lengths, marks, texts = [], [], [], [], [], ([], []), []
    for text in documents.values():
        texts.append("")
        for line in text.splitlines():
            for place, token in enumerate(line.split()):
                marks[0].extend([len(words)] * token.startswith("<"))
                marks[1].extend([len(words) + 1] * token.endswith(">"))
                word, _, tag = token.strip("<>").partition("_")
                words.append(word)
                tags.append(TAGS.index(tag or "NN"))
                opens.append(place == 0)
                starts.append(len(texts[-1]) + 1)
                texts[-1] += f"{word} "
        lengths.append(len(words) - sum(lengths))
    encoded = pa.array(words, pa.string()).dictionary_encode()
    tokens = Tokens(
        ids=pa.array(documents, pa.string()),
        lengths=np.array(lengths, np.int32),
        words=encoded.dictionary,
        word=encoded.indices.to_numpy(),
        start=np.array(starts, np.int32),
        spaced=np.ones(len(words), bool),
        opens_sentence=np.array(opens, bool),
        tag=np.array(tags, np.uint8),
    )
    first, stop = (np.array(places, int) for places in marks)
    spans = make_spans(tokens, first, stop, "concept", pa.repeat("D1", len(first)))
    columns = {"title": pa.repeat("", len(texts)), "abstract": pa.array(texts, pa.string())}
    return tokens, spans, pa.table({"id": tokens.ids, **columns})


def mine(shards):
    with connect() as database:
        counter = CompoundCounter(database, bundled_bracketer(), Tally(""))
        for shard in shards:
            counter.add(*tagged(shard)[:2])
        database.register("corpus", tagged({k: v for each in shards for k, v in each.items()})[2])
        batches = counter.compounds(pa.array([], pa.string()))
        return [row for batch in batches for row in batch.to_pylist()]


def count(shards):
    return [(row["compound"], row["count"], row["documents"]) for row in mine(shards)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("severe_JJ lung injury in_IN lab mice_NNS", ["lung|injury", "lab|mouse"]),
        ("lung cancer cells_NNS", ["lung|cancer|cell"]),
        ("with_IN <type 2_CD diabetes mellitus>", []),
        ("<type 2_CD diabetes> patients_NNS", ["type 2 diabetes|patient"]),
        ("<diabetes mellitus>", []),
        ("<retinitis pigmentosa> gene", ["retinitis pigmentosa|gene"]),
        ("<vitamin D3>", []),
        ("<lung cancer>", ["lung|cancer"]),
        ("<magnetic_JJ resonance imaging>", []),
        ("<quality of_IN life> scores_NNS", ["quality of life|score"]),
        ("serum <uric_JJ acid>", ["serum|uric acid"]),
        ("<T cell> activation", ["T cell|activation"]),
        ("vitamin D deficiency", ["vitamin D|deficiency"]),
        ("this_DT study 2_CD lab rats_NNS", ["lab|rat"]),
        ("heme oxygenase 1_CD", []),
        ("lysine 9_CD methylation", ["lysine 9|methylation"]),
        ("in_IN reactive_JJ oxygen species_NNS", []),
        ("CONCLUSIONS_NNS Luteolin", []),
        ("a_DT high_JJ affinity site", ["high affinity|site"]),
        ("in_IN Arabidopsis thaliana", []),
        ("in_IN Zorbia quillensis", []),
        ("Arabidopsis thaliana roots_NNS", ["Arabidopsis thaliana|root"]),
        ("E. coli_FW cells_NNS", ["E. coli|cell"]),
        ("in_IN vitro assay", []),
        ("the_DT plants_NNS lack", []),
        ("de_FW la_FW paciente mayor en_FW", []),
        ("the_DT lung\ninjury heals_VBZ", []),
        ("Cell Death", ["cell|death"]),
        ("Cell death", ["cell|death"]),
        ("On_IN Cell Death", ["cell|death"]),
        ("the_DT Golgi apparatus", ["Golgi|apparatus"]),
        ("care in_IN Hong Kong", []),
        ("many_JJ Hong Kong residents_NNS", ["Hong Kong|resident"]),
        ("AIDS patients_NNS", ["AIDS|patient"]),
        ("actin mRNAs_NNS", ["actin|mRNA"]),
        ("<sports_NNS medicine>", ["sports|medicine"]),
        ("Ca2+ influx", ["Ca2+|influx"]),
        ("5-HT receptor", ["5-HT|receptor"]),
        ("p53 gene", ["p53|gene"]),
        ("T cells_NNS and_CC β cells_NNS", ["T|cell", "β|cell"]),
        ("Mg deficiency", ["Mg|deficiency"]),
        ("40_CD cancer patients_NNS", ["cancer|patient"]),
        ("day care", ["day|care"]),
        ("in_IN 2020_CD\nT cells_NNS", ["T|cell"]),
        ("30_CD day period", []),
        ("8_CD M urea", []),
        ("mg protein", []),
        ("mg/kg dose", []),
        ("10mM glucose", []),
        ("% increase", []),
        ("group B", []),
        ("day 14", []),
        ("", []),
    ],
)
def test_what_counts_as_a_compound(text, expected):
    found = find_compounds(*tagged({"1": text})[:2], bundled_bracketer(), Tally(""))
    assert [units.replace("\t", "|") for units in found["units"].to_pylist()] == expected


def test_variants_are_counted_under_their_commonest_spelling():
    documents = {
        "7": "Covid-19 Patients_NNS\nCOVID-19 patient\nTNF-α level",
        "8": "COVID-19 patients_NNS\ntumour cells_NNS\ntumor cell\nTNF-alpha levels_NNS",
        "9": "tumor cell\nBONE LOSS\nBone loss\nTNF-α level\nTNF-α level",
    }
    assert count([documents]) == [
        ("TNF-α level", 4, 3),
        ("COVID-19 patient", 3, 2),
        ("tumor cell", 3, 2),
        ("bone loss", 2, 1),
    ]


def test_a_name_keeps_its_capital_however_often_it_opens_a_sentence():
    assert count([{"1": "Golgi stack\nGolgi stack\na_DT Golgi stack"}]) == [("Golgi stack", 3, 1)]


def test_a_row_has_brackets_and_a_sentence_that_holds_it():
    [row] = mine([{"1": "β_SYM ._PUNCT\nthe_DT µ_SYM lung cancer risks_NNS rose_VBD\nnone"}])
    assert (row["bracketing"], row["head"]) == ("[lung cancer] risk", "risk")
    assert row["example"] == "the µ lung cancer risks rose"
    assert row["example"][row["example_start"] : row["example_end"]] == "lung cancer risks"


@pytest.mark.parametrize("shards", [[], [{}], [{"1": "cells_NNS divide_VBP"}]])
def test_a_corpus_without_compounds_gives_an_empty_table(shards):
    assert count(shards) == []


def test_counts_match_a_plain_loop_however_the_corpus_is_split():
    generator = random.Random(0)
    vocabulary = ["cell", "bone", "gene", "loss", "of_IN", "is_VBZ", "\n"]
    documents = {str(n): " ".join(generator.choices(vocabulary, k=30)) for n in range(60)}
    runs = [
        tuple(run)
        for text in documents.values()
        for line in text.splitlines()
        for is_noun, run in groupby(line.split(), lambda token: "_" not in token)
        if is_noun
    ]
    whole = mine([documents])
    expected = Counter(" ".join(run) for run in runs if 2 <= len(run) <= 6)
    assert {row["compound"]: row["count"] for row in whole} == expected
    items = list(documents.items())
    assert mine([dict(items[start::3]) for start in range(3)]) == whole


def test_the_job_skips_replaced_documents_and_accounts_for_every_run(tmp_path):
    names = ("batch", "kept", "corpus", "concepts", "genes", "acronyms", "mined", "spans", "tally")
    batch, kept, corpus, concepts, genes, *others = (tmp_path / f"{name}.parquet" for name in names)
    text = "<sonic_JJ hedgehog> level\n<fatty_JJ acid>\nmg protein"
    write_tokens([tagged({"1": "old version", "2": text})[0]], batch)
    write_survivors(kept, {"batch": [None, "2"]})
    _, spans, documents = tagged({"2": text})
    pq.write_table(documents, corpus)
    pq.write_table(spans[1:], concepts)
    pq.write_table(spans[:1].rename_columns({"id": "gene"}), genes)
    pq.write_table(pa.table({"long": ["fatty acid"]}), others[0])

    mine_compounds([batch], kept, corpus, [concepts], genes, *others)

    mined, occurrences, tally = (pq.read_table(path).to_pylist() for path in others[1:])
    assert [row["bracketing"] for row in mined] == ["[sonic hedgehog] level"]
    assert [(row["id"], row["start"], row["end"]) for row in occurrences] == [
        ("sonic hedgehog level", 1, 21)
    ]
    outcomes = [(row["outcome"], row["count"]) for row in tally]
    assert sorted(outcomes) == [("dropped", 1), ("dropped", 1), ("kept", 1), ("read", 3)]
