from job import run

from medsift.compounds.experiment import run_experiment

run(snakemake, run_experiment, workers=snakemake.threads)
