"""The feature sets of Nenadic et al. (2003).

Reads the tagged batches, the C-value terms and results/genes/mentions.parquet.
Writes a gene matrix and a vocabulary per feature set under results/features/, and the counts per
abstract under results/work/genes/counts/.
"""

PAPER_MODELS = [model for model in dict.fromkeys(CATALOGUE.models) if model != "best"]
FEATURE_SETS = sorted({kind for model in PAPER_MODELS for kind in model.split("+")})

if settings.genes:
    RESULTS += expand("results/features/{kind}.parquet", kind=FEATURE_SETS)
    RESULTS += expand("results/features/vocabularies/{kind}.parquet", kind=FEATURE_SETS)
    TALLIES += expand("results/accounting/features/{kind}.parquet", kind=FEATURE_SETS)


rule features:
    input:
        needs("genes.labels"),
        matrices=expand("results/features/{kind}.parquet", kind=FEATURE_SETS),


rule word_features:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        mentions="results/genes/mentions.parquet",
        recipe=recipe(
            "medsift.jobs.gene_features.write_word_features",
            kind=lambda wildcards: wildcards.kind,
        ),
    output:
        matrix="results/features/{kind}.parquet",
        vocabulary="results/features/vocabularies/{kind}.parquet",
        counts="results/work/genes/counts/{kind}.parquet",
        tally="results/accounting/features/{kind}.parquet",
    log:
        "results/logs/word_features/{kind}.log",
    benchmark:
        "results/benchmarks/word_features/{kind}.tsv"
    wildcard_constraints:
        kind="words|lemmas|stems",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 6),
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule term_features:
    input:
        terms="results/work/terms/features.parquet",
        occurrences=expand("results/work/terms/occurrences/{batch}.parquet", batch=BATCHES),
        corpus="results/corpus.parquet",
        mentions="results/genes/mentions.parquet",
        recipe=recipe("medsift.jobs.gene_features.write_term_features"),
    output:
        matrix="results/features/terms.parquet",
        vocabulary="results/features/vocabularies/terms.parquet",
        counts="results/work/genes/counts/terms.parquet",
        tally="results/accounting/features/terms.parquet",
    log:
        "results/logs/term_features.log",
    benchmark:
        "results/benchmarks/term_features.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 4),
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule pmid_features:
    input:
        corpus="results/corpus.parquet",
        mentions="results/genes/mentions.parquet",
        recipe=recipe("medsift.jobs.gene_features.write_pmid_features"),
    output:
        matrix="results/features/pmids.parquet",
        vocabulary="results/features/vocabularies/pmids.parquet",
        counts="results/work/genes/counts/pmids.parquet",
        tally="results/accounting/features/pmids.parquet",
    log:
        "results/logs/pmid_features.log",
    benchmark:
        "results/benchmarks/pmid_features.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 1),
        runtime=minutes(5, 0.01),
    shell:
        JOB
