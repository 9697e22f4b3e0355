import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import medsift
from medsift.terminology.placement import placer as placing
from medsift.terminology.placement.features import _top
from medsift.terminology.placement.placer import Model, bundled_model, bundled_placer

OWN_MESH = """\
descriptor_id\theading\tentry_terms\ttree_numbers
X1\tFruit\t\tJ01
X2\tRed Apples\t\tJ01.100
X3\tPears\t\tJ01.200
X4\tVehicles\tMotor Vehicles\tJ02
X5\tCars\tAutomobiles\tJ02.100
X6\tTrucks\t\tJ02.200
"""


def best(frame):
    return frame[frame["rank"] == 1]["name"].tolist()


def test_a_name_in_mesh_has_one_row_and_any_other_has_five():
    found = medsift.link_terms(["juvenile kidney tumour", "Heart  attacks", None, "", "12"])
    assert list(found) == ["term", "rank", "id", "name", "relation", "probability"]
    assert found["relation"].tolist() == ["broader"] * 5 + ["exact"]
    assert found["rank"].tolist() == [1, 2, 3, 4, 5, 1]
    assert found["probability"][:5].is_monotonic_decreasing
    assert found.iloc[-1].tolist()[::2] == ["Heart  attacks", "D009203", "exact"]


@pytest.mark.parametrize(
    ("term", "parent"),
    [
        ("postoperative atrial fibrillation", "Atrial Fibrillation"),  # A nested name.
        ("zorvamab", "Antibodies, Monoclonal, Humanized"),  # The ending.
        ("Lactobacillus zorvensis", "Lactobacillus"),  # The first word.
        ("zorvase inhibitors", "Enzyme Inhibitors"),  # The head.
    ],
)
def test_made_up_terms_find_their_parents(term, parent):
    assert parent in medsift.link_terms([term])["name"][:2].tolist()


def test_what_the_abstracts_say_of_a_term_helps_to_place_it():
    texts = ["Qorx is a chloride channel.", "Chloride channels such as Qorx conduct anions."]
    told, untold = (medsift.link_terms(["Qorx"], texts=each) for each in (texts, None))
    assert "Chloride Channels" in told["name"].tolist()
    assert "Chloride Channels" not in untold["name"].tolist()


def test_a_users_mesh_replaces_the_bundled_one(tmp_path):
    (tmp_path / "own.tsv").write_text(OWN_MESH)
    found = medsift.link_terms(
        ["automobile", "electric vehicles", "citrus fruit"], tmp_path / "own.tsv"
    )
    assert best(found) == ["Cars", "Vehicles", "Fruit"]
    assert found["id"].str.startswith("X").all()


@pytest.mark.parametrize("terms", [[], [None], pd.Series([np.nan, "--"])])
def test_nothing_to_link(terms):
    assert medsift.link_terms(terms).shape == (0, 6)


def test_one_string_is_refused():
    with pytest.raises(TypeError, match="pass a list"):
        medsift.link_terms("long COVID")


def test_a_terms_parents_do_not_depend_on_the_other_terms(monkeypatch):
    terms = pa.array(["root hair", "β-zorvin 2", "x", "loss of smell", "é (", "a of", "y " * 300])
    together = bundled_placer().place(terms).to_pandas()
    assert together["probability"].between(0, 1).all()
    monkeypatch.setattr(placing, "TERMS_AT_ONCE", 1)
    pd.testing.assert_frame_equal(bundled_placer().place(terms).to_pandas(), together, atol=2e-4)


def test_broader_lists_only_the_likely_parents():
    terms = pa.array(["postoperative atrial fibrillation", "qx", "7"])
    first, *unsure = bundled_placer().broader(terms).to_pylist()
    assert first.split("|")[0] == "D001281"
    assert unsure == ["", ""]


@pytest.mark.parametrize("size", [3, 40, 1000, 1003])
def test_the_quick_search_finds_the_highest_scores(size):
    scores = np.random.default_rng(size).random((20, size))
    assert (np.sort(_top(scores, 8)) == np.sort(np.argsort(-scores)[:, :8])).all()


def test_a_saved_model_loads_unchanged(tmp_path):
    bundled_model().save(tmp_path / "model")
    loaded = Model.load(tmp_path / "model")
    np.testing.assert_equal(vars(loaded), vars(bundled_model()))
