"""The terms as SKOS, with their matches and their parents in MeSH.

Reads results/terms/terms.parquet and MeSH. Writes results/terms/terms.ttl.
"""

if BATCHES:
    RESULTS.append("results/terms/terms.ttl")


rule export_skos:
    input:
        terms="results/terms/terms.parquet",
        mesh=MESH_INDEX,
        recipe=recipe("medsift.jobs.skos.export_terms"),
    output:
        skos="results/terms/terms.ttl",
    log:
        "results/logs/export_skos.log",
    benchmark:
        "results/benchmarks/export_skos.tsv"
    conda:
        ENVIRONMENT
    threads: cores(20, 2)
    resources:
        mem_mb=memory(1000),
        runtime=minutes(5, 0.01),
    shell:
        JOB
