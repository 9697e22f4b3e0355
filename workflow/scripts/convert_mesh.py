from job import run

from medsift.corpus.mesh import convert_mesh

run(snakemake, convert_mesh)
