from itertools import chain
from pathlib import Path

import pytest

from medsift.core.errors import InputError
from medsift.io.fetch.sources import local_path
from medsift.jobs import batches
from medsift.jobs.batches import plan_batches


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, size=10):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * size)
    return list(names)


def planned(*corpus):
    return list(plan_batches(corpus).values())


def test_entries_keep_their_order_and_globs_sort_by_name():
    make("z.xml", "m/b.xml", "m/a.xml")
    assert planned("z.xml", "m/*.xml") == [["z.xml"], ["m/a.xml"], ["m/b.xml"]]


def test_a_new_file_leaves_the_other_batches_as_they_were():
    make("b.xml", "c.xml")
    before = plan_batches(["*.xml"])
    make("a.xml", "d.xml")
    assert before.items() < plan_batches(["*.xml"]).items()


def test_files_of_one_name_in_two_folders_stay_apart():
    assert len(plan_batches(make("a/x.xml", "b/x.xml", "a/x.tsv", "é.xml", "ü.xml"))) == 5


def test_a_file_named_twice_is_read_where_it_comes_last():
    make("a.xml", "b.xml")
    assert planned("*.xml", "./a.xml") == [["b.xml"], ["a.xml"]]


@pytest.mark.parametrize("listed", [False, True])
def test_thousands_of_tiny_files_share_few_jobs_in_order(listed, monkeypatch):
    monkeypatch.setattr(batches, "PACK_BYTES", 8000)
    names = make(*(f"tiny/{n:04}.xml" for n in range(2000)))
    make("tiny/0999.xml", size=batches.SMALL_BYTES)
    plan = planned(*names) if listed else planned("tiny")
    assert list(chain(*plan)) == names
    assert list(map(len, plan)) == [800, 199, 1, 800, 200]


def test_an_update_does_not_join_another_entrys_pack():
    make(*(f"base/{n}.xml" for n in range(100)), "updates/1.xml")
    assert list(map(len, planned("base", "updates"))) == [100, 1]


def test_a_folder_of_texts_is_one_job():
    make("texts/1.txt", "texts/2.TXT", "texts/more/3.txt.gz")
    assert planned("texts") == [["texts"]]


def test_a_mirror_of_nlms_folder_gives_its_records():
    make("m/n1.xml.gz", "m/n1.xml.gz.md5", "m/README.txt", "m/.DS_Store")
    assert planned("m") == [["m/n1.xml.gz"]]


def test_a_name_with_brackets_is_not_a_glob():
    assert planned(*make("set [1].nbib")) == [["set [1].nbib"]]


def test_a_range_in_a_url_stands_for_each_number():
    site = "https://example.org/n"
    assert planned(site + "{09..10}.gz") == [[site + "09.gz"], [site + "10.gz"]]


def test_remote_sources_get_distinct_plain_paths():
    sources = ["pubmed:a b", "pubmed:a/b", "https://x.org/a%20b.gz?v=1", "https://x.org/a%20b.gz"]
    paths = [Path(local_path(source)) for source in sources]
    assert len(set(paths)) == 4
    assert [path.name for path in paths] == ["records.xml.gz"] * 2 + ["a_b.gz"] * 2


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("*.xml", "no file matches"),
        ("a.xml", "there is no such file"),
        ("empty", "it holds no files"),
        ("ftp://example.org/a.gz", "only http and https"),
        ("https://example.org/{2..1}", "the range is empty"),
    ],
)
def test_an_entry_that_gives_nothing_is_an_error(entry, problem):
    Path("empty").mkdir()
    with pytest.raises(InputError) as caught:
        plan_batches([entry])
    assert str(caught.value).startswith(f"{entry}: {problem}")
