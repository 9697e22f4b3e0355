from job import run

from medsift.acronyms.stage import merge_definitions

run(snakemake, merge_definitions)
