from job import run

from medsift.genes.best.stage import write_suggestions

run(snakemake, write_suggestions)
