from job import run

from medsift.terms.counting import write_occurrences

run(snakemake, write_occurrences, workers=snakemake.threads)
