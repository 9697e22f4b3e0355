import random
from collections import Counter
from itertools import groupby

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.compounds.mining import find_compounds, mine_compounds, write_counts
from medsift.core.accounting import Tally
from medsift.jobs import survivors
from medsift.jobs.token_store import write_tokens
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens


def tagged(documents):
    """Tokens from {id: text}. A line is a sentence, and a word is a noun unless `word_TAG`."""
    rows = [
        (name, *(token if "_" in token else f"{token}_NN").split("_"), place == 0)
        for name, text in documents.items()
        for line in text.splitlines()
        for place, token in enumerate(line.split())
    ]
    names, words, tags, opens = zip(*rows, strict=True) if rows else ([], [], [], [])
    encoded = pa.array(words, pa.string()).dictionary_encode()
    return Tokens(
        ids=pa.array(documents, pa.string()),
        lengths=np.array([names.count(name) for name in documents], np.int32),
        words=encoded.dictionary,
        word=encoded.indices.to_numpy(),
        start=np.zeros(len(rows), np.int32),
        spaced=np.ones(len(rows), bool),
        opens_sentence=np.array(opens, bool),
        tag=np.array([TAGS.index(tag) for tag in tags], np.uint8),
    )


def count(shards, folder):
    path = folder / "mined.parquet"
    write_counts((find_compounds(tagged(shard), Tally("")) for shard in shards), path)
    return [tuple(row.values()) for row in pq.read_table(path).to_pylist()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("acute_JJ lung injury in_IN lab mice_NNS", ["lung injury", "lab mouse"]),
        ("lung cancer cells_NNS", []),
        ("the_DT lung\ninjury heals_VBZ", []),
        ("Cell Death", ["cell death"]),
        ("Cell death", ["cell death"]),
        ("On_IN Cell Death", ["cell death"]),
        ("the_DT Golgi apparatus", ["Golgi apparatus"]),
        ("care in_IN Hong Kong", ["Hong Kong"]),
        ("AIDS patients_NNS", ["AIDS patient"]),
        ("actin mRNAs_NNS", ["actin mRNA"]),
        ("sports_NNS medicine", ["sports medicine"]),
        ("Ca2+ influx", ["Ca2+ influx"]),
        ("5-HT receptor", ["5-HT receptor"]),
        ("p53 gene", ["p53 gene"]),
        ("T cells_NNS and_CC β cells_NNS", ["T cell", "β cell"]),
        ("Mg deficiency", ["Mg deficiency"]),
        ("40_CD cancer patients_NNS", ["cancer patient"]),
        ("day care", ["day care"]),
        ("in_IN 2020_CD\nT cells_NNS", ["T cell"]),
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
    found = find_compounds(tagged({"1": text}), Tally("")).to_pylist()
    assert [f"{row['modifier']} {row['head']}" for row in found] == expected


def test_variants_are_counted_under_their_commonest_spelling(tmp_path):
    documents = {
        "7": "Covid-19 Patients_NNS\nCOVID-19 patient",
        "8": "COVID-19 patients_NNS\ncells_NNS lines_NNS\ncell line",
        "9": "cell line\nBONE LOSS\nBone loss",
    }
    assert count([documents], tmp_path) == [
        ("cell", "line", 3, 2, "8"),
        ("COVID-19", "patient", 3, 2, "7"),
        ("bone", "loss", 2, 1, "9"),
    ]


def test_a_name_keeps_its_capital_however_often_it_opens_a_sentence(tmp_path):
    text = "Golgi stack\nGolgi stack\na_DT Golgi stack"
    assert count([{"1": text}], tmp_path) == [("Golgi", "stack", 3, 1, "1")]


@pytest.mark.parametrize("shards", [[], [{}], [{"1": "cells_NNS divide_VBP"}]])
def test_a_corpus_without_compounds_gives_an_empty_table(shards, tmp_path):
    assert count(shards, tmp_path) == []


def test_counts_match_a_plain_loop_however_the_corpus_is_split(tmp_path):
    generator = random.Random(0)
    vocabulary = ["cell", "bone", "gene", "loss", "of_IN", "new_JJ", "\n"]
    documents = {str(n): " ".join(generator.choices(vocabulary, k=30)) for n in range(60)}
    runs = [
        tuple(run)
        for text in documents.values()
        for line in text.splitlines()
        for is_noun, run in groupby(line.split(), lambda token: "_" not in token)
        if is_noun
    ]
    whole = count([documents], tmp_path)
    assert {row[:2]: row[2] for row in whole} == Counter(run for run in runs if len(run) == 2)
    items = list(documents.items())
    assert count([dict(items[start::3]) for start in range(3)], tmp_path) == whole


def test_the_job_skips_replaced_documents_and_accounts_for_every_run(tmp_path):
    batch, kept, mined, tally = (tmp_path / f"{name}.parquet" for name in ("a", "b", "c", "d"))
    documents = {"1": "old version", "2": "bone loss\nlung cancer cell\nmg protein"}
    write_tokens([tagged(documents)], batch)
    pq.write_table(pa.table([["a"], [[False, True]]], schema=survivors.SCHEMA), kept)

    mine_compounds([batch], kept, mined, tally)

    assert pq.read_table(mined).to_pylist() == [
        {"modifier": "bone", "head": "loss", "count": 1, "documents": 1, "document": "2"}
    ]
    outcomes = [(row["outcome"], row["count"]) for row in pq.read_table(tally).to_pylist()]
    assert outcomes == [("read", 3), ("kept", 1), ("dropped", 1), ("dropped", 1)]
