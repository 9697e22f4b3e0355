# PBS, SGE or LSF. Needs the extra `generic`. Keep one submit command, and add your site's queue
# and account to it. Each command waits for its job, so a job that the scheduler kills is retried.
executor: cluster-sync

# PBS
cluster-sync-submit-cmd: qsub -W block=true -V -j oe -o .snakemake/ -N {rule} -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
# SGE, which counts memory per core
# cluster-sync-submit-cmd: qsub -sync y -V -cwd -j y -o .snakemake/ -N {rule} -pe smp {threads} -l mem_free=$(({resources.mem_mb} / {threads}))M,h_rt=$(({resources.runtime} * 60))
# LSF
# cluster-sync-submit-cmd: bsub -K -o .snakemake/lsf-%J.log -J {rule} -n {threads} -M {resources.mem_mb}MB -R 'span[hosts=1] rusage[mem={resources.mem_mb}MB/host]' -W {resources.runtime}

jobs: 100
cores: 800  # In all, over the running jobs.
local-cores: 2  # Downloads run on the machine that you start from.
retries: 2  # Each with twice the memory and time of the last.
latency-wait: 60
keep-going: true
rerun-incomplete: true
