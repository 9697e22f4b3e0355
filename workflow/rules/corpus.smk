"""Abstracts, from the formats that users hold to one table with a row per paper.

Reads the study's `corpus`. Writes results/corpus.parquet, results/duplicates.{tsv,parquet},
results/work/records/{batch}.parquet and results/work/survivors.parquet.
"""

from medsift.io.folders import holds_texts, text_root

TEXT_ROOT = text_root(file for files in FILES.values() for file in files)
if BATCHES:
    RESULTS += ["results/corpus.parquet", "results/duplicates.tsv", "results/duplicates.parquet"]
    TALLIES += expand("results/accounting/read/{batch}.parquet", batch=BATCHES)
    TALLIES.append("results/accounting/survivors.parquet")


rule corpus:
    input:
        needs("corpus"),
        corpus="results/corpus.parquet",
        duplicates="results/duplicates.tsv",


rule read:
    input:
        files=StudyFiles(batch_files),
        recipe=recipe(
            "medsift.jobs.corpus.read_batch",
            text_root=lambda wildcards: (
                TEXT_ROOT if any(map(holds_texts, batch_files(wildcards))) else ""
            ),
        ),
    output:
        records="results/work/records/{batch}.parquet",
        tally="results/accounting/read/{batch}.parquet",
    log:
        "results/logs/read/{batch}.log",
    benchmark:
        "results/benchmarks/read/{batch}.tsv"
    priority: 2  # Every batch must be read before any can be counted.
    conda:
        ENVIRONMENT
    threads: cores(20, 8)
    resources:
        mem_mb=memory(1500, 0.1),
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule survivors:
    input:
        records=expand("results/work/records/{batch}.parquet", batch=BATCHES),
        recipe=recipe("medsift.jobs.corpus.find_survivors", keep_retracted=settings.keep_retracted),
    output:
        survivors="results/work/survivors.parquet",
        merges="results/duplicates.parquet",
        tsv="results/duplicates.tsv",
        tally="results/accounting/survivors.parquet",
    log:
        "results/logs/survivors.log",
    benchmark:
        "results/benchmarks/survivors.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        # Records are held only if another looks like them, which is rare in a very large corpus.
        mem_mb=lambda wildcards, input, attempt: min(
            memory(1000, 1.5)(wildcards, input, attempt), 4000 * attempt
        ),
        runtime=minutes(5, 0.001),
    shell:
        JOB


rule write_corpus:
    input:
        records=expand("results/work/records/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        recipe=recipe("medsift.jobs.corpus.write_corpus"),
    output:
        corpus="results/corpus.parquet",
    log:
        "results/logs/write_corpus.log",
    benchmark:
        "results/benchmarks/write_corpus.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(5, 0.002),
    shell:
        JOB
