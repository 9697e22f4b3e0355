"""The genes of a study, and where the abstracts name them.

Reads the study's gene names, labels and ontology, and the tagged batches with their acronyms.
Writes results/genes/mentions.parquet and aliases.tsv, and the catalogue in results/work/genes/:
names, annotations, ontology and classes.
"""

from medsift.genes.settings import GeneSettings

CATALOGUE = settings.genes or GeneSettings()

if settings.genes:
    RESULTS += expand(
        "results/genes/{file}", file=["mentions.parquet", "aliases.tsv", "aliases.parquet"]
    )
    TALLIES += expand("results/accounting/{job}.parquet", job=["catalogue_genes", "find_mentions"])


rule mentions:
    input:
        needs("genes.labels" if CATALOGUE.labels else "genes.names"),
        mentions="results/genes/mentions.parquet",
        aliases="results/genes/aliases.tsv",


rule catalogue_genes:
    input:
        names_file=local(CATALOGUE.names),
        labels_file=local(CATALOGUE.labels),
        ontology_file=local(CATALOGUE.ontology),
        recipe=recipe(
            "medsift.jobs.catalogue.write_catalogue",
            wanted=lambda wildcards: CATALOGUE.classes,
            evidence=CATALOGUE.evidence,
            taxon=CATALOGUE.taxon,
        ),
    output:
        names="results/work/genes/names.parquet",
        annotations="results/work/genes/annotations.parquet",
        ontology="results/work/genes/ontology.parquet",
        classes="results/work/genes/classes.parquet",
        tally="results/accounting/catalogue_genes.parquet",
    log:
        "results/logs/catalogue_genes.log",
    benchmark:
        "results/benchmarks/catalogue_genes.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, 1),
        runtime=minutes(5, 0.01),
    shell:
        JOB


rule find_mentions:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        definitions=expand("results/work/definitions/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        names="results/work/genes/names.parquet",
        recipe=recipe(
            "medsift.jobs.mentions.write_mentions",
            exclude=lambda wildcards: CATALOGUE.exclude_aliases,
            pins=lambda wildcards: CATALOGUE.pin_aliases,
        ),
    output:
        mentions="results/genes/mentions.parquet",
        aliases="results/genes/aliases.tsv",
        aliases_parquet="results/genes/aliases.parquet",
        tally="results/accounting/find_mentions.parquet",
    log:
        "results/logs/find_mentions.log",
    benchmark:
        "results/benchmarks/find_mentions.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=memory(3500, 0),
        runtime=minutes(5, 0.02),
    shell:
        JOB
