from benchmarks.placement_protocol import newest_first, score
from medsift.terminology.placement.placer import Placer


def test_the_bundled_model_still_fits_its_features():
    """If this fails, run tools/train_placement.py."""
    removed, mesh = newest_first()
    some = removed[::3]
    found = score(Placer(mesh).place(some["heading"].combine_chunks()), some)
    assert found["rank 1"] > 0.32
    assert found["within 5"] > 0.52
    assert found["calibration error"] < 0.08
