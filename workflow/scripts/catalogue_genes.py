from job import run

from medsift.genes.catalogue.stage import write_catalogue

run(snakemake, write_catalogue)
