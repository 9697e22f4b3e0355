"""The gene index, the gene experiment, and suggested genes for the study's classes.

Reads the feature counts, the tagged batches, the mentions and the catalogue of genes.
Writes results/genes/: index.zip, scores.parquet, metrics.tsv, curves.parquet and claims.tsv, and
with the model `best`, suggestions and telling_terms.
"""

HAS_SUGGESTIONS = HAS_EXPERIMENT and "best" in CATALOGUE.models
EXPERIMENT_FILES = {
    "corpus": "results/corpus.parquet",
    "mentions": "results/genes/mentions.parquet",
    "annotations": "results/work/genes/annotations.parquet",
    "ontology": "results/work/genes/ontology.parquet",
    "classes": "results/work/genes/classes.parquet",
}
EXPERIMENT_SETTINGS = {
    "seeds": settings.seeds,
    "protocols": CATALOGUE.protocols,
    "min_positives": CATALOGUE.min_positives,
}

if settings.genes:
    RESULTS += ["results/genes/index.zip", "results/genes/space.zip"]
    TALLIES.append("results/accounting/index_genes.parquet")
if HAS_EXPERIMENT:
    RESULTS += expand(
        "results/genes/{name}",
        name=["scores.parquet", "metrics.tsv", "curves.parquet", "claims.tsv"],
    )
    TALLIES.append("results/accounting/assess_genes.parquet")
if HAS_SUGGESTIONS:
    RESULTS += multiext("results/genes/suggestions", ".tsv", ".parquet", ".xlsx")
    RESULTS += multiext("results/genes/telling_terms", ".tsv", ".parquet")


rule genes:
    input:
        needs("genes.labels"),
        needs_classes,
        metrics="results/genes/metrics.tsv",
        suggestions="results/genes/suggestions.tsv" if HAS_SUGGESTIONS else [],


rule index_genes:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        mentions="results/genes/mentions.parquet",
        names="results/work/genes/names.parquet",
        ontology="results/work/genes/ontology.parquet",
        classes="results/work/genes/classes.parquet",
        recipe=recipe("medsift.jobs.gene_index.write_index"),
    output:
        index_file="results/genes/index.zip",
        space="results/genes/space.zip",
        tally="results/accounting/index_genes.parquet",
    log:
        "results/logs/index_genes.log",
    benchmark:
        "results/benchmarks/index_genes.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500),
        runtime=minutes(10, 0.05),
    shell:
        JOB


rule score_paper_models:
    input:
        **EXPERIMENT_FILES,
        counts=COUNTS,
        recipe=recipe(
            "medsift.jobs.gene_experiment.score_paper_models",
            models=PAPER_MODELS,
            min_docs=CATALOGUE.min_docs,
            **EXPERIMENT_SETTINGS,
        ),
    output:
        scores="results/work/genes/scores/paper.parquet",
    log:
        "results/logs/score_paper_models.log",
    benchmark:
        "results/benchmarks/score_paper_models.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(20, 0.5),
    shell:
        JOB


rule run_best:
    input:
        **EXPERIMENT_FILES,
        index_file="results/genes/index.zip",
        recipe=recipe(
            "medsift.jobs.gene_index.run_best",
            min_probability=CATALOGUE.min_probability,
            **EXPERIMENT_SETTINGS,
        ),
    output:
        scores="results/work/genes/scores/best.parquet",
        suggestions=multiext("results/genes/suggestions", ".tsv", ".parquet", ".xlsx"),
        telling_terms=multiext("results/genes/telling_terms", ".tsv", ".parquet"),
    log:
        "results/logs/run_best.log",
    benchmark:
        "results/benchmarks/run_best.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(20, 0.2),
    shell:
        JOB


rule assess_genes:
    input:
        **EXPERIMENT_FILES,
        parts=expand(
            "results/work/genes/scores/{models}.parquet",
            models=["paper"] * bool(PAPER_MODELS) + ["best"] * HAS_SUGGESTIONS,
        ),
        vocabularies=VOCABULARIES,
        recipe=recipe(
            "medsift.jobs.gene_experiment.write_assessment",
            min_docs=CATALOGUE.min_docs,
            **EXPERIMENT_SETTINGS,
        ),
    output:
        scores="results/genes/scores.parquet",
        metrics="results/genes/metrics.tsv",
        curves="results/genes/curves.parquet",
        claims="results/genes/claims.tsv",
        tally="results/accounting/assess_genes.parquet",
    log:
        "results/logs/assess_genes.log",
    benchmark:
        "results/benchmarks/assess_genes.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, 2),
        runtime=minutes(5, 0.05),
    shell:
        JOB
