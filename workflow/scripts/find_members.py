from job import run

from medsift.genes.experiment.design import write_design

run(snakemake, write_design)
