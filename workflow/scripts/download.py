from job import run

from medsift.fetch.download import download

run(snakemake, download)
