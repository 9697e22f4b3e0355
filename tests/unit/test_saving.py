import numpy as np
import pyarrow as pa
import pytest

from medsift.core.errors import InputError
from medsift.core.saving import load_model, save_model

PARTS = {"weights": np.eye(2), "names": pa.table({"name": ["NF-κB"]}), "penalty": 0.5}


def test_a_model_comes_back_as_it_was_saved(tmp_path):
    save_model(tmp_path / "model", "ranker", 1, PARTS)
    parts = load_model(tmp_path / "model", "ranker", 1)
    assert parts["weights"].tolist() == [[1, 0], [0, 1]]
    assert (parts["names"], parts["penalty"]) == (PARTS["names"], 0.5)


@pytest.mark.parametrize(
    ("kind", "version", "message"), [("tagger", 1, "holds a ranker"), ("ranker", 2, "version 1")]
)
def test_another_kind_or_format_is_refused(tmp_path, kind, version, message):
    save_model(tmp_path / "model", "ranker", 1, PARTS)
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model", kind, version)


def test_a_part_that_needs_a_pickle_leaves_no_file(tmp_path):
    with pytest.raises(ValueError, match="pickle"):
        save_model(tmp_path / "model", "ranker", 1, {"objects": np.array([{}])})
    assert not list(tmp_path.iterdir())
