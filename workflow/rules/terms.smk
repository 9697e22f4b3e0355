"""Ranked terminology, its spans, and the terms that serve as the gene experiment's features.

Reads results/work/tokens/, the definitions of acronyms and species, and MeSH.
Writes results/terms/terms.{tsv,parquet}, and the rest under results/work/terms/.
"""

CANDIDATE_SETTINGS = settings.terms.model_dump(exclude={"min_frequency", "placed"})
TERM_SPANS = expand("results/work/terms/spans/{batch}.parquet", batch=BATCHES)

if BATCHES:
    RESULTS += ["results/terms/terms.tsv", "results/terms/terms.parquet"]
    TALLIES.append("results/accounting/rank_terms.parquet")


rule terms:
    input:
        needs("corpus"),
        terms="results/terms/terms.tsv",
        acronyms="results/terms/acronyms.tsv",
        skos="results/terms/terms.ttl",


rule find_candidates:
    input:
        tokens="results/work/tokens/{batch}.parquet",
        definitions="results/work/definitions/{batch}.parquet",
        species="results/work/species/{batch}.parquet",
        recipe=recipe("medsift.jobs.term_candidates.write_candidates", settings=CANDIDATE_SETTINGS),
    output:
        candidates="results/work/terms/candidates/{batch}.arrows",
    log:
        "results/logs/find_candidates/{batch}.log",
    benchmark:
        "results/benchmarks/find_candidates/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: cores(40, 8)
    resources:
        mem_mb=lambda wildcards, threads, attempt: (500 + 600 * threads) * attempt,
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule rank_terms:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        candidates=expand("results/work/terms/candidates/{batch}.arrows", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        thesaurus=MESH_INDEX,
        mesh=MESH,
        recipe=recipe("medsift.jobs.terms.write_terms", settings=settings.terms.model_dump()),
    output:
        terms="results/terms/terms.parquet",
        tsv="results/terms/terms.tsv",
        lexicon="results/work/terms/lexicon.parquet",
        keys_of_terms="results/work/terms/keys.parquet",
        tally="results/accounting/rank_terms.parquet",
    log:
        "results/logs/rank_terms.log",
    benchmark:
        "results/benchmarks/rank_terms.tsv"
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=memory(4000),
        runtime=minutes(5, 0.01),
    shell:
        JOB


rule find_term_spans:
    input:
        tokens="results/work/tokens/{batch}.parquet",
        candidates="results/work/terms/candidates/{batch}.arrows",
        survivors="results/work/survivors.parquet",
        terms="results/terms/terms.parquet",
        lexicon="results/work/terms/lexicon.parquet",
        keys_of_terms="results/work/terms/keys.parquet",
        recipe=recipe("medsift.jobs.terms.write_spans", settings=CANDIDATE_SETTINGS),
    output:
        spans="results/work/terms/spans/{batch}.parquet",
    log:
        "results/logs/find_term_spans/{batch}.log",
    benchmark:
        "results/benchmarks/find_term_spans/{batch}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(5, 0.01),
    shell:
        JOB


rule pick_term_features:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        candidates=expand("results/work/terms/candidates/{batch}.arrows", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        lexicon="results/work/terms/lexicon.parquet",
        recipe=recipe("medsift.jobs.terms.write_features", settings=CANDIDATE_SETTINGS),
    output:
        features="results/work/terms/features.parquet",
        occurrences=expand("results/work/terms/occurrences/{batch}.parquet", batch=BATCHES),
    log:
        "results/logs/pick_term_features.log",
    benchmark:
        "results/benchmarks/pick_term_features.tsv"
    conda:
        ENVIRONMENT
    threads: cores(200, 4)
    resources:
        mem_mb=memory(4000),
        runtime=minutes(5, 0.02),
    shell:
        JOB
