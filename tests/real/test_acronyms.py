import json

import pytest

from benchmarks.acronym_training import cross_validate, fit, pairs_of, read_gold, score
from medsift.annotation.acronyms.definitions import BUNDLED, definitions_in


@pytest.fixture(scope="module")
def ab3p(real_data):
    return read_gold(real_data / "acronyms" / "ab3p.jsonl.gz")


def test_the_bundled_weights_are_what_training_gives(ab3p):
    assert json.loads(BUNDLED.read_text()) == pytest.approx(fit(*ab3p), abs=3)


def test_cross_validated_accuracy(ab3p):
    assert score(cross_validate(*ab3p), ab3p[1])["f1"] >= 91


def test_accuracy_on_a_set_never_trained_on(real_data):
    texts, gold = read_gold(real_data / "acronyms" / "schwartz-hearst.jsonl.gz")
    found = pairs_of(definitions_in(texts, json.loads(BUNDLED.read_text())))
    assert score(found, gold)["f1"] >= 88
