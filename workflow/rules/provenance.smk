"""What the results were made from.

Reads the study's files. Writes their checksums and dates to results/work/inputs.parquet.
"""

LISTED = OTHER_INPUTS if settings.mesh else [("mesh", str(BUNDLED_MESH)), *OTHER_INPUTS]


rule checksums:
    input:
        batches=expand("results/work/checksums/{batch}.parquet", batch=BATCHES),
        others=StudyFiles(lambda wildcards: [path for _, path in LISTED]),
        recipe=recipe(
            "medsift.jobs.checksums.list_inputs",
            roles=[role for role, _ in LISTED],
            names={path: source for path, source in SOURCES.items() if path != source},
        ),
    output:
        inputs="results/work/inputs.parquet",
    log:
        "results/logs/checksums.log",
    benchmark:
        "results/benchmarks/checksums.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(5, 0.001),
    shell:
        JOB
