"""Runs Snakemake, and turns its log into progress bars and a few closing lines."""

import os
import re
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from medsift.cli.arguments import Request
from medsift.cli.project import PROJECT, RULE_FILES
from medsift.jobs.findings import FULL_LOG, findings, pages

MOST_MESSAGES = 6
# Each bar, and the rule files whose jobs it counts.
STAGES = {
    "Downloads": ("fetch",),
    "Reading": ("corpus", "ontology", "text"),
    "Terms": ("acronyms", "terms", "placement"),
    "Concepts": ("concepts", "annotations"),
    "Genes": ("mentions", "features", "genes", "curation"),
    "Compounds": ("mining", "compounds"),
    "Report": ("report",),
}
_STAGE_OF = {file: stage for stage, files in STAGES.items() for file in files}
_OURS = "medsift: "


def run(request: Request) -> int:
    """Returns Snakemake's exit status."""
    # A process of its own: Snakemake starts cluster jobs as it was itself started.
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(PROJECT / "Snakefile")]
    command += ["--rerun-incomplete", *request.for_snakemake()]
    if request.verbose:
        os.execv(sys.executable, command)
    log = Log(request.folder / FULL_LOG)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as child:
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches Snakemake by itself.
        signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        show_progress(log.follow(child.stderr or []))
    for line in closing_lines(log, child.returncode == 0, request.folder):
        print(line, file=sys.stderr)
    return child.returncode


class Log:
    """Snakemake's lines. They replace the last run's log only once there are jobs to run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: list[str] = []
        self.has_jobs = False

    def follow(self, lines: Iterable[str]) -> Iterator[str]:
        lines = iter(lines)
        for line in lines:
            self.lines.append(line)
            if line.startswith("Job stats:"):
                self.has_jobs = True
                break
        if not self.has_jobs:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("w", buffering=1, encoding="utf-8") as file:
            file.writelines(self.lines)
            for line in lines:
                self.lines.append(line)
                file.write(line)
                yield line


def show_progress(lines: Iterator[str]) -> None:
    """`lines` start at Snakemake's table of the jobs that it will run."""
    # Imported while Snakemake starts.
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    planned: Counter[str] = Counter()
    for line in lines:
        if row := re.fullmatch(r"(\w+) +(\d+)\s*", line):
            if row[1] == "total":
                break
            planned[_stage(row[1])] += int(row[2])
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bars = Progress(*columns, console=Console(stderr=True), refresh_per_second=2)
    tasks = {name: bars.add_task(name, total=planned[name]) for name in STAGES if planned[name]}
    if tasks:
        bars.start()
    for line in lines:
        done = re.match(r"Finished jobid: \d+ \(Rule: (\w+)\)", line)
        if done and (stage := _stage(done[1])) in tasks:
            bars.advance(tasks[stage])
    if tasks:
        bars.stop()


def _stage(rule: str) -> str:
    return _STAGE_OF.get(RULE_FILES.get(rule, ""), "")


def closing_lines(log: Log, succeeded: bool, folder: Path) -> list[str]:
    lines = [line.rstrip() for line in log.lines]
    ours = [line for line in lines if line.startswith(_OURS)]
    where = [f"{_OURS}the full log is {log.path.resolve()}"] * log.has_jobs
    if not succeeded:
        return where + _first_few(ours or _snakemakes_complaint(lines))
    is_idle = any(line.startswith("Nothing to be done") for line in lines)
    if not (log.has_jobs or is_idle):
        return lines  # The answer to an option such as --lint or --unlock.
    notes = [line for line in ours if not line.startswith((f"{_OURS}made", f"{_OURS}the report"))]
    notes += [f"{_OURS}nothing has changed since the last run"] * is_idle
    return [*_first_few(notes), "", *findings(folder), "", *where, *pages(folder)]


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_MESSAGES
    return lines[:MOST_MESSAGES] + [f"{_OURS}and {more} more lines, in the log"] * (more > 0)


def _snakemakes_complaint(lines: list[str]) -> list[str]:
    """For a failure that no job explained."""
    if any(line.startswith(("Terminating processes", "Will exit after")) for line in lines):
        return [f"{_OURS}stopped. Run the same command to go on from here."]
    if failed := [line for line in lines if line.startswith("Error in rule ")]:
        fix = "It may have run out of memory or time: try fewer --cores, or a larger machine"
        return [f"{_OURS}step `{failed[0].split()[-1].rstrip(':')}` was killed. {fix}."]
    if any("LockException" in line for line in lines):
        fix = "If none is, run the same command once with --unlock"
        return [f"{_OURS}another run seems to be using this folder. {fix}."]
    errors = [
        n for n, line in enumerate(lines) if re.match(r"\S*(Error|Exception|: error)\b", line)
    ]
    return [line for line in lines[errors[-1] if errors else -3 :] if line]
