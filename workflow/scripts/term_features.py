from job import run

from medsift.genes.features.stage import write_term_features

run(snakemake, write_term_features)
