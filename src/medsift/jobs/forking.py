"""Starts the process that forks a local run's jobs, and keeps their benchmarks true.

Snakemake measures the process that it started, which for a forked job is only a launcher.
"""

import json
import os
import resource
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from medsift.jobs.recipes import read_recipe

USAGE = Path(".snakemake/medsift-usage.jsonl")
_RSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@contextmanager
def fork_server(script: Path) -> Iterator[None]:
    """Its socket is in a folder that only this user can enter."""
    USAGE.write_text("")
    with TemporaryDirectory(prefix="medsift-", dir="/tmp") as folder:  # An address must be short.
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"{folder}/socket")
            listener.listen(socket.SOMAXCONN)
            command = [sys.executable, str(script), str(listener.fileno())]
            server = subprocess.Popen(command, pass_fds=[listener.fileno()])
        os.environ["MEDSIFT_FORK_SERVER"] = f"{folder}/socket"
        yield
        del os.environ["MEDSIFT_FORK_SERVER"]
        server.terminate()
        server.wait()
    _correct_benchmarks()


def note_usage(recipe: Path, workers: int) -> None:
    """Each worker counts as the largest, so the memory is an upper bound."""
    own, largest = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    figures = {
        "max_rss": (own.ru_maxrss + workers * largest.ru_maxrss) / _RSS_PER_MB,
        "cpu_time": own.ru_utime + own.ru_stime + largest.ru_utime + largest.ru_stime,
    }
    with USAGE.open("a") as file:
        file.write(json.dumps([read_recipe(recipe)["records"][-1], figures]) + "\n")


def _correct_benchmarks() -> None:
    """Snakemake's wall time stays. Its other figures are the launcher's, and go."""
    for benchmark, figures in map(json.loads, USAGE.read_text().splitlines()):
        if (path := Path(benchmark)).exists():
            names, *_, cells = (line.split("\t") for line in path.read_text().splitlines())
            cells[2:] = (f"{figures[name]:.2f}" if name in figures else "NA" for name in names[2:])
            path.write_text("".join("\t".join(row) + "\n" for row in (names, cells)))
    USAGE.unlink()
