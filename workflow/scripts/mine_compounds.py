from job import run

from medsift.compounds.mining import mine_compounds

run(snakemake, mine_compounds, workers=snakemake.threads)
