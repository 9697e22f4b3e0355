import pandas as pd
import pytest

from medsift.compounds.metrics import mark_hits
from medsift.core.bundled import BUNDLED_MESH
from medsift.jobs.compound_experiment import compare_models
from medsift.ontology.thesaurus import BUNDLED_INDEX


def hits(folder, labelled, models):
    made = [folder / name for name in ("predictions", "curve", "nouns", "tally")]
    compare_models(labelled, BUNDLED_MESH, BUNDLED_INDEX, [], *made, models, 1, None, [30], 100)
    return mark_hits(pd.read_parquet(made[0]))


def test_logistic_baseline_on_every_test_row_of_tratz(real_data, tmp_path):
    rows = hits(tmp_path, real_data / "compounds/tratz-coarse-random.tsv", ["lexical-lr"])
    assert len(rows) == 3758
    assert rows["acc1"].mean() == pytest.approx(0.765, abs=0.01)


def test_best_leads_by_five_points_on_the_bundled_set(tmp_path):
    rows = hits(tmp_path, [], ["lexical-nn", "mesh5", "best"])
    accuracy = rows.pivot_table("acc1", "model", "split")
    assert (accuracy.loc["best"] - accuracy.drop("best").max()).min() > 0.05
