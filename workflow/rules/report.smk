"""The report, which waits for everything that the study asks for.

Reads the results of each stage, its counts in results/accounting/, and the inputs' checksums.
Writes results/report.html, and its plots as SVG in results/figures/.
"""

SHOWN = {"inputs": "results/work/inputs.parquet"}

if BATCHES:
    SHOWN |= {
        "corpus": "results/corpus.parquet",
        "terms": "results/work/terms/terms.parquet",
        "acronyms": "results/work/acronyms.parquet",
    }

if settings.genes:
    SHOWN |= {
        "aliases": "results/genes/aliases.tsv",
        "gene_classes": "results/work/genes/classes.parquet",
        "gene_metrics": "results/genes/metrics.tsv",
        "gene_curves": "results/genes/curves.parquet",
        "gene_claims": "results/genes/claims.tsv",
    }
    if "best" in settings.genes.models:
        SHOWN["suggestions"] = "results/genes/suggestions.tsv"
        SHOWN["telling_terms"] = "results/genes/telling_terms.tsv"

# Every study runs the compound experiment, on the bundled set if it has none of its own.
SHOWN["compound_metrics"] = "results/compounds/metrics.tsv"
SHOWN["compound_claims"] = "results/compounds/claims.tsv"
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


RESULTS += ["results/report.html", "results/figures"]


rule report:
    input:
        RESULTS,


rule write_report:
    input:
        **SHOWN,
        tallies=TALLIES,
        recipe=recipe(
            "medsift.jobs.report.write_report",
            # How the inputs were fetched changes no result, and may name the user.
            settings=settings.model_dump(exclude={"fetch"}),
            is_example=IS_EXAMPLE,
        ),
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
    shell:
        JOB


report: "../report/workflow.rst"
