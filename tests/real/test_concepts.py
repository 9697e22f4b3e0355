from benchmarks.quality_concepts import gold_scores


def test_f1_on_bc5cdr(real_data):
    scores = {row["type"]: row["F1"] for row in gold_scores(real_data, "bc5cdr-test")}
    assert scores["chemical"] > 0.875
    assert scores["disease"] > 0.865
