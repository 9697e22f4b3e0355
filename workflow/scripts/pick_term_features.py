from job import run

from medsift.terms.features import write_features

run(snakemake, write_features, workers=snakemake.threads)
