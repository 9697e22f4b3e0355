"""The package away from its checkout: as a wheel, from git, and as a Snakemake module."""

import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support.running import CHECKOUT, EXAMPLE, jobs, run, snakemake

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def install(source, folder):
    """A new environment with just this package. Its dependencies come from the current one."""
    venv.create(folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source], check=True)
    into = [
        *PIP,
        "--python",
        folder / "bin/python",
        "install",
        "--ignore-installed",
        "--no-compile",
    ]
    subprocess.run([*into, *OFFLINE, *folder.glob("*.whl")], check=True)
    return folder / "bin/medsift"


@pytest.fixture(scope="module")
def medsift(tmp_path_factory):
    return install(CHECKOUT, tmp_path_factory.mktemp("wheel") / "a folder with spaces")


def test_the_wheel_runs_the_example_and_names_its_report(medsift, tmp_path):
    output = run([medsift, "run"], tmp_path)
    assert len(output.splitlines()) <= 30
    assert output.endswith(f"medsift: the report is {tmp_path}/results/report.html\n")
    assert str(CHECKOUT / "workflow") not in (tmp_path / "results/logs/medsift.log").read_text()
    assert "made up" in (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert "abstracts.xml.gz" in (tmp_path / "results/settings.yaml").read_text()
    for table in ("terms/terms", "terms/acronyms", "genes/suggestions", "compounds/relations"):
        assert len((tmp_path / f"results/{table}.tsv").read_bytes().splitlines()) > 20


def test_the_wheel_plans_a_study_written_by_init(medsift, tmp_path):
    run([medsift, "init"], tmp_path)
    study = tmp_path / "study.yaml"
    study.write_text(study.read_text().replace("corpus: []", f"corpus: {EXAMPLE}/abstracts.xml.gz"))
    planned = jobs(run([medsift, "run", "-n", "--configfile", "study.yaml"], tmp_path))
    assert "rank_terms" in planned
    assert "find_mentions" not in planned


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="not a git checkout")
def test_a_git_install_finds_its_studies_and_profiles(tmp_path):
    medsift = install(f"git+{CHECKOUT.as_uri()}", tmp_path / "environment")
    line = [medsift, "run", "-n", "--profile", "generic", "--configfile", "yeast"]
    planned = jobs(run(line, tmp_path))
    assert (planned["download"], planned["search_pubmed"]) == (4, 1)


def test_another_workflow_imports_it_as_a_module(tmp_path):
    Path(tmp_path, "Snakefile").write_text(f"""
module medsift:
    snakefile: "{CHECKOUT}/Snakefile"
    config: {{"corpus": ["{EXAMPLE}/abstracts.xml.gz"]}}
    prefix: "mined"

use rule * from medsift as medsift_*
""")
    snakemake(tmp_path, "medsift_corpus", project=tmp_path)
    assert (tmp_path / "mined/results/corpus.parquet").exists()
    assert "medsift_rank_terms" in jobs(snakemake(tmp_path, "medsift_all", "-n", project=tmp_path))
