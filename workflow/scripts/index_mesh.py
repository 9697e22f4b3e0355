from job import run

from medsift.terms.mesh_link import write_mesh_index

run(snakemake, write_mesh_index)
