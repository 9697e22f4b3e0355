from job import run

from medsift.genes.features.stage import write_pmid_features

run(snakemake, write_pmid_features)
