"""MeSH and the study's own ontologies."""

MESH = "results/work/mesh.parquet" if settings.mesh else bundled(BUNDLED_MESH)
if settings.mesh:
    TALLIES.append("results/accounting/read_mesh.parquet")


rule read_mesh:
    input:
        source=local(next(iter(settings.mesh), None)),
        recipe=recipe("medsift.jobs.mesh.convert_mesh"),
    output:
        mesh="results/work/mesh.parquet",
        tally="results/accounting/read_mesh.parquet",
    log:
        "results/logs/read_mesh.log",
    benchmark:
        "results/benchmarks/read_mesh.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(5, 0.05),
    shell:
        JOB
