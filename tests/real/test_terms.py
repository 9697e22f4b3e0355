from benchmarks.term_gold import genia, precision_at
from medsift import extract_terms


def test_precision_on_the_abstracts_that_the_scorer_never_saw(real_data):
    texts, gold = genia(real_data)
    precision = precision_at(extract_terms(texts[1000:]).term, gold)

    assert precision["P@100"] >= 0.95
    assert precision["P@1000"] >= 0.91
    assert precision["P@5000"] >= 0.82
