"""The gene jobs in a row, from files to files."""

from dataclasses import replace

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from medsift.genes.experiment.design import write_design
from medsift.genes.experiment.paper import score_paper_model
from medsift.jobs.gene_assessment import write_assessment
from medsift.jobs.gene_features import write_pmid_features, write_word_features
from medsift.jobs.gene_ranking import score_best, write_suggestions
from support.gene_study import invent_study

RUN = {"seeds": 2, "protocols": ["paper", "disjoint", "uncited"]}


def run_jobs(study, folder, min_positives=4):
    files = study.write(folder)

    def paths(*names):
        return {name: files.get(name, folder / name) for name in names}

    catalogue = paths("mentions", "annotations", "ontology", "classes")
    write_design(**catalogue, **paths("members", "cited", "tally"), min_positives=min_positives)
    written, design = paths("mentions", "counts", "matrix", "tally"), paths("members", "cited")
    shared = {"counts": [written["counts"]], "mentions": files["mentions"], "min_docs": [1, 2]}
    write_word_features(
        "words", **paths("tokens", "survivors"), vocabulary=folder / "words", **written
    )
    score_paper_model("words", scores=folder / "1", **shared, **design, **RUN)
    write_pmid_features(files["corpus"], vocabulary=folder / "pmids", **written)
    score_paper_model("pmids", scores=folder / "2", **shared, **design, **RUN)
    sources = paths("tokens", "survivors", "mentions", "names", "ontology")
    score_best(scores=folder / "3", **design, **sources, **RUN)
    outputs = paths("members", "suggestions", "workbook", "telling_terms")
    write_suggestions(**outputs, **sources, min_probability=0.05)
    outputs = paths("mentions", "members", "scores", "metrics", "curves", "claims")
    parts, vocabularies = [folder / name for name in "123"], [folder / "words", folder / "pmids"]
    write_assessment(parts, vocabularies, **outputs, min_docs=[1, 2])
    return pd.read_parquet(folder / "scores"), pd.read_csv(folder / "metrics", sep="\t")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    study = replace(invent_study(), classes=("GO:1", "GO:2", "GO:4"))
    return run_jobs(study, tmp_path_factory.mktemp("genes"))


def test_all_models_are_tested_on_the_same_genes(results):
    runs = results[0].query("protocol == 'paper'").groupby(["model", "min_docs"])
    tested = [rows[["class", "seed", "gene", "balanced"]].to_numpy().tolist() for _, rows in runs]
    assert tested == [tested[0]] * 4


def test_the_metrics_follow_from_the_scores(results):
    scores, metrics = (it.query("model == 'pmids' and protocol == 'disjoint'") for it in results)
    by_fit = scores.groupby(["seed", "class"])
    ap = by_fit.apply(lambda rows: average_precision_score(rows.label, rows.score))
    [row] = metrics.query("test == 1 and scope == 'mean' and metric == 'ap'").itertuples()
    assert row.value == pytest.approx(ap.mean(), abs=1e-5)
    assert row.sd == pytest.approx(ap.groupby("seed").mean().std(), abs=1e-5)
    assert row.low < row.value < row.high


def test_pmids_fall_to_chance_when_no_abstract_is_shared(results):
    areas = results[1].query("model == 'pmids' and protocol == 'disjoint' and metric == 'auc'")
    assert set(areas.query("scope == 'class'").value) == {0.5}


def test_a_small_class_is_reported_and_not_scored(results):
    scores, metrics = results
    assert set(scores["class"]) == {"GO:1", "GO:2"}
    assert (
        metrics[metrics["class"] == "GO:4"].note.str.startswith("too few genes").tolist()
        == [True] * 2
    )


@pytest.mark.parametrize(("min_positives", "scored"), [(4, False), (2, True)])
def test_a_tiny_study_runs(tmp_path, min_positives, scored):
    scores, metrics = run_jobs(invent_study(9, abstracts_each=1), tmp_path, min_positives)
    assert (len(scores) > 0) == scored
    assert metrics.query("metric == 'mentioned_genes'").value.tolist() == [9]
    assert (len(pd.read_csv(tmp_path / "suggestions", sep="\t")) > 0) == scored
