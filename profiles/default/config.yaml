# Snakemake reads this on every run. Its usual scheduler starts a solver for each choice of jobs,
# which now and then hangs for ten seconds.
scheduler: greedy
