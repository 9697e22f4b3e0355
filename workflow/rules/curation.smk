"""GO suggestions for curators, and rankings of genes for phrases and lists.

Reads the gene index, the annotations, and the study's lists, decisions and earlier results.
Writes results/genes/: go_suggestions, dated_test, accepted.gaf, rankings and unused_names.tsv.
"""

HAS_CURATION = bool(CATALOGUE.labels and CATALOGUE.ontology)
HAS_RANKINGS = bool(CATALOGUE.phrases or CATALOGUE.lists or HAS_OWN_LABELS)
QUEUE = multiext("results/genes/go_suggestions", ".tsv", ".parquet", ".xlsx")
ACCEPTED = ["results/genes/accepted.gaf"] if CATALOGUE.decisions else []
DATED_TEST = multiext("results/genes/dated_test", ".tsv", ".parquet")
RANKINGS = multiext("results/genes/rankings", ".tsv", ".parquet")

if HAS_CURATION:
    RESULTS += [*QUEUE, *ACCEPTED, *DATED_TEST]
    TALLIES.append("results/accounting/suggest_annotations.parquet")
if HAS_RANKINGS:
    RESULTS += [*RANKINGS, "results/genes/unused_names.tsv"]
    TALLIES.append("results/accounting/rank_genes.parquet")


rule curation:
    input:
        needs("genes.labels"),
        needs("genes.ontology"),
        suggestions=QUEUE[0],
        dated_test=DATED_TEST[0],


rule rankings:
    input:
        needs_question,
        rankings=RANKINGS[0],


rule suggest_annotations:
    input:
        index_file="results/genes/index.zip",
        space="results/genes/space.zip",
        annotations="results/work/genes/annotations.parquet",
        network=bundled(DATA / "curation_network.zip"),
        decisions_file=local(CATALOGUE.decisions),
        earlier_file=local(earlier_queue()),
        recipe=recipe(
            "medsift.jobs.gene_curation.write_queue",
            min_probability=CATALOGUE.min_probability,
        ),
    output:
        suggestions=QUEUE,
        accepted=ACCEPTED,
        decisions="results/work/genes/decisions.parquet",
        tally="results/accounting/suggest_annotations.parquet",
    log:
        "results/logs/suggest_annotations.log",
    benchmark:
        "results/benchmarks/suggest_annotations.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(20, 0.2),
    shell:
        JOB


rule test_on_later_annotations:
    input:
        index_file="results/genes/index.zip",
        space="results/genes/space.zip",
        annotations="results/work/genes/annotations.parquet",
        corpus="results/corpus.parquet",
        network=bundled(DATA / "curation_network.zip"),
        recipe=recipe("medsift.jobs.gene_curation.write_dated_test"),
    output:
        results=DATED_TEST,
    log:
        "results/logs/test_on_later_annotations.log",
    benchmark:
        "results/benchmarks/test_on_later_annotations.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500),
        runtime=minutes(20, 0.05),
    shell:
        JOB


rule rank_genes:
    input:
        index_file="results/genes/index.zip",
        space="results/genes/space.zip",
        annotations="results/work/genes/annotations.parquet",
        classes="results/work/genes/classes.parquet",
        lists=local(CATALOGUE.lists),
        recipe=recipe(
            "medsift.jobs.gene_index.write_rankings",
            phrases=lambda wildcards: CATALOGUE.phrases,
        ),
    output:
        rankings=RANKINGS,
        left_out="results/genes/unused_names.tsv",
        tally="results/accounting/rank_genes.parquet",
    log:
        "results/logs/rank_genes.log",
    benchmark:
        "results/benchmarks/rank_genes.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500),
        runtime=minutes(10, 0.01),
    shell:
        JOB
