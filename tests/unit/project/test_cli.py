from pathlib import Path

import pytest
import yaml

from medsift.cli import PROFILES, STUDIES, main, with_shipped_paths
from medsift.core.errors import InputError
from medsift.settings import Settings, load_settings


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("terms -c2 --configfile yeast", "terms -c2 --configfile {yeast}"),
        ("--configfile=yeast.yaml -n", "--configfile={yeast} -n"),
        ("--configfile workflow/studies/yeast.yaml mine", "--configfile {yeast} mine"),
        ("--profile slurm -d yeast", "--profile {slurm} -d yeast"),
        ("--profile my-site --config a=b", "--profile my-site --config a=b"),
    ],
)
def test_shipped_names_become_paths(typed, passed):
    Path("mine").write_text("seeds: 1")
    expected = [word.format(**STUDIES, **PROFILES) for word in passed.split()]
    assert list(with_shipped_paths(typed.split())) == expected


def test_a_users_own_file_wins():
    Path("yeast.yaml").write_text("seeds: 1")
    assert list(with_shipped_paths(["--configfile", "yeast.yaml"]))[1] == "yeast.yaml"


def test_a_missing_study_lists_the_shipped_ones():
    with pytest.raises(SystemExit, match=r"yaest: there is no such study.*pubmed-sample, yeast"):
        main(["run", "--configfile", "yaest"])


@pytest.mark.parametrize(
    ("text", "encoding", "problem"),
    [
        ("seeds: 1\ncorpus: *.xml", "utf-8", "not valid YAML at line 2"),
        ("genes:\n\tlabels: a.gaf", "utf-8", "not valid YAML at line 2"),
        ("corpus: [a.xml\nseeds: 1", "utf-8", "not valid YAML at line 1"),
        ("corpus:a.xml", "utf-8", "holds no setting"),
        ("# Nothing yet.", "utf-8", "holds no setting"),
        ("corpus: a.xml", "utf-16", "not UTF-8"),
        ("corpus: a.xml\nseeds: 1\ncorpus: []", "utf-8-sig", "`corpus` twice, on lines 1 and 3"),
        ("genes:\n  classes: a\n  classes: b", "utf-8", "`classes` twice"),
    ],
)
def test_a_faulty_study_file_is_explained(text, encoding, problem):
    Path("study.yaml").write_text(text, encoding)
    with pytest.raises(InputError, match=f"study.yaml: .*{problem}"):
        list(with_shipped_paths(["--configfile", "study.yaml"]))


def test_init_writes_a_valid_study_and_overwrites_nothing():
    main(["init"])
    assert load_settings(yaml.safe_load(Path("study.yaml").read_text())) == Settings()
    Path("study.yaml").write_text("seeds: 1")
    with pytest.raises(SystemExit, match="File exists"):
        main(["init"])
    assert Path("study.yaml").read_text() == "seeds: 1"
