from job import run

from medsift.compounds.prediction import predict_relations

run(snakemake, predict_relations, workers=snakemake.threads)
