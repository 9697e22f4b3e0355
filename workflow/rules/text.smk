"""Tokens, sentences and parts of speech.

Reads results/work/records/{batch}.parquet. Writes results/work/tokens/{batch}.parquet.
"""


rule tag:
    input:
        records="results/work/records/{batch}.parquet",
        recipe=recipe("medsift.jobs.tagging.tag_batch"),
    output:
        tokens="results/work/tokens/{batch}.parquet",
    log:
        "results/logs/tag/{batch}.log",
    benchmark:
        "results/benchmarks/tag/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: cores(40, 16)
    resources:
        mem_mb=lambda wildcards, threads, attempt: (400 + 600 * threads) * attempt,
        runtime=minutes(5, 0.02),
    shell:
        JOB
