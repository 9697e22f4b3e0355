"""Tokens, sentences and parts of speech.

Reads results/work/records/{batch}.parquet. Writes results/work/tokens/{batch}.parquet.
"""


rule tag:
    input:
        records="results/work/records/{batch}.parquet",
    output:
        tokens="results/work/tokens/{batch}.parquet",
    log:
        "results/logs/tag/{batch}.log",
    benchmark:
        "results/benchmarks/tag/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(800, 2),
        runtime=minutes(5, 0.02),
    params:
        code=code_hash("tag.py"),
    script:
        "../scripts/tag.py"
