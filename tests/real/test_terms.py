import pandas as pd

from benchmarks.term_gold import genia, precision_at
from medsift import extract_terms
from medsift.api import abstracts


def test_precision_on_the_abstracts_that_the_scorer_never_saw(real_data):
    texts, gold = genia(real_data)
    precision = precision_at(extract_terms(texts[1000:]).term, gold)

    assert precision["P@100"] >= 0.98
    assert precision["P@1000"] >= 0.95
    assert precision["P@5000"] >= 0.87


def test_order_and_shards_change_nothing(real_data, monkeypatch):
    texts = pd.DataFrame({"abstract": genia(real_data)[0][:600]}).rename_axis("id")
    whole = extract_terms(texts)
    monkeypatch.setattr(abstracts, "SHARD", 97)

    pd.testing.assert_frame_equal(extract_terms(texts[::-1]), whole, check_exact=True)
