from job import run

from medsift.genes.assessment.stage import write_assessment

run(snakemake, write_assessment)
