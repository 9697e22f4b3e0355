"""Ranked terminology, and the terms that serve as the gene experiment's features.

Reads results/work/tokens/, the definitions of acronyms and species, and MeSH.
Writes results/terms/terms.tsv, and counts and features under results/work/terms/.
"""

COUNTING_SETTINGS = settings.terms.model_dump(exclude={"min_frequency"})

if BATCHES:
    RESULTS.append("results/terms/terms.tsv")
    TALLIES += expand("results/accounting/{job}.parquet", job=["build_lexicon", "rank_terms"])


rule terms:
    input:
        needs("corpus"),
        terms="results/terms/terms.tsv",
        acronyms="results/terms/acronyms.tsv",


rule build_lexicon:
    input:
        definitions=["results/work/acronyms.parquet", "results/work/species.parquet"],
        recipe=recipe(
            "medsift.annotation.terms.lexicon.write_lexicon",
            variants=settings.terms.variants,
        ),
    output:
        lexicon="results/work/terms/lexicon.parquet",
        tally="results/accounting/build_lexicon.parquet",
    log:
        "results/logs/build_lexicon.log",
    benchmark:
        "results/benchmarks/build_lexicon.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 12),
        runtime=minutes(5, 0.05),
    shell:
        JOB


rule count_forms:
    input:
        tokens="results/work/tokens/{batch}.parquet",
        definitions="results/work/definitions/{batch}.parquet",
        survivors="results/work/survivors.parquet",
        lexicon="results/work/terms/lexicon.parquet",
        recipe=recipe(
            "medsift.jobs.term_counts.write_forms",
            settings=COUNTING_SETTINGS,
        ),
    output:
        forms="results/work/terms/forms/{batch}.parquet",
    log:
        "results/logs/count_forms/{batch}.log",
    benchmark:
        "results/benchmarks/count_forms/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: cores(40, 16)
    resources:
        mem_mb=lambda wildcards, threads, attempt: (500 + 800 * threads) * attempt,
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule index_mesh:
    input:
        mesh=MESH,
        recipe=recipe("medsift.terminology.mesh_link.write_mesh_index"),
    output:
        mesh_index="results/work/terms/mesh_index.parquet",
    log:
        "results/logs/index_mesh.log",
    benchmark:
        "results/benchmarks/index_mesh.tsv"
    priority: -1  # It can use the core that the last batch leaves idle.
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(5),
    shell:
        JOB


rule rank_terms:
    input:
        forms=expand("results/work/terms/forms/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        mesh_index="results/work/terms/mesh_index.parquet",
        recipe=recipe(
            "medsift.terminology.ranking.write_terms",
            min_frequency=settings.terms.min_frequency,
        ),
    output:
        terms="results/work/terms/terms.parquet",
        tsv="results/terms/terms.tsv",
        tally="results/accounting/rank_terms.parquet",
    log:
        "results/logs/rank_terms.log",
    benchmark:
        "results/benchmarks/rank_terms.tsv"
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        mem_mb=memory(4000),
        runtime=minutes(5, 0.01),
    shell:
        JOB


rule pick_term_features:
    input:
        forms=expand("results/work/terms/forms/{batch}.parquet", batch=BATCHES),
        recipe=recipe("medsift.terminology.features.write_features"),
    output:
        features="results/work/terms/features.parquet",
    log:
        "results/logs/pick_term_features.log",
    benchmark:
        "results/benchmarks/pick_term_features.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule count_occurrences:
    input:
        tokens="results/work/tokens/{batch}.parquet",
        definitions="results/work/definitions/{batch}.parquet",
        survivors="results/work/survivors.parquet",
        lexicon="results/work/terms/lexicon.parquet",
        recipe=recipe(
            "medsift.jobs.term_counts.write_occurrences",
            settings=COUNTING_SETTINGS,
        ),
    output:
        occurrences="results/work/terms/occurrences/{batch}.parquet",
    log:
        "results/logs/count_occurrences/{batch}.log",
    benchmark:
        "results/benchmarks/count_occurrences/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2000, 0.5),
        runtime=minutes(5, 0.02),
    shell:
        JOB
