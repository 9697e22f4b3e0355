"""medsift: terminology, annotations, genes and noun compounds from biomedical abstracts.

Targets: corpus, acronyms, terms, annotations, pubtator, bioc, mentions, rankings, curation,
features, genes, compounds, report, all. docs/settings.md says what each makes.
"""

from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")


configfile: Path(workflow.snakefile).with_name("config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/ontology.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/acronyms.smk"
include: "workflow/rules/concepts.smk"
include: "workflow/rules/terms.smk"
include: "workflow/rules/placement.smk"
include: "workflow/rules/mentions.smk"
include: "workflow/rules/annotations.smk"
include: "workflow/rules/gene_study.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/genes.smk"
include: "workflow/rules/curation.smk"
include: "workflow/rules/mining.smk"
include: "workflow/rules/compound_study.smk"
include: "workflow/rules/compounds.smk"
include: "workflow/rules/provenance.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/runs.smk"


rule all:
    default_target: True
    input:
        STUDY,
        RESULTS,


onstart:
    begin_run()


onsuccess:
    end_run(succeeded=True)


onerror:
    end_run(succeeded=False)
