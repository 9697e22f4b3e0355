"""Finds the noun compounds of the corpus, and says what each one means.

Reads the tagged batches with their concepts, genes and acronyms, or else `compounds.predict`.
Writes mined.parquet, relations.tsv and definitions.tsv under results/compounds/.
"""

RELATIONS = []
if (BATCHES or settings.compounds.predict) and "best" in settings.compounds.models:
    RELATIONS = expand(
        "results/compounds/{table}.{format}",
        table=["relations", "definitions"],
        format=["tsv", "parquet"],
    )
    RESULTS += RELATIONS
    TALLIES.append("results/accounting/predict_relations.parquet")
if BATCHES:
    RESULTS.append("results/compounds/mined.parquet")
    TALLIES.append("results/accounting/mine_compounds.parquet")


rule mine_compounds:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        corpus="results/corpus.parquet",
        concepts=expand("results/work/concepts/{batch}.parquet", batch=BATCHES),
        mentions="results/genes/mentions.parquet" if settings.genes else [],
        acronyms="results/terms/acronyms.parquet",
        recipe=recipe("medsift.jobs.mining.mine_compounds"),
    output:
        mined="results/compounds/mined.parquet",
        spans="results/work/compounds/spans.parquet",
        tally="results/accounting/mine_compounds.parquet",
    log:
        "results/logs/mine_compounds.log",
    benchmark:
        "results/benchmarks/mine_compounds.tsv"
    conda:
        ENVIRONMENT
    threads: cores(20, 2)
    resources:
        mem_mb=lambda wildcards, input, attempt: min(1000 + 3 * round(input_mb(input)), 4000)
        * attempt,
        runtime=minutes(5, 0.02),
    shell:
        JOB


rule predict_relations:
    input:
        labelled=local(settings.compounds.labelled),
        compounds=local(settings.compounds.predict) or "results/compounds/mined.parquet",
        recipe=recipe(
            "medsift.jobs.mining.predict_relations",
            are_mined=not settings.compounds.predict,
            encoder=settings.compounds.encoder,
        ),
    output:
        relations="results/compounds/relations.tsv",
        relations_parquet="results/compounds/relations.parquet",
        meanings="results/compounds/definitions.tsv",
        meanings_parquet="results/compounds/definitions.parquet",
        tally="results/accounting/predict_relations.parquet",
    log:
        "results/logs/predict_relations.log",
    benchmark:
        "results/benchmarks/predict_relations.tsv"
    conda:
        ENVIRONMENT
    threads: 2 if settings.compounds.encoder else cores(5, 2)
    resources:
        mem_mb=memory(3500 if settings.compounds.labelled or settings.compounds.encoder else 2000),
        runtime=minutes(20, 20 if settings.compounds.encoder else 0.1),
    shell:
        JOB
