from job import run

from medsift.genes.mentions.stage import write_mentions

run(snakemake, write_mentions, workers=snakemake.threads)
