"""Acronym definitions in titles and abstracts.

Reads results/work/records/{batch}.parquet and results/work/survivors.parquet.
Writes results/terms/acronyms.tsv, and the same rows with offsets as acronyms.parquet. Each batch's
own are in results/work/definitions/, and its shortened names of species in results/work/species/.
"""

if BATCHES:
    RESULTS += ["results/terms/acronyms.tsv", "results/terms/acronyms.parquet"]
    TALLIES.append("results/accounting/merge_definitions.parquet")


rule acronyms:
    input:
        needs("corpus"),
        tsv="results/terms/acronyms.tsv",


rule find_definitions:
    input:
        records="results/work/records/{batch}.parquet",
        recipe=recipe("medsift.jobs.acronyms.write_definitions"),
    output:
        definitions="results/work/definitions/{batch}.parquet",
        species="results/work/species/{batch}.parquet",
    log:
        "results/logs/find_definitions/{batch}.log",
    benchmark:
        "results/benchmarks/find_definitions/{batch}.tsv"
    priority: 1  # Before tagging, which then keeps the cores busy while the lexicon is built.
    conda:
        ENVIRONMENT
    threads: cores(40, 16)
    resources:
        mem_mb=memory(500, 2),
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule merge_definitions:
    input:
        definitions=expand("results/work/definitions/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        recipe=recipe("medsift.jobs.acronyms.merge_definitions"),
    output:
        acronyms="results/terms/acronyms.parquet",
        tsv="results/terms/acronyms.tsv",
        tally="results/accounting/merge_definitions.parquet",
    log:
        "results/logs/merge_definitions.log",
    benchmark:
        "results/benchmarks/merge_definitions.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 0),
        runtime=minutes(5, 0.02),
    shell:
        JOB
