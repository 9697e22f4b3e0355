"""Abstracts and MeSH, from the formats that users hold to Parquet.

Reads the study's `corpus` and `mesh`.
Writes results/work/records/{batch}.parquet, results/work/survivors.parquet, results/corpus.parquet,
results/work/mesh.parquet and the checksums of all inputs, results/work/inputs.parquet.
"""

from medsift.io.folders import holds_texts, text_root

TEXT_ROOT = text_root(file for files in FILES.values() for file in files)
if BATCHES:
    RESULTS.append("results/corpus.parquet")
    TALLIES += expand("results/accounting/read/{batch}.parquet", batch=BATCHES)
    TALLIES.append("results/accounting/survivors.parquet")


rule corpus:
    input:
        needs("corpus"),
        corpus="results/corpus.parquet",


rule read:
    input:
        files=StudyFiles(batch_files),
        recipe=recipe(
            "medsift.jobs.read.read_batch",
            text_root=lambda wildcards: (
                TEXT_ROOT if any(map(holds_texts, batch_files(wildcards))) else ""
            ),
        ),
    output:
        records="results/work/records/{batch}.parquet",
        checksums="results/work/checksums/{batch}.parquet",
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
        recipe=recipe(
            "medsift.jobs.duplicates.find_survivors",
            keep_retracted=settings.keep_retracted,
            sources=lambda wildcards: [SOURCES[files[0]] for files in FILES.values()],
        ),
    output:
        survivors="results/work/survivors.parquet",
        tally="results/accounting/survivors.parquet",
    log:
        "results/logs/survivors.log",
    benchmark:
        "results/benchmarks/survivors.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 0.1),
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
