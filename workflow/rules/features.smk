"""The feature sets of Nenadic et al. (2003).

Reads the tagged batches, the C-value terms and results/genes/mentions.parquet.
Writes a gene matrix and a vocabulary per feature set under results/features/, and the counts per
abstract under results/work/genes/counts/.
"""

HAS_OWN_LABELS = bool(CATALOGUE.labels) and not labels_are_go()
# Without an ontology, even GO's terms are plain labels, and each is a class.
HAS_EXPERIMENT = HAS_OWN_LABELS or bool(
    CATALOGUE.classes or CATALOGUE.labels and not CATALOGUE.ontology
)
PAPER_MODELS = [model for model in dict.fromkeys(CATALOGUE.models) if model != "best"]
FEATURE_SETS = sorted({kind for model in PAPER_MODELS for kind in model.split("+")})
MATRICES = expand("results/features/{kind}.parquet", kind=FEATURE_SETS)
VOCABULARIES = expand("results/features/vocabularies/{kind}.parquet", kind=FEATURE_SETS)
COUNTS = expand("results/work/genes/counts/{kind}.parquet", kind=FEATURE_SETS)

if HAS_EXPERIMENT and FEATURE_SETS:
    RESULTS += MATRICES + VOCABULARIES
    TALLIES.append("results/accounting/count_features.parquet")
elif settings.genes:
    ON_REQUEST += MATRICES + VOCABULARIES


rule features:
    input:
        needs("genes.labels" if CATALOGUE.labels else "genes.names"),
        matrices=MATRICES,


rule count_features:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        corpus="results/corpus.parquet",
        mentions="results/genes/mentions.parquet",
        terms=["results/work/terms/features.parquet"] if "terms" in FEATURE_SETS else [],
        occurrences=expand(
            "results/work/terms/occurrences/{batch}.parquet",
            batch=BATCHES if "terms" in FEATURE_SETS else [],
        ),
        recipe=recipe("medsift.jobs.gene_experiment.write_features"),
    output:
        matrices=MATRICES,
        vocabularies=VOCABULARIES,
        counts=COUNTS,
        tally="results/accounting/count_features.parquet",
    log:
        "results/logs/count_features.log",
    benchmark:
        "results/benchmarks/count_features.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(2500),
        runtime=minutes(10, 0.1),
    shell:
        JOB
