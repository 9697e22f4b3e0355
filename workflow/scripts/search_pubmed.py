from job import run

from medsift.fetch.pubmed import save_search

run(snakemake, save_search)
