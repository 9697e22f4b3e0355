from job import run

from medsift.terms.ranking import write_terms

run(snakemake, write_terms, workers=snakemake.threads)
