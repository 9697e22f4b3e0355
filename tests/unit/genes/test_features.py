import math
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy.sparse import hstack

from medsift.genes.counts import BLOCK_CELLS, in_blocks, split_words
from medsift.genes.experiment.features import (
    count_lemmas,
    count_terms,
    count_words,
    merge_stems,
    names_a_gene,
)
from medsift.jobs.gene_experiment import read_counts, write_counts, write_features
from support.gene_study import Study, invent_study


def as_dict(counts, row=0):
    cells = zip(counts.columns.to_pylist(), counts.matrix.toarray()[row], strict=True)
    return {name: count for name, count in cells if count}


def shards_of(*texts):
    return Study({str(number): text for number, text in enumerate(texts)}, [], [], {}).shards()


def write_set(kind, study, folder):
    files = study.write(folder)
    sources = [files[name] for name in ("tokens", "survivors", "corpus", "mentions")]
    outputs = [[folder / name] for name in (kind, "matrix", "vocabulary")]
    write_features(*sources, [], [], *outputs, folder / "tally")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Light-induced", ["light", "induced"]),
        ("p53/Cdc28", ["p53", "cdc28"]),
        ("IL-2", ["il"]),
        ("NF-κB", ["nf", "κb"]),
        ("loss-of-function", ["loss", "function"]),
        ("0.05", []),
        ("The", []),
        ("", []),
    ],
)
def test_a_word_is_an_alphanumeric_run_but_no_number_or_stop_word(text, words):
    assert split_words(pa.array([text])).to_pylist() == [words]


def test_lemmas_and_stems_merge_the_same_words():
    [tokens] = shards_of("The nuclei were dividing. A nucleus divides in 2 cells.")
    words = count_words(tokens)
    assert as_dict(words) == {"nuclei": 1, "dividing": 1, "nucleus": 1, "divides": 1, "cells": 1}
    assert as_dict(count_lemmas(tokens)) == {"nucleus": 2, "divide": 2, "cell": 1}
    assert as_dict(merge_stems(words)) == {"nuclei": 1, "nucleu": 1, "divid": 2, "cell": 1}


def test_blocks_ignore_the_shards_and_survive_a_file(tmp_path, monkeypatch):
    study = invent_study(12)
    ids = pa.array(study.abstracts)
    [whole] = in_blocks(map(count_words, study.shards()), ids)
    monkeypatch.setattr("medsift.genes.counts.BLOCK_CELLS", 100)
    for name, shards in (("one", study.shards()), ("many", study.shards(7)[::-1])):
        write_counts(in_blocks(map(count_words, shards), ids), tmp_path / name)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "many").read_bytes()
    blocks = list(read_counts(tmp_path / "many", ids))
    assert max(it.matrix.nnz for it in blocks) < 100 + len(ids) < whole.matrix.nnz
    assert pa.concat_arrays(it.columns for it in blocks) == whole.columns
    assert (hstack([it.matrix for it in blocks]) != whole.matrix).nnz == 0


@pytest.mark.parametrize("cells", [BLOCK_CELLS, 50])
def test_the_matrix_holds_the_papers_weight(tmp_path, monkeypatch, cells):
    monkeypatch.setattr("medsift.genes.counts.BLOCK_CELLS", cells)
    study = invent_study(9)
    study.abstracts["1"] = "Frost and filler3, but no gene."
    write_set("words", study, tmp_path)

    texts = split_words(pa.array(study.abstracts.values())).to_pylist()
    words = dict(zip(study.abstracts, texts, strict=True))
    overall = Counter(word for text in texts for word in text)
    expected = {}
    for gene in study.genes.to_pylist():
        relevant = [row["document"] for row in study.mentions if row["gene"] == gene]
        for word, count in Counter(w for document in relevant for w in words[document]).items():
            expected[gene, word] = math.log((1 + count) / (overall[word] * (1 + len(relevant))))

    matrix, vocabulary = (pq.read_table(tmp_path / n).to_pandas() for n in ("matrix", "vocabulary"))
    found = {(it.gene, it.name): it.weight for it in matrix.merge(vocabulary).itertuples()}
    assert found == pytest.approx(expected, abs=1e-5)
    assert "gene" not in set(vocabulary["name"])


def test_pmids_are_binary(tmp_path):
    study = invent_study(3)
    study.mentions.append(study.mentions[0])
    write_set("pmids", study, tmp_path)
    assert pq.read_table(tmp_path / "matrix")["weight"].to_pylist() == [1] * 12


def test_gene_names_are_not_terms():
    variants = {
        "flowering locus C": "FLC",
        "Cdc28 protein": "",
        "FLC expression": "expression of FLC",
        "cell cycle": "cell-cycle",
    }
    terms = pa.table({"term": list(variants), "variants": list(variants.values())})
    assert names_a_gene(terms, pa.array(["flc", "CDC28"])).tolist() == [True, True, False, False]


def test_terms_are_counted_in_surviving_documents_only():
    terms = pa.table({"key": np.array([2**63 + 1, 5], np.uint64), "term": ["b c", "a b"]})
    keys = np.array([5, 2**63 + 1, 2**63, 5], np.uint64)
    found = pa.table({"document": ["1", "1", "1", "gone"], "key": keys, "count": [2, 3, 4, 5]})
    [counts] = count_terms(terms, found.to_batches(), pa.array(["1"]))
    assert as_dict(counts) == {"a b": 2, "b c": 3}
