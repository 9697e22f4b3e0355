from pathlib import Path

import pytest
import yaml

from medsift.cli import PROFILES, STUDIES, main
from medsift.cli.arguments import read_request
from medsift.cli.running import Log, closing_lines
from medsift.core.errors import InputError
from medsift.settings import Settings, load_settings


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "passed"),
    [
        ("terms -c2 --configfile yeast", "terms -c2 --configfile {yeast}"),
        ("--configfile=yeast.yaml -n", "-n --cores all --configfile {yeast}"),
        ("-j1 --configfile workflow/studies/yeast.yaml mine", "-j1 --configfile {yeast} mine"),
        ("--profile slurm -d yeast", "--profile {slurm} --directory yeast"),
        ("--profile my-site --config a=b", "--profile my-site --config a=b"),
        ("", "--cores all"),
        ("my.yaml terms", "terms --cores all --configfile my.yaml"),
        ("--cores 2 yeast", "--cores 2 --configfile {yeast}"),
        ("-n mine", '-n --cores all --config corpus=["mine"]'),
        ("mine -c1 --config seeds=1", '-c1 --config seeds=1 corpus=["mine"]'),
        ("-c1 --until read tag", "-c1 --until read tag"),
        ("results/corpus.parquet --cores=1", "results/corpus.parquet --cores=1"),
    ],
)
def test_what_is_typed_becomes_snakemakes_arguments(typed, passed):
    Path("mine").write_text("seeds: 1")
    Path("my.yaml").write_text("seeds: 1")
    expected = [word.format(**STUDIES, **PROFILES) for word in passed.split()]
    assert read_request(typed.split()).for_snakemake() == expected


def test_a_users_own_file_wins():
    Path("yeast.yaml").write_text("seeds: 1")
    assert read_request(["yeast.yaml"]).studies == ["yeast.yaml"]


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
        read_request(["study.yaml"])


def test_init_writes_a_valid_study_and_overwrites_nothing():
    main(["init"])
    assert load_settings(yaml.safe_load(Path("study.yaml").read_text())) == Settings()
    Path("study.yaml").write_text("seeds: 1")
    with pytest.raises(SystemExit, match="File exists"):
        main(["init"])
    assert Path("study.yaml").read_text() == "seeds: 1"


def test_a_typed_path_starts_where_it_was_typed():
    Path("a.ris").touch()
    assert read_request(["a.ris", "-d", "elsewhere"]).corpus == [str(Path("a.ris").absolute())]


def test_a_misspelt_target_or_file_is_named():
    with pytest.raises(SystemExit, match="trems: there is no such file or target"):
        main(["run", "trems"])


@pytest.mark.parametrize(
    ("printed", "last"),
    [
        ("Job stats:\nError in rule tag:\nWorkflowError:", "step `tag` was killed"),
        ("LockException:\nError: Directory cannot be locked.", "with --unlock"),
        ("usage: snakemake\nsnakemake: error: unrecognized arguments: --x", "arguments: --x"),
        ("Job stats:\nError in rule read:\nmedsift: a.csv: is empty. Fix.", "a.csv: is empty"),
    ],
)
def test_a_failure_ends_with_its_cause(printed, last):
    log = Log(Path("run.log"))
    list(log.follow(printed.splitlines(keepends=True)))
    lines = closing_lines(log, succeeded=False, folder=Path())
    assert last in lines[-1]
    assert len(lines) <= 2
