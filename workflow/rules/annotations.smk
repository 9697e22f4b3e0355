"""Everything found in the text, in one table: terms, acronyms, concepts and genes.

Reads the spans of those stages. Writes results/annotations.parquet and results/concepts.parquet,
and on request the concepts and genes as results/annotations.pubtator or annotations.bioc.xml.
"""

EXPORTS = {"pubtator": "PubTator", "bioc.xml": "BioC"}
GENE_SPANS = {"mentions": "results/genes/mentions.parquet"} if settings.genes else {}

if BATCHES:
    RESULTS += ["results/annotations.parquet", "results/concepts.parquet"]
    ON_REQUEST += expand("results/annotations.{ending}", ending=EXPORTS)


rule annotations:
    input:
        needs("corpus"),
        annotations="results/annotations.parquet",


rule pubtator:
    input:
        needs("corpus"),
        export="results/annotations.pubtator",


rule bioc:
    input:
        needs("corpus"),
        export="results/annotations.bioc.xml",


rule collect_annotations:
    input:
        **INDEXES,
        **GENE_SPANS,
        records=expand("results/work/records/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        definitions=expand("results/work/definitions/{batch}.parquet", batch=BATCHES),
        term_spans=TERM_SPANS,
        concept_spans=expand("results/work/concepts/{batch}.parquet", batch=BATCHES),
        recipe=recipe("medsift.jobs.annotations.collect_annotations"),
    output:
        annotations="results/annotations.parquet",
        concepts="results/concepts.parquet",
    log:
        "results/logs/collect_annotations.log",
    benchmark:
        "results/benchmarks/collect_annotations.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule export_annotations:
    input:
        records=expand("results/work/records/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        annotations="results/annotations.parquet",
        recipe=recipe(
            "medsift.jobs.annotations.export_annotations",
            style=lambda wildcards: EXPORTS[wildcards.ending],
        ),
    output:
        export="results/annotations.{ending}",
    log:
        "results/logs/export_annotations/{ending}.log",
    benchmark:
        "results/benchmarks/export_annotations/{ending}.tsv"
    wildcard_constraints:
        ending="|".join(EXPORTS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(5, 0.1),
    shell:
        JOB
