"""The report, which waits for everything that the study asks for.

Reads the results of each stage, its counts in results/accounting/, and the inputs' checksums.
Writes results/report.html, and its plots as SVG in results/figures/.
"""

SHOWN = {"inputs": "results/work/inputs.parquet"}
NOT_SHOWN = []
TALLIES = [*SEARCH_TALLIES, *expand("results/accounting/read/{batch}.parquet", batch=BATCHES)]
if settings.mesh:
    TALLIES.append(rules.read_mesh.output.tally)

if BATCHES:
    SHOWN |= {
        "corpus": "results/corpus.parquet",
        "terms": "results/work/terms/terms.parquet",
        "acronyms": "results/work/acronyms.parquet",
    }
    NOT_SHOWN += ["results/terms/terms.tsv", "results/terms/acronyms.tsv"]
    TALLIES += expand(
        "results/accounting/{job}.parquet",
        job=["survivors", "merge_definitions", "build_lexicon", "rank_terms"],
    )

if settings.genes:
    SHOWN |= {
        "aliases": "results/genes/aliases.tsv",
        "gene_classes": "results/work/genes/classes.parquet",
        "gene_metrics": "results/genes/metrics.tsv",
        "gene_curves": "results/genes/curves.parquet",
        "gene_claims": "results/genes/claims.tsv",
    }
    NOT_SHOWN += expand("results/features/{kind}.parquet", kind=FEATURE_SETS)
    NOT_SHOWN.append("results/genes/scores.parquet")
    TALLIES += [rules.catalogue_genes.output.tally, rules.find_mentions.output.tally, *GENE_TALLIES]
    if "best" in settings.genes.models:
        SHOWN["suggestions"] = "results/genes/suggestions.tsv"
        SHOWN["telling_terms"] = "results/genes/telling_terms.tsv"
        NOT_SHOWN.append("results/genes/suggestions.xlsx")

# Every study runs the compound experiment, on the bundled set if it has none of its own.
SHOWN["compound_metrics"] = "results/compounds/metrics.tsv"
SHOWN["compound_claims"] = "results/compounds/claims.tsv"
NOT_SHOWN.append("results/compounds/predictions.parquet")
if "relations" in COMPOUND_RESULTS:
    SHOWN["relations"] = COMPOUND_RESULTS["relations"]

# The small tables also go into `snakemake --report`.
for key in SHOWN.keys() & {"gene_metrics", "gene_claims", "compound_metrics", "compound_claims"}:
    SHOWN[key] = report(
        SHOWN[key],
        caption=f"../report/{key}.rst",
        category="Tables",
        labels=dict(zip(("experiment", "table"), key.split("_"))),
    )

TEMPLATES = sorted((PACKAGE / "report/templates").iterdir())


rule report:
    input:
        page="results/report.html",


rule write_report:
    input:
        NOT_SHOWN,
        **SHOWN,
        tallies=TALLIES + COMPOUND_TALLIES,
    output:
        page=report(
            "results/report.html",
            caption="../report/report.rst",
            category="Report",
            labels={"item": "findings and methods"},
        ),
        figures=report(
            directory("results/figures"),
            patterns=["{experiment,[a-z]+}-{figure}.svg"],
            caption="../report/figure.rst",
            category="Figures",
            labels={"experiment": "{experiment}", "figure": "{figure}"},
        ),
    log:
        "results/logs/write_report.log",
    benchmark:
        "results/benchmarks/write_report.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3000),
        runtime=minutes(5, 0.002),
    params:
        code=code_hash("write_report.py") + "".join(map(hash_code, TEMPLATES)),
        # How the inputs were fetched changes no result, and may name the user.
        settings=settings.model_dump(exclude={"fetch"}),
        is_example=IS_EXAMPLE,
    script:
        "../scripts/write_report.py"


report: "../report/workflow.rst"
