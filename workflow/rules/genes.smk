"""The gene experiment, and suggestions for curators.

Reads the feature counts, the tagged batches, the mentions and the catalogue of genes.
Writes results/genes/: scores.parquet, metrics.tsv, curves.parquet and claims.tsv, and with the
model `best`, suggestions.tsv, suggestions.xlsx and telling_terms.tsv.
"""

if settings.genes:
    RESULTS += expand(
        "results/genes/{name}",
        name=["scores.parquet", "metrics.tsv", "curves.parquet", "claims.tsv"],
    )
    TALLIES.append("results/accounting/find_members.parquet")
    if "best" in CATALOGUE.models:
        RESULTS += expand(
            "results/genes/{name}",
            name=["suggestions.tsv", "suggestions.xlsx", "telling_terms.tsv"],
        )


rule genes:
    input:
        needs("genes.labels"),
        metrics="results/genes/metrics.tsv",
        suggestions="results/genes/suggestions.tsv" if "best" in CATALOGUE.models else [],


rule find_members:
    input:
        mentions="results/genes/mentions.parquet",
        annotations="results/work/genes/annotations.parquet",
        ontology="results/work/genes/ontology.parquet",
        classes="results/work/genes/classes.parquet",
        recipe=recipe(
            "medsift.genes.experiment.design.write_design",
            min_positives=CATALOGUE.min_positives,
        ),
    output:
        members="results/work/genes/members.parquet",
        cited="results/work/genes/cited.parquet",
        tally="results/accounting/find_members.parquet",
    log:
        "results/logs/find_members.log",
    benchmark:
        "results/benchmarks/find_members.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 10),
        runtime=minutes(5),
    shell:
        JOB


rule score_paper_model:
    input:
        counts=lambda wildcards: expand(
            "results/work/genes/counts/{kind}.parquet", kind=wildcards.model.split("+")
        ),
        mentions="results/genes/mentions.parquet",
        members="results/work/genes/members.parquet",
        cited="results/work/genes/cited.parquet",
        recipe=recipe(
            "medsift.genes.experiment.paper.score_paper_model",
            model=lambda wildcards: wildcards.model,
            seeds=settings.seeds,
            min_docs=CATALOGUE.min_docs,
            protocols=CATALOGUE.protocols,
        ),
    output:
        scores="results/work/genes/scores/{model}.parquet",
    log:
        "results/logs/score_paper_model/{model}.log",
    benchmark:
        "results/benchmarks/score_paper_model/{model}.tsv"
    wildcard_constraints:
        model=r"words|lemmas|stems|terms|words\+terms|pmids",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500, 4),
        runtime=minutes(10, 0.2),
    shell:
        JOB


rule score_best:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        mentions="results/genes/mentions.parquet",
        names="results/work/genes/names.parquet",
        ontology="results/work/genes/ontology.parquet",
        members="results/work/genes/members.parquet",
        cited="results/work/genes/cited.parquet",
        recipe=recipe(
            "medsift.jobs.gene_ranking.score_best",
            seeds=settings.seeds,
            protocols=CATALOGUE.protocols,
        ),
    output:
        scores="results/work/genes/scores/best.parquet",
    log:
        "results/logs/score_best.log",
    benchmark:
        "results/benchmarks/score_best.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, 15),
        runtime=minutes(10, 0.2),
    shell:
        JOB


rule suggest_genes:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        mentions="results/genes/mentions.parquet",
        names="results/work/genes/names.parquet",
        ontology="results/work/genes/ontology.parquet",
        members="results/work/genes/members.parquet",
        recipe=recipe(
            "medsift.jobs.gene_ranking.write_suggestions",
            min_probability=CATALOGUE.min_probability,
        ),
    output:
        suggestions="results/genes/suggestions.tsv",
        workbook="results/genes/suggestions.xlsx",
        telling_terms="results/genes/telling_terms.tsv",
    log:
        "results/logs/suggest_genes.log",
    benchmark:
        "results/benchmarks/suggest_genes.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, 15),
        runtime=minutes(10, 0.2),
    shell:
        JOB


rule assess_genes:
    input:
        parts=expand(
            "results/work/genes/scores/{model}.parquet",
            model=list(dict.fromkeys(CATALOGUE.models)),
        ),
        vocabularies=expand("results/features/vocabularies/{kind}.parquet", kind=FEATURE_SETS),
        mentions="results/genes/mentions.parquet",
        members="results/work/genes/members.parquet",
        recipe=recipe(
            "medsift.jobs.gene_assessment.write_assessment",
            min_docs=CATALOGUE.min_docs,
        ),
    output:
        scores="results/genes/scores.parquet",
        metrics="results/genes/metrics.tsv",
        curves="results/genes/curves.parquet",
        claims="results/genes/claims.tsv",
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
