from job import run

from medsift.compounds.metrics import score_experiment

run(snakemake, score_experiment)
