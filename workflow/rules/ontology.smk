"""MeSH and the study's own ontologies.

Reads the files of the settings `mesh` and `ontologies`.
Writes results/work/mesh.parquet, the descriptors, and an index of the names of each.
"""

MESH = "results/work/mesh.parquet" if settings.mesh else bundled(BUNDLED_MESH)
MESH_INDEX = "results/work/mesh.index" if settings.mesh else bundled(DATA / "mesh2024.index")
ONTOLOGY_INDEX = "results/work/ontologies.index" if settings.ontologies else []
if settings.mesh:
    TALLIES.append("results/accounting/read_mesh.parquet")
if settings.ontologies:
    TALLIES.append("results/accounting/read_ontologies.parquet")


rule read_mesh:
    input:
        sources=local(settings.mesh),
        recipe=recipe("medsift.jobs.ontology.convert_mesh"),
    output:
        mesh="results/work/mesh.parquet",
        thesaurus="results/work/mesh.index",
        tally="results/accounting/read_mesh.parquet",
    log:
        "results/logs/read_mesh.log",
    benchmark:
        "results/benchmarks/read_mesh.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 25),
        runtime=minutes(5, 0.05),
    shell:
        JOB


rule read_ontologies:
    input:
        sources=local(settings.ontologies),
        recipe=recipe("medsift.jobs.ontology.index_ontologies"),
    output:
        thesaurus="results/work/ontologies.index",
        tally="results/accounting/read_ontologies.parquet",
    log:
        "results/logs/read_ontologies.log",
    benchmark:
        "results/benchmarks/read_ontologies.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 25),
        runtime=minutes(5, 0.05),
    shell:
        JOB
