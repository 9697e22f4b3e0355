"""medsift: terminology, gene classes and noun-compound relations from Medline abstracts.

Targets: corpus, terms, features, genes, compounds, report, all.
"""

from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.snakefile).with_name("config.yaml")


include: "workflow/rules/common.smk"


for (
    stage
) in "fetch corpus text acronyms terms mentions features genes mining compounds report".split():
    if (ROOT / f"workflow/rules/{stage}.smk").exists():

        include: f"workflow/rules/{stage}.smk"


rule all:
    default_target: True
    input:
        "results/report.html",


onstart:
    begin_run()


onsuccess:
    end_run(succeeded=True)


onerror:
    end_run(succeeded=False)
