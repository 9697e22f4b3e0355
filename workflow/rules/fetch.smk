"""Reads URLs and PubMed searches. Writes downloads/.

The rules match only files that are missing, so no edit, upgrade or --forceall fetches one
again. To refresh a download, delete it.
"""

TALLIES += [
    str(Path(path).with_name("tally.parquet"))
    for path in SOURCES
    if path.startswith("downloads/pubmed/") and path != SOURCES[path]
]

# NCBI's rate limit covers all of a user's searches together.
workflow.register_resource("searches", 1)


rule download:
    input:
        recipe=recipe(
            "medsift.jobs.fetch.download_file",
            source=lambda wildcards: SOURCES[f"downloads/files/{wildcards.name}"],
            fetch=settings.fetch.model_dump(),
        ),
    output:
        file="downloads/files/{name}",
    log:
        "results/logs/download/{name}.log",
    benchmark:
        "results/benchmarks/download/{name}.tsv"
    wildcard_constraints:
        name=not_fetched("downloads/files/(.+)"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(120),
    shell:
        JOB


rule search_pubmed:
    input:
        recipe=recipe(
            "medsift.jobs.fetch.search_pubmed",
            source=lambda wildcards: SOURCES[f"downloads/pubmed/{wildcards.name}/records.xml.gz"],
            fetch=settings.fetch.model_dump(),
        ),
    output:
        records="downloads/pubmed/{name}/records.xml.gz",
        pmids="downloads/pubmed/{name}/pmids.txt",
        tally="downloads/pubmed/{name}/tally.parquet",
    log:
        "results/logs/search_pubmed/{name}.log",
    benchmark:
        "results/benchmarks/search_pubmed/{name}.tsv"
    wildcard_constraints:
        name=not_fetched("downloads/pubmed/(.+)/records.xml.gz"),
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(1440),
        searches=1,
    shell:
        JOB
