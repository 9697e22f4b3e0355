"""Abstracts and MeSH, from the formats that users hold to Parquet.

Reads the study's `corpus` and `mesh`.
Writes results/work/records/{batch}.parquet, results/work/survivors.parquet, results/corpus.parquet,
results/work/mesh.parquet and the checksums of all inputs, results/work/inputs.parquet.
"""

from medsift.corpus.folders import fingerprint, holds_texts, text_root

READ_CODE = code_hash("read_batch.py")
TEXT_ROOT = text_root(file for files in FILES.values() for file in files)


rule corpus:
    input:
        needs("corpus"),
        corpus="results/corpus.parquet",


rule read:
    input:
        files=batch_files,
    output:
        records="results/work/records/{batch}.parquet",
        checksums="results/work/checksums/{batch}.parquet",
        tally="results/accounting/read/{batch}.parquet",
    log:
        "results/logs/read/{batch}.log",
    benchmark:
        "results/benchmarks/read/{batch}.tsv"
    priority: 2  # Every batch must be read before any can be counted.
    conda:
        ENVIRONMENT
    threads: cores(20, 8)
    resources:
        mem_mb=memory(1500, 0.1),
        runtime=minutes(5, 0.02),
    params:
        # Snakemake does not look inside a folder, so its files are hashed with the code.
        code=lambda wildcards: READ_CODE + fingerprint(batch_files(wildcards)),
        text_root=lambda wildcards: (
            TEXT_ROOT if any(map(holds_texts, batch_files(wildcards))) else ""
        ),
    script:
        "../scripts/read_batch.py"


rule survivors:
    input:
        records=expand("results/work/records/{batch}.parquet", batch=BATCHES),
    output:
        survivors="results/work/survivors.parquet",
        tally="results/accounting/survivors.parquet",
    log:
        "results/logs/survivors.log",
    benchmark:
        "results/benchmarks/survivors.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 0.1),
        runtime=minutes(5, 0.001),
    params:
        code=code_hash("find_survivors.py"),
        keep_retracted=settings.keep_retracted,
        sources=lambda wildcards: [SOURCES[files[0]] for files in FILES.values()],
    script:
        "../scripts/find_survivors.py"


rule write_corpus:
    input:
        records=expand("results/work/records/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
    output:
        corpus="results/corpus.parquet",
    log:
        "results/logs/write_corpus.log",
    benchmark:
        "results/benchmarks/write_corpus.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(5, 0.002),
    params:
        code=code_hash("write_corpus.py"),
    script:
        "../scripts/write_corpus.py"


rule read_mesh:
    input:
        source=local(settings.mesh),
    output:
        mesh="results/work/mesh.parquet",
        tally="results/accounting/read_mesh.parquet",
    log:
        "results/logs/read_mesh.log",
    benchmark:
        "results/benchmarks/read_mesh.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(5, 0.05),
    params:
        code=code_hash("convert_mesh.py"),
    script:
        "../scripts/convert_mesh.py"


rule checksums:
    input:
        batches=expand("results/work/checksums/{batch}.parquet", batch=BATCHES),
        others=list(OTHER_INPUTS.values()),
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
    params:
        code=code_hash("list_inputs.py"),
        roles=list(OTHER_INPUTS),
        names={path: source for path, source in SOURCES.items() if path != source},
    script:
        "../scripts/list_inputs.py"
