from job import run

from medsift.genes.features.stage import write_word_features

run(snakemake, write_word_features)
