from job import run

from medsift.text.stage import tag_batch

run(snakemake, tag_batch, workers=snakemake.threads)
