import random

import numpy as np
import pandas as pd
import pyarrow as pa

from medsift.annotation.genes.evidence import best_other
from medsift.annotation.genes.model import GeneModel, bundled_model
from medsift.annotation.genes.spelling import Pieces, keys_of


def test_spellings_of_one_name_share_a_key_and_others_do_not():
    groups = [
        ["TNF-α", "TNFalpha", "tnf a", "TNFA"],
        ["IGF-I", "IGF1"],
        ["tumour protein", "Tumor-protein"],
        ["PIP2;1", "PIP2.1"],
        ["PIP21"],
        ["F3'H", "F3′H"],
        ["F3H"],
    ]
    keys = [set(keys_of(pa.array(group)).to_pylist()) for group in groups]
    assert [len(each) for each in keys] == [1] * len(groups)
    assert len(set.union(*keys)) == len(groups)


def test_a_loose_key_ignores_order_and_fillers_only():
    names = ["glycine receptor beta", "β subunit of the glycine receptor", "glycine receptor alpha"]
    one, same, other = Pieces.of(pa.array(names)).loose_keys()
    assert one == same != other


def test_the_best_other_equals_that_of_a_plain_loop():
    source = random.Random(0)
    values = [source.randint(1, 5) for _ in range(200)]
    groups = [source.randrange(80) for _ in values]
    expected = [
        max([values[j] for j, other in enumerate(groups) if other == group and j != i], default=0)
        for i, group in enumerate(groups)
    ]
    assert best_other(np.array(values, float), np.array(groups), 0).tolist() == expected


def test_a_saved_model_scores_alike(tmp_path):
    model = bundled_model()
    model.save(tmp_path / "model.zip")
    loaded = GeneModel.load(tmp_path / "model.zip")
    inputs = model.abstract.inputs
    features = pd.DataFrame(np.random.default_rng(0).random((5, len(inputs))), columns=inputs)
    assert loaded.abstract.score(features).tolist() == model.abstract.score(features).tolist()
    assert loaded.memory.senses.equals(model.memory.senses)
