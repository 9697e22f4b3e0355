"""The experiment, scoring and prediction jobs, from file to file."""

import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest

import medsift
from medsift.compounds.classifier import RelationClassifier
from medsift.compounds.pretrained import PretrainedEncoder
from medsift.core.errors import InputError
from medsift.jobs.compound_experiment import compare_models, score_models
from medsift.jobs.mining import predict_relations

ORGANS = ["liver", "kidney", "lung", "brain", "spleen", "heart", "skin", "bone"]
HEADS = {
    "location|defect": ["abscess", "tumor", "lesion", "cyst"],
    "procedure": ["biopsy", "scan", "imaging", "resection"],
    "measure": ["weight", "size", "volume", "length"],
}
ROWS = [(*pair, name) for name, heads in HEADS.items() for pair in product(ORGANS, heads)]
MODELS = ["lexical-lr", "lexical-nn", "mesh3", "best"]


@pytest.fixture
def experiment(tmp_path, small_mesh):
    def experiment(rows, models=MODELS, workers=1):
        columns = ["modifier", "head", "relation", "split"][: len(rows[0])]
        pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "labelled", index=False)
        made = [tmp_path / name for name in ("predictions", "curve", "nouns")]
        inputs = (tmp_path / "labelled", *small_mesh, [])
        compare_models(*inputs, *made, tmp_path / "tally", models, 2, None, [5], 30, workers)
        score_models(*made, [], tmp_path / "metrics", tmp_path / "claims", is_bundled=False)
        return pd.read_parquet(made[0]), pd.read_csv(tmp_path / "metrics", sep="\t")

    return experiment


@pytest.fixture
def predict(tmp_path):
    def predict(rows, text):
        table = pd.DataFrame(rows, columns=["modifier", "head", "relation"])
        table.to_csv(tmp_path / "labelled", index=False)
        (tmp_path / "new").write_text(text)
        inputs = (tmp_path / "labelled" if rows else [], tmp_path / "new")
        outputs = (tmp_path / name for name in ("tsv", "parquet", "meanings", "copy", "tally"))
        predict_relations(*inputs, *outputs, False, None)
        return pd.read_csv(tmp_path / "tsv", sep="\t", keep_default_na=False)

    return predict


def test_every_model_learns_whatever_the_cores_and_row_order(experiment):
    predictions, metrics = experiment(ROWS)
    ours = metrics.query("data == 'study' and metric == 'acc1' and split == '50-50'")
    assert list(ours["model"]) == MODELS
    assert ours["value"].min() > 0.45
    assert ours["value"].iloc[-1] == 1
    keys = ["data", "metric", "model", "split", "group", "predicted"]
    assert not metrics.duplicated(keys).any()
    assert {"confusion", "acc1_curve", "acc1_unseen", "coverage"} <= set(metrics["metric"])
    pd.testing.assert_frame_equal(experiment(ROWS[::-1], workers=2)[0], predictions)


def test_test_labels_reach_no_model(experiment):
    rows = [(*row, "test" if number % 3 else "train") for number, row in enumerate(ROWS)]
    relabelled = [(*row[:2], "measure", "test") if row[3] == "test" else row for row in rows]
    first, second = (experiment(each)[0].drop(columns="relation") for each in (rows, relabelled))
    pd.testing.assert_frame_equal(first, second)
    assert set(first["split"]) == {"given"}


def test_two_compounds_of_one_relation(experiment):
    predictions, _ = experiment(ROWS[-2:])
    assert set(predictions["top1"]) == {"measure"}
    assert predictions["top2"].isna().all()


def test_a_set_with_nothing_to_test_on(experiment):
    with pytest.raises(InputError, match="no relation occurs twice"):
        experiment([ROWS[0], ROWS[-1]])


def test_new_compounds_are_echoed_as_written(predict):
    table = predict(ROWS, "W1,W2\nColon,Biopsies\ncolon,biopsy\nNA,width\nColon,Biopsies\n")
    assert list(table["modifier"]) == ["Colon", "colon", "NA", "Colon"]
    assert list(table["relation"]) == ["procedure", "procedure", "measure", "procedure"]
    assert table["probability"][0] == table["probability"][1] > 0.8


@pytest.mark.parametrize("rows", [ROWS[-1:], [ROWS[0], ROWS[-1]]])
def test_a_set_too_small_to_calibrate_on(predict, rows):
    [row] = predict(rows, "compound\nbone length\n").itertuples()
    assert row.relation == "measure"
    assert 0 < row.probability < 1


@pytest.mark.parametrize("rows", [[], ROWS])
def test_the_workflow_and_the_api_give_the_same_table(predict, tmp_path, rows):
    compounds = ["lung cancer risk", "=liver biopsy", "type 2 diabetes patients", "Bone length"]
    predict(rows, "\n".join(["compound", *compounds]))
    model = None
    if rows:
        fitted = RelationClassifier().fit([row[:2] for row in rows], [row[2] for row in rows])
        fitted.save(model := tmp_path / "model")
    table = pd.read_parquet(tmp_path / "parquet")
    pd.testing.assert_frame_equal(medsift.classify_compounds(compounds, model), table)
    assert list(table["compound"]) == compounds
    defined = pd.read_csv(tmp_path / "meanings", sep="\t")
    assert set(table["relation"]) <= set(defined["relation"])


def test_a_sentence_is_no_compound(predict):
    with pytest.raises(InputError, match="over 30 words"):
        predict([], "compound\n" + "very " * 40)


def test_nothing_to_predict(predict):
    assert predict(ROWS, "modifier,head\n").empty


def test_an_encoder_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="extra `encoder`"):
        PretrainedEncoder("any")


def test_a_downloaded_encoder(tmp_path):
    model = RelationClassifier("sentence-transformers/all-MiniLM-L6-v2")
    model.fit([row[:2] for row in ROWS], [row[2] for row in ROWS]).save(tmp_path / "model")
    new = [("colon", "biopsies"), ("thyroid", "width")]
    assert RelationClassifier.load(tmp_path / "model").predict(new) == ["procedure", "measure"]

    encoder = PretrainedEncoder(model.encoder)
    vectors = encoder(["hepatocellular", "lung", "lung"], ["adenocarcinoma", "cyst", "weight"])
    np.testing.assert_allclose(vectors[1], encoder(["lung"], ["cyst"])[0], atol=1e-4)
    modifier_change, head_change = np.linalg.norm(vectors[1] - vectors[2], axis=1)
    assert head_change > 2 * modifier_change
    with pytest.raises(InputError, match="cannot be loaded"):
        PretrainedEncoder(str(tmp_path))
