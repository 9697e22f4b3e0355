"""The validated settings, the corpus's batches, and the helpers that all rules share."""

import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(workflow.snakefile).resolve().parents[2]
sys.path.insert(0, str(ROOT / "src"))  # A checkout runs its own library, installed or not.

from medsift.core.bundled import BUNDLED_MESH, DATA
from medsift.jobs.batches import plan_batches
from medsift.core.errors import InputError
from medsift.io.fetch.sources import local_path
from medsift.settings import load_settings, with_example
from medsift.io.study_file import check_study_file

ENVIRONMENT = str(ROOT / "envs/medsift.yaml")
# Jobs inherit this. Without it glibc hands each freed array back, and faults it in again.
os.environ.setdefault(
    "GLIBC_TUNABLES",
    "glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432"
    ":glibc.malloc.trim_threshold=268435456:glibc.malloc.arena_max=1",
)
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # One heap for Arrow and NumPy.

# Every target needs this file, so that any change to the study ends in `end_run`.
STUDY = "results/work/study.json"
SOURCES = {}  # What the study calls each input, by its local path.
RESULTS = []  # Each rule file adds the files that this study publishes,
ON_REQUEST = []  # those that only their own target makes,
TALLIES = []  # and its jobs' counts of what they read, kept and dropped.


include: "recipes.smk"


@contextmanager
def one_message():
    """Stop on bad input without a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"medsift: {error}")


def stop(source, problem, fix):
    with one_message():
        raise InputError(source, problem, fix)


def locate(source):
    """The path to read a file or URL from."""
    with one_message():
        path = local_path(source)
    SOURCES[path] = source
    return path


def local(source):
    """An input that the study names: one file or URL, or a list. An unset input stays unset."""
    if not source:
        return []
    paths = locate(source) if isinstance(source, str) else list(map(locate, source))
    return StudyFiles(lambda wildcards: paths)


with one_message():
    for study in workflow.config_settings.configfiles:
        check_study_file(Path(study))
    settings = load_settings(config)
    IS_EXAMPLE = settings.names_no_data
    if IS_EXAMPLE:
        settings = with_example(settings, ROOT / "workflow/example")
    FILES = {
        batch: list(map(locate, sources))
        for batch, sources in plan_batches(settings.corpus).items()
    }

BATCHES = list(FILES)
OTHER_INPUTS = [(key, locate(source)) for key, source in settings.other_sources()]


wildcard_constraints:
    batch="[A-Za-z0-9-]+",


def batch_files(wildcards):
    return FILES[wildcards.batch]


def needs(key):
    """An input for a target: a clear stop if the study lacks this setting."""

    def check(wildcards):
        if not (settings.corpus if key == "corpus" else key in dict(OTHER_INPUTS)):
            fix = "Add it to the study, or ask for another target"
            stop(f"setting `{key}`", "this target needs it", fix)
        return STUDY

    return check


def not_fetched(pattern):
    """A wildcard constraint: the part in brackets, of each remote file not yet fetched."""
    absent = (re.fullmatch(pattern, path) for path in SOURCES if not Path(path).exists())
    return "|".join(re.escape(match[1]) for match in absent if match) or "(?!)"


def cores(mb_each, most):
    """Threads for a job, by the size of its input."""

    def count(wildcards, input):
        return min(1 + int(input_mb(input) // mb_each), most)

    return count


def memory(base_mb, per_input_mb=0):
    """Megabytes for a job, by the size of its input. Each retry asks for twice as much."""
    return lambda wildcards, input, attempt: _grown(base_mb, per_input_mb, input, attempt)


def minutes(base, per_input_mb=0):
    """Run time for a job, by the size of its input. Each retry asks for twice as much."""
    return lambda wildcards, input, attempt: _grown(base, per_input_mb, input, attempt)


def _grown(base, per_input_mb, input, attempt):
    return round((base + per_input_mb * input_mb(input)) * 2 ** (attempt - 1))
