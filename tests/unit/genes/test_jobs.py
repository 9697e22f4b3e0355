"""The gene jobs in a row, from files to files."""

import tracemalloc
from dataclasses import replace

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from medsift.jobs.gene_experiment import score_paper_models, write_assessment, write_features
from medsift.jobs.gene_index import run_best, write_index
from support.gene_study import invent_study

RUN = {"seeds": 2, "protocols": ["paper", "disjoint", "uncited"]}


def run_jobs(study, folder, min_positives=4):
    files = study.write(folder)

    def paths(*names):
        return {name: files.get(name, folder / name) for name in names}

    models = ["words", "pmids"]
    counts, matrices, vocabularies = (
        [folder / f"{model}.{kind}" for model in models] for kind in "abc"
    )
    text = paths("tokens", "survivors", "mentions", "tally")
    sets = {"counts": counts, "matrices": matrices, "vocabularies": vocabularies}
    write_features(**text, **paths("corpus"), terms=[], occurrences=[], **sets)
    design = paths("corpus", "mentions", "annotations", "ontology", "classes") | RUN
    design["min_positives"] = min_positives
    score_paper_models(counts, folder / "1", models, [1, 2], **design)
    write_index(**text, **paths("names", "ontology", "classes", "index_file", "space"))
    tables = [folder / "suggestions.tsv"], [folder / "terms.tsv"]
    run_best(folder / "index_file", folder / "2", *tables, 0.05, **design)
    outputs = paths("scores", "metrics", "curves", "claims", "tally")
    write_assessment(
        [folder / "1", folder / "2"], vocabularies, **outputs, min_docs=[1, 2], **design
    )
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
    assert (len(pd.read_csv(tmp_path / "suggestions.tsv", sep="\t")) > 0) == scored


@pytest.mark.parametrize(("pmids", "why"), [([], "cite no PMID"), (["7"], "cite none of the")])
def test_a_control_without_its_evidence_is_not_tested(tmp_path, pmids, why):
    study = invent_study(30, abstracts_each=2)
    study = replace(study, annotations=[row | {"pmids": pmids} for row in study.annotations])
    scores, metrics = run_jobs(study, tmp_path)
    assert set(scores.protocol) == {"paper", "disjoint"}
    [row] = metrics.query("protocol == 'uncited'").itertuples()
    assert (row.metric, why in row.note) == ("not_tested", True)
    claims = pd.read_csv(tmp_path / "claims", sep="\t")
    assert claims.query("verdict == 'not tested'").note.str.contains("no scores for").all()


def test_an_abstract_that_lists_thousands_of_genes_takes_linear_memory(tmp_path):
    study, listed = invent_study(30), [f"ZQ{number}" for number in range(3000)]
    for document in "12":
        study.abstracts[document] = f"We list {', '.join(listed)}."
        place = {"document": document, "sentence": 0}
        study.mentions.extend(place | {"gene": it, "text": it, "alias": it} for it in listed)
    tracemalloc.start()
    run_jobs(study, tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6, "one matrix of every gene by every name would take more"
