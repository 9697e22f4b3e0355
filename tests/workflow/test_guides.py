"""The manual says what the product does.

In docs/guides.md a `console` block is run and its output checked, a `yaml` block is saved under
the name in its first line, and a `bash` block, which needs a network or a cluster, is dry-run.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import medsift
from medsift.core.bundled import DATA
from support.running import CHECKOUT, jobs

DOCS = CHECKOUT / "docs"
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [body for kind, body in BLOCK.findall(read(page)) if kind == language]


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert done.returncode == 0, f"{command}\n{done.stdout[-6000:]}"
    return done.stdout


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """The folder where the guides end, and each command with its shown and its real output."""
    folder = tmp_path_factory.mktemp("guides") / "clone"
    folder.mkdir()
    (folder / "workflow").symlink_to(CHECKOUT / "workflow")
    steps = []
    for language, body in BLOCK.findall(read("guides.md")):
        if language == "yaml":
            (folder / body.split()[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            for step in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                if command.startswith("cd "):
                    folder = (folder / shlex.split(command)[1]).resolve()
                else:
                    steps.append((command, shown, shell(command, folder)))
    return folder, steps


def test_commands_print_what_the_guides_show(tour):
    _, steps = tour
    agrees = doctest.OutputChecker().check_output
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    wrong = [
        f"$ {command}\n{real}" for command, shown, real in steps if not agrees(shown, real, flags)
    ]
    assert steps
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("command", "".join(blocks("guides.md", "bash")).splitlines())
def test_commands_for_a_network_or_a_cluster_plan_their_jobs(command, tmp_path, loopback_only):
    if "slurm" in command and not find_spec("snakemake_executor_plugin_slurm"):
        pytest.skip("needs the extra `slurm`")
    shell(f"cp {shlex.quote(str(CHECKOUT))}/workflow/example/* .", tmp_path)
    assert jobs(shell(f"{command} -n", tmp_path))["write_report"] == 1


def test_python_examples_print_what_the_page_shows(tour, monkeypatch):
    monkeypatch.chdir(tour[0])
    source = "\n".join(blocks("python-api.md", "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, "python-api.md", None, 0)
    with pd.option_context("display.width", 120, "display.max_columns", 20):
        outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert outcome.attempted
    assert not outcome.failed
    assert [name for name in medsift.__all__ if f"| `{name}" not in read("python-api.md")] == []


def test_every_table_and_column_is_described(tour):
    results, page = tour[0] / "results", read("outputs.md")
    folders = (results / name for name in (".", "terms", "genes", "compounds"))
    missing = []
    for file in (file for folder in folders for file in folder.glob("*.*")):
        name = file.relative_to(results).with_suffix("")
        row = "".join(re.findall(rf"^\| `{name}\..*", page, re.MULTILINE))
        missing += [
            f"{name}: {word}" for word in [file.suffix, *_columns(file)] if f"{word}`" not in row
        ]
    assert missing == []


def _columns(file):
    if file.suffix == ".tsv":
        return list(pd.read_csv(file, sep="\t", nrows=0))
    return pq.read_schema(file).names if file.suffix == ".parquet" else []


def test_every_bundled_file_is_credited():
    readme = read("../README.md")
    assert [file.name for file in DATA.glob("*.*") if f"`{file.name}`" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", read(page)))
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links]
    dead = [
        f"{target.name}#{anchor}"
        for target, anchor in targets
        if not target.exists() or (anchor and anchor not in _anchors(target))
    ]
    assert dead == []


def _anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
