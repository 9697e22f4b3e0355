"""What the results were made from.

Reads the study's files. Writes their checksums and dates to results/work/inputs.parquet,
and the whole study to results/work/study.json.
"""

LISTED = [("corpus", path) for files in FILES.values() for path in files]
LISTED += OTHER_INPUTS if settings.mesh else [("mesh", str(BUNDLED_MESH)), *OTHER_INPUTS]


rule list_inputs:
    input:
        files=StudyFiles(lambda wildcards: [path for _, path in LISTED]),
        recipe=recipe(
            "medsift.jobs.provenance.list_inputs",
            roles=[role for role, _ in LISTED],
            sources=[SOURCES.get(path, path) for _, path in LISTED],
        ),
    output:
        inputs="results/work/inputs.parquet",
    log:
        "results/logs/list_inputs.log",
    benchmark:
        "results/benchmarks/list_inputs.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    shell:
        JOB


rule note_study:
    input:
        lambda wildcards: spare_the_scheduler(),
        files=StudyFiles(lambda wildcards: [path for path in SOURCES if path == SOURCES[path]]),
        recipe=recipe("", study=settings.model_dump()),
    output:
        done=STUDY,
    log:
        "results/logs/note_study.log",
    benchmark:
        "results/benchmarks/note_study.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=100,
    shell:
        "cp {input.recipe:q} {output.done:q} 2>{log:q}"
