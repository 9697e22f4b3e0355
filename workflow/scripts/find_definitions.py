from job import run

from medsift.acronyms.stage import write_definitions

run(snakemake, write_definitions, workers=snakemake.threads)
