"""The report and the explorer, which show whatever the study makes.

Reads the results of each stage, its counts in results/accounting/, and the inputs' checksums.
Writes results/report.html, its plots as SVG in results/figures/, and results/explorer/.
"""


include: "report_inputs.smk"


# How the inputs were fetched changes no result, and may name the user.
DESCRIBED = {"settings": settings.model_dump(exclude={"fetch"}), "is_example": IS_EXAMPLE}

RESULTS += ["results/report.html", "results/figures", "results/explorer"]


rule report:
    input:
        STUDY,
        RESULTS,


rule write_report:
    input:
        **SHOWN,
        **SCORES,
        inputs="results/work/inputs.parquet",
        tallies=lambda wildcards: TALLIES + (EXPERIMENT_TALLIES if asks_for_experiment() else []),
        recipe=recipe("medsift.jobs.report.write_report", **DESCRIBED),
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
        # For the figures' captions.
        is_example=IS_EXAMPLE,
        is_model_labelled=not settings.compounds.labelled,
    shell:
        JOB


rule write_explorer:
    input:
        **SHOWN,
        **DETAILS,
        recipe=recipe("medsift.jobs.explorer.write_explorer", **DESCRIBED),
    output:
        folder=directory("results/explorer"),
    log:
        "results/logs/write_explorer.log",
    benchmark:
        "results/benchmarks/write_explorer.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500),
        runtime=minutes(5, 0.02),
    shell:
        JOB


report: "../report/workflow.rst"
