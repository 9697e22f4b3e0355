"""Mines the two-noun compounds of the corpus.

Reads results/work/tokens/{batch}.parquet and results/work/survivors.parquet.
Writes results/compounds/mined.parquet.
"""


rule mine_compounds:
    input:
        tokens=expand("results/work/tokens/{batch}.parquet", batch=BATCHES),
        survivors="results/work/survivors.parquet",
        recipe=recipe("medsift.compounds.mining.mine_compounds"),
    output:
        mined="results/compounds/mined.parquet",
        tally="results/accounting/mine_compounds.parquet",
    log:
        "results/logs/mine_compounds.log",
    benchmark:
        "results/benchmarks/mine_compounds.tsv"
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        mem_mb=memory(1000, 3),
        runtime=minutes(5, 0.01),
    shell:
        JOB
