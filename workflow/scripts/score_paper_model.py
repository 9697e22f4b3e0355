from job import run

from medsift.genes.experiment.paper import score_paper_model

run(snakemake, score_paper_model)
