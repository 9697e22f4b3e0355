"""Results always match the study, whatever happened to the folder before."""

import os
import random
import shutil
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

from support.medline import article
from support.running import differences, example_articles, medsift, snakemake, write_articles

ARTICLES = example_articles()
LONG_AGO = (10**9, 10**9)


class Folder:
    """A user's folder, and the things that happen to it."""

    def __init__(self, path, seed):
        self.path, self.random = path, random.Random(seed)
        self.study = {"corpus": ["in/*.xml"], "terms": {}}
        self.write("in/{a} first.xml")
        self.write("in/second.xml")

    def write(self, name):
        write_articles(self.path / name, self.random.sample(ARTICLES, 12))
        os.utime(self.path / name, LONG_AGO)

    def run(self, target, **options):
        return snakemake(self.path, target, study=self.study, **options)

    def replace_a_file_by_an_older_one(self):
        self.write("in/{a} first.xml")

    def edit_a_file_keeping_its_size_and_date(self):
        file = self.path / "in/{a} first.xml"
        file.write_text(file.read_text().replace(" cell", " wall"))
        os.utime(file, LONG_AGO)

    def add_a_file(self):
        self.write("in/third.xml")

    def remove_a_file(self):
        (self.path / "in/second.xml").unlink()

    def change_a_setting(self):
        self.study["terms"]["max_words"] = self.random.randint(2, 3)

    def delete_a_result(self):
        (self.path / "results/terms/acronyms.tsv").unlink(missing_ok=True)

    def fail(self):
        (bad := self.path / "in/bad.xml").write_text("<html></html>")
        before = (self.path / "results/settings.yaml").read_text()
        snakemake(self.path, "terms", study=self.study | {"seeds": 9}, succeeds=False)
        assert (self.path / "results/settings.yaml").read_text() == before
        bad.unlink()


EVENTS = [
    Folder.replace_a_file_by_an_older_one,
    Folder.edit_a_file_keeping_its_size_and_date,
    Folder.add_a_file,
    Folder.remove_a_file,
    Folder.change_a_setting,
    Folder.delete_a_result,
    Folder.fail,
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEDSIFT_HISTORIES", "1"))))
def test_after_any_history_a_run_equals_a_cold_run(tmp_path, seed):
    used = Folder(tmp_path / "used", seed)
    used.run("terms")
    events = used.random.sample(EVENTS, len(EVENTS))
    for number, some in enumerate([events[:2], events[2:4], events[4:]]):
        for event in some:
            event(used)
        if used.random.random() < 0.5:
            shutil.rmtree(used.path / ".snakemake")
        if used.random.random() < 0.5:
            used.run("acronyms")
        used.run("terms")
        cold = tmp_path / f"cold{number}"
        shutil.copytree(used.path / "in", cold / "in")
        snakemake(cold, "terms", study=used.study)
        assert differences(used.path, cold) == [], [event.__name__ for event in some]


def test_what_the_study_did_not_make_is_moved_and_the_rest_stays(tmp_path):
    folder = Folder(tmp_path, 0)
    folder.run("acronyms")
    results = tmp_path / "results"
    acronyms = (results / "terms/acronyms.tsv").read_bytes()
    (results / "genes").mkdir()
    (results / "genes/suggestions.tsv").write_text("from another study")
    (results / "accounting/old_rule.parquet").touch()
    (results / "terms/notes.txt").write_text("mine")

    folder.study["seeds"] = 2
    assert "earlier-results" in folder.run("corpus")
    (first,) = (tmp_path / "earlier-results").iterdir()
    assert (first / "genes/suggestions.tsv").read_text() == "from another study"
    assert yaml.safe_load((first / "settings.yaml").read_text())["seeds"] == 5
    assert not (results / "genes").exists()
    assert (first / "accounting/old_rule.parquet").exists()
    assert (results / "terms/acronyms.tsv").read_bytes() == acronyms

    folder.replace_a_file_by_an_older_one()
    folder.run("corpus")
    assert [path.name for path in (results / "terms").iterdir()] == ["notes.txt"]
    (moved,) = tmp_path.glob("earlier-results/*/terms/acronyms.tsv")
    assert moved.read_bytes() == acronyms


def test_refresh_repeats_a_search_and_a_failed_one_loses_nothing(tmp_path, server):
    def ids():
        return pq.read_table(tmp_path / "results/corpus.parquet")["id"].to_pylist()

    server.records = {1: article(1, "Yeast", "Cell cycle")}
    study = {"corpus": "pubmed:yeast", "fetch": {"eutils": server.url, "pause": 0, "attempts": 1}}
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
    medsift(tmp_path, "run", "corpus", "study.yaml")
    server.records[2] = article(2, "Meiosis", "Spores")
    server.faults["/efetch.fcgi"] += [500]
    medsift(tmp_path, "refresh", "corpus", "study.yaml", succeeds=False)
    assert "nothing has changed" in medsift(tmp_path, "run", "corpus", "study.yaml")
    assert ids() == ["1"]
    medsift(tmp_path, "refresh", "corpus", "study.yaml")
    assert ids() == ["1", "2"]
    listed = pq.read_table(tmp_path / "results/work/inputs.parquet").to_pylist()[0]
    assert (listed["file"], listed["downloaded"]) == ("pubmed:yeast", date.today().isoformat())


@pytest.mark.usefixtures("loopback_only")
def test_a_study_and_downloads_of_format_version_1_still_run(tmp_path):
    """The folder was written by the first release: `medsift init`, a download and a search."""
    folder = shutil.copytree(Path(__file__).with_name("version1"), tmp_path / "run")
    before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    medsift(folder, "run", "corpus", "--cores", "2", "--configfile", "study.yaml")
    assert pq.read_table(folder / "results/corpus.parquet")["id"].to_pylist() == ["11", "21", "22"]
    assert {file: file.read_bytes() for file in before} == before
