from benchmarks.quality_tagging import measure


def test_tagging_accuracy(real_data):
    accuracy = {row["corpus"]: row["accuracy"] for row in measure(real_data)}
    assert accuracy["GENIA"] >= 0.98
    assert accuracy["CRAFT"] >= 0.97
