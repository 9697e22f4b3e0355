from job import run

from medsift.corpus.duplicates import find_survivors

run(snakemake, find_survivors, workers=snakemake.threads)
