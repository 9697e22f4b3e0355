"""The profiles: the generic one on stand-in commands, and Slurm's on a real Slurm, if asked.

The Slurm test starts a one-node cluster of its own, so it needs root, Debian's slurmctld, slurmd,
slurm-client and munge, and the extra `slurm`:

    MEDSIFT_SLURM=1 pytest tests/workflow/test_clusters.py -k slurm -s

MEDSIFT_SLURM_STUDY names a study file to run in place of the example.
"""

import os
import re
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import yaml

from medsift.cli import PROFILES
from medsift.io.fetch.sources import is_remote
from medsift.settings import load_settings
from support.running import command, differences, jobs, run, snakemake

# Job steps read this path whatever SLURM_CONF says.
SLURM_CONF = Path("/etc/slurm/slurm.conf")
SETTINGS = """\
ClusterName=medsift
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=main Nodes=ALL Default=YES
"""

# Records its arguments and runs the job script, which comes last. It loses the very first job.
STAND_IN = """#!/bin/sh
echo "$@" >> submitted.txt
[ $(wc -l < submitted.txt) -gt 1 ] || exit 137
for script; do :; done
exec sh "$script"
"""


def test_plain_snakemake_starts_no_solver_to_choose_its_jobs(tmp_path):
    without_solver = (
        "from snakemake.cli import main; from snakemake.scheduling import milp;"
        "milp.Scheduler.select_jobs = None; main()"
    )
    python, _, _, *arguments = command(tmp_path, "corpus")
    run([python, "-c", without_solver, *arguments], tmp_path)
    assert (tmp_path / "results/corpus.parquet").exists()


def test_the_generic_profile_retries_a_killed_job_with_more_memory(tmp_path, monkeypatch):
    (tmp_path / "qsub").write_text(STAND_IN)
    (tmp_path / "qsub").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    profile = ["--profile", PROFILES["generic"], "--seconds-between-status-checks", "1"]
    snakemake(tmp_path, "results/work/survivors.parquet", *profile)
    submitted = (tmp_path / "submitted.txt").read_text()
    first, second = map(int, re.findall(r"-N read .*mem=(\d+)mb", submitted))
    assert second == pytest.approx(2 * first, abs=1)
    assert (tmp_path / "results/work/survivors.parquet").exists()


@pytest.fixture
def slurm(tmp_path):
    if not os.environ.get("MEDSIFT_SLURM"):
        pytest.skip("set MEDSIFT_SLURM=1 to start a Slurm on this machine")
    running = {process.info["name"] for process in psutil.process_iter(["name"])}
    if SLURM_CONF.exists() or "SLURM_CONF" in os.environ or running & {"slurmctld", "slurmd"}:
        pytest.skip("this machine already has a Slurm, which the test must not touch")
    (key := tmp_path / "munge.key").write_bytes(secrets.token_bytes(128))
    key.chmod(0o600)
    munge = [f"--{name}-file={tmp_path}/munge.{name}" for name in ("key", "pid", "seed")]
    with ExitStack() as stack:
        with SLURM_CONF.open("x") as file:
            stack.callback(SLURM_CONF.unlink)
            file.write(SETTINGS.format(host=socket.gethostname().split(".")[0], folder=tmp_path))
        log = stack.enter_context((tmp_path / "daemons.log").open("w"))

        def start(*line):
            daemon = stack.enter_context(subprocess.Popen(line, stdout=log, stderr=log))
            stack.callback(daemon.terminate)

        start("munged", "--foreground", "--force", f"--socket={tmp_path}/munge.socket", *munge)
        wait_until((tmp_path / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        wait_until(lambda: subprocess.getoutput("sinfo --noheader --format=%t") == "idle")
        # A job that outlives the daemons never ends.
        stack.callback(wait_until, lambda: not subprocess.getoutput("squeue --noheader"))
        stack.callback(subprocess.run, ["scancel", "--me"])
        yield


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "Slurm does not answer: see daemons.log"
        time.sleep(0.5)


def chosen_study():
    """With absolute paths, since each run has a folder of its own."""
    if not (path := os.environ.get("MEDSIFT_SLURM_STUDY")):
        return None
    settings = load_settings(yaml.safe_load(Path(path).read_text()))
    study = settings.model_dump()
    study["corpus"] = list(map(absolute, settings.corpus))
    for key, source in settings.other_sources():
        section, _, name = key.rpartition(".")
        named = (part := study.get(section, study))[name]
        if isinstance(named, list):
            named[named.index(source)] = absolute(source)
        else:
            part[name] = absolute(source)
    return study


def absolute(source):
    return source if is_remote(source) else str(Path(source).resolve())


@pytest.mark.usefixtures("slurm")
def test_slurm_gives_the_same_results_as_one_machine(tmp_path):
    study, local, cluster = chosen_study(), tmp_path / "local", tmp_path / "cluster"
    snakemake(local, study=study)
    without_accounting = ["--slurm-status-command", "squeue", "--slurm-no-account"]
    promptly = ["--slurm-init-seconds-before-status-checks", "2"]
    options = ["--profile", PROFILES["slurm"], "--max-threads", "2", *without_accounting, *promptly]
    output = snakemake(cluster, *options, study=study)
    states = subprocess.getoutput("squeue --states=all --noheader --format=%T").split()
    print(f"{len(states)} Slurm jobs for {sum(jobs(output).values())} steps")
    assert set(states) == {"COMPLETED"}
    assert differences(local, cluster) == []
