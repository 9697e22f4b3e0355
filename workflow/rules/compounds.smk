"""Compares the relation models on labelled compounds, and labels new compounds with `best`.

Reads the labelled set, MeSH and, with a corpus, results/compounds/mined.parquet and the acronyms.
Writes predictions.parquet, metrics.tsv, claims.tsv, relations.tsv, nouns.tsv and
labelled_nouns.tsv under results/compounds/.
"""

LABELLED = local(settings.compounds.labelled) or bundled(DATA / "compounds.tsv")
CORPUS_ACRONYMS = "results/work/compounds/acronyms.parquet" if BATCHES else []

COMPOUND_RESULTS, COMPOUND_TALLIES = {}, []
if BATCHES:
    COMPOUND_TALLIES += [rules.mine_compounds.output.tally, "results/accounting/map_nouns.parquet"]
if BATCHES or settings.compounds.labelled or settings.compounds.predict:
    COMPOUND_RESULTS["metrics"] = "results/compounds/metrics.tsv"
    COMPOUND_RESULTS["claims"] = "results/compounds/claims.tsv"
    COMPOUND_TALLIES.append("results/accounting/compare_compound_models.parquet")
if (BATCHES or settings.compounds.predict) and "best" in settings.compounds.models:
    COMPOUND_RESULTS["relations"] = "results/compounds/relations.tsv"
    COMPOUND_TALLIES.append("results/accounting/predict_relations.parquet")

RESULTS += [
    *COMPOUND_RESULTS.values(),
    "results/compounds/predictions.parquet",
    "results/compounds/labelled_nouns.tsv",
]
RESULTS += ["results/compounds/mined.parquet", "results/compounds/nouns.tsv"] if BATCHES else []
TALLIES += COMPOUND_TALLIES


rule compounds:
    input:
        list(COMPOUND_RESULTS.values()) or "results/compounds/metrics.tsv",


rule map_nouns:
    input:
        mined="results/compounds/mined.parquet",
        lexicon="results/work/terms/lexicon.parquet",
        mesh=MESH,
        recipe=recipe("medsift.compounds.coverage.map_mined_nouns"),
    output:
        nouns="results/compounds/nouns.tsv",
        acronyms="results/work/compounds/acronyms.parquet",
        tally="results/accounting/map_nouns.parquet",
    log:
        "results/logs/map_nouns.log",
    benchmark:
        "results/benchmarks/map_nouns.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 8),
        runtime=minutes(5, 0.1),
    shell:
        JOB


rule compare_compound_models:
    input:
        labelled=LABELLED,
        mesh=MESH,
        # The bundled set's figures are the same whatever the corpus.
        acronyms=CORPUS_ACRONYMS if settings.compounds.labelled else [],
        recipe=recipe(
            "medsift.compounds.experiment.run_experiment",
            seeds=settings.seeds,
            models=settings.compounds.models,
            encoder=settings.compounds.encoder,
            hidden_sizes=settings.compounds.hidden_sizes,
            iterations=settings.compounds.iterations,
        ),
    output:
        predictions="results/compounds/predictions.parquet",
        curve="results/work/compounds/curve.parquet",
        nouns="results/compounds/labelled_nouns.tsv",
        tally="results/accounting/compare_compound_models.parquet",
    log:
        "results/logs/compare_compound_models.log",
    benchmark:
        "results/benchmarks/compare_compound_models.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=memory(3500, 100),
        runtime=minutes(20, 5),
    shell:
        JOB


rule score_compound_models:
    input:
        predictions="results/compounds/predictions.parquet",
        curve="results/work/compounds/curve.parquet",
        labelled_nouns="results/compounds/labelled_nouns.tsv",
        mined_nouns="results/compounds/nouns.tsv" if BATCHES else [],
        recipe=recipe(
            "medsift.compounds.metrics.score_experiment",
            is_bundled=not settings.compounds.labelled,
        ),
    output:
        metrics="results/compounds/metrics.tsv",
        claims="results/compounds/claims.tsv",
    log:
        "results/logs/score_compound_models.log",
    benchmark:
        "results/benchmarks/score_compound_models.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 20),
        runtime=minutes(5, 0.1),
    shell:
        JOB


rule predict_relations:
    input:
        labelled=LABELLED,
        compounds=local(settings.compounds.predict) or "results/compounds/mined.parquet",
        mesh=MESH,
        acronyms=CORPUS_ACRONYMS,
        recipe=recipe(
            "medsift.compounds.prediction.predict_relations",
            are_mined=not settings.compounds.predict,
            encoder=settings.compounds.encoder,
        ),
    output:
        relations="results/compounds/relations.tsv",
        tally="results/accounting/predict_relations.parquet",
    log:
        "results/logs/predict_relations.log",
    benchmark:
        "results/benchmarks/predict_relations.tsv"
    conda:
        ENVIRONMENT
    threads: 2 if settings.compounds.encoder else 1
    resources:
        mem_mb=memory(3500, 1),
        runtime=minutes(20, 20 if settings.compounds.encoder else 0.5),
    shell:
        JOB
