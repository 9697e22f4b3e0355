from job import run

from medsift.genes.best.stage import score_best

run(snakemake, score_best)
