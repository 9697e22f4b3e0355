from job import run

from medsift.terms.counting import write_forms

run(snakemake, write_forms, workers=snakemake.threads)
