from job import run

from medsift.compounds.coverage import map_mined_nouns

run(snakemake, map_mined_nouns)
