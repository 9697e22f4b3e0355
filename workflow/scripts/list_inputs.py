from job import run

from medsift.corpus.checksums import list_inputs

run(snakemake, list_inputs)
