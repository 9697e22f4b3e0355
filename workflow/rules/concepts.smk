"""Concepts of MeSH and of the study's ontologies, linked in the text.

Reads a tagged batch with its acronyms, and the indexes of names.
Writes the batch's spans as results/work/concepts/{batch}.parquet.
"""

INDEXES = {"mesh_index": MESH_INDEX}
if settings.ontologies:
    INDEXES["ontology_index"] = ONTOLOGY_INDEX


rule link_concepts:
    input:
        **INDEXES,
        tokens="results/work/tokens/{batch}.parquet",
        definitions="results/work/definitions/{batch}.parquet",
        species="results/work/species/{batch}.parquet",
        survivors="results/work/survivors.parquet",
        recipe=recipe("medsift.jobs.concepts.link_concepts"),
    output:
        concepts="results/work/concepts/{batch}.parquet",
    log:
        "results/logs/link_concepts/{batch}.log",
    benchmark:
        "results/benchmarks/link_concepts/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: cores(40, 4)
    resources:
        mem_mb=lambda wildcards, threads, attempt: (500 + 500 * threads) * attempt,
        runtime=minutes(5, 0.02),
    shell:
        JOB
