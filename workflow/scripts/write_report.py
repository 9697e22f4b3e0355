from job import run

from medsift.report.stage import write_report

run(snakemake, write_report)
