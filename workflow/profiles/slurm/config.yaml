# Slurm. Needs the extra `slurm`. The rules set their own cores, memory and time.
# Add your site's with: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 200
cores: 1600  # In all, over the running jobs.
local-cores: 2  # Downloads run on the machine that you start from.
retries: 2  # Each with twice the memory and time of the last.
latency-wait: 60
keep-going: true
rerun-incomplete: true
