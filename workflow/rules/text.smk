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
    threads: lambda wildcards, input: 1 + min(int(input.size_mb) // 20, 7)  # A core for two shards.
    resources:
        mem_mb=lambda wildcards, threads, attempt: (400 + 600 * threads) * attempt,
        runtime=minutes(5, 0.02),
    params:
        code=code_hash("tag.py"),
    script:
        "../scripts/tag.py"
