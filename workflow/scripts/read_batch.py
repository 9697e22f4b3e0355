from job import run

from medsift.corpus.read import read_batch

run(snakemake, read_batch, workers=snakemake.threads)
