"""Compares the relation models on labelled compounds, as Rosario and Hearst (2001) did.

Reads the labelled set, MeSH and, with a corpus, results/compounds/mined.parquet and the acronyms.
Writes predictions.parquet, metrics.tsv, claims.tsv, nouns.tsv and labelled_nouns.tsv under
results/compounds/.
"""

CORPUS_ACRONYMS = "results/work/compounds/acronyms.parquet" if BATCHES else []


rule compounds:
    input:
        STUDY,
        COMPOUND_EXPERIMENT,
        RELATIONS,
        if_asked_for([page for page in ["results/report.html"] if Path(page).exists()]),


rule map_nouns:
    input:
        mined="results/compounds/mined.parquet",
        lexicon="results/work/terms/lexicon.parquet",
        mesh=MESH,
        mesh_index=MESH_INDEX,
        recipe=recipe("medsift.jobs.compound_experiment.map_mined_nouns"),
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
        labelled=local(settings.compounds.labelled),
        mesh=MESH,
        mesh_index=MESH_INDEX,
        # The bundled set's figures are the same whatever the corpus.
        acronyms=CORPUS_ACRONYMS if settings.compounds.labelled else [],
        recipe=recipe(
            "medsift.jobs.compound_experiment.compare_models",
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
            "medsift.jobs.compound_experiment.score_models",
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
