import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import medsift
from medsift.core.errors import InputError
from medsift.io.folders import text_root
from medsift.io.readers import record as record_module
from medsift.jobs.corpus import find_survivors, read_batch, write_corpus
from medsift.jobs.survivors import read_by_shard, read_documents
from medsift.jobs.tagging import tag_batch
from medsift.jobs.token_store import read_tokens
from support.medline import article, article_set, deletion, medline_record


def rows(path):
    return pq.ParquetFile(path).read().to_pylist()


def counts(path):
    return {(row["outcome"], row["reason"]): row["count"] for row in rows(path)}


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(content, encoding="utf-8")
    return path


def read(folder, files, name="batch", **options):
    output = folder / f"{name}.parquet"
    read_batch(files, output, folder / "tally", **options)
    return output


def documents(folder, batches, **options):
    find_survivors(
        batches, *(folder / name for name in ("survivors", "merges", "tsv", "tally")), **options
    )
    write_corpus(batches, folder / "survivors", folder / "corpus")
    return [(row["id"], row["title"]) for row in rows(folder / "corpus")]


@pytest.fixture
def baseline_and_update(tmp_path):
    baseline = article_set(
        *(article(1, "old"), article(2, "deleted"), article(3, "second version", version=2)),
        *(article(4, "sound at first"), article(5, "untouched")),
    )
    update = article_set(
        *(article(1, "new"), article(3, "first version"), article(4, "RETRACTED: unsound")),
        deletion(2, 99),
    )
    files = [write(tmp_path / "a.xml", baseline), write(tmp_path / "b.xml", update)]
    return [read(tmp_path, [file], file.stem) for file in files]


def test_updates_replace_delete_and_retract(tmp_path, baseline_and_update):
    survivors = documents(tmp_path, baseline_and_update)
    assert survivors == [("3", "second version"), ("5", "untouched"), ("1", "new")]
    assert counts(tmp_path / "tally") == {
        ("read", ""): 8,
        ("kept", ""): 3,
        ("dropped", "deleted by a later update"): 1,
        ("dropped", "replaced by a later record with the same id"): 2,
        ("dropped", "superseded by a higher version"): 1,
        ("dropped", "retracted"): 1,
    }


def test_retracted_papers_can_be_kept(tmp_path, baseline_and_update):
    survivors = documents(tmp_path, baseline_and_update, keep_retracted=True)
    assert ("4", "RETRACTED: unsound") in survivors


def replay(history):
    """The survivors, by applying one record at a time."""
    held = {(pmid, version): title for pmid, version, title in history}
    best = {pmid: title for (pmid, _), title in sorted(held.items()) if title}
    kept = [(str(pmid), title) for pmid, _, title in history if title and best.get(pmid) == title]
    return [(pmid, title) for pmid, title in kept if not title.startswith("RETRACTED")]


@pytest.mark.parametrize("batches", [1, 3, 12])
def test_survivors_match_a_replay_however_the_records_are_split(tmp_path, monkeypatch, batches):
    monkeypatch.setattr(record_module, "SHARD", 7)
    draw = random.Random(0)
    history = [
        (
            draw.randint(1, 100),
            draw.randint(1, 3),
            draw.choice([f"{n}"] * 7 + [f"RETRACTED: {n}", ""]),
        )
        for n in range(300)
    ]
    xml = [
        article(pmid, title, version=version)
        if title
        else deletion(pmid).replace('"1"', f'"{version}"')
        for pmid, version, title in history
    ]
    size = len(history) // batches
    files = [
        write(tmp_path / f"{n}.xml", article_set(*xml[n * size :][:size])) for n in range(batches)
    ]
    paths = [read(tmp_path, [file], batches - n) for n, file in enumerate(files)]
    assert documents(tmp_path, paths) == replay(history)


def test_no_batches_give_an_empty_corpus(tmp_path):
    assert documents(tmp_path, []) == []


def test_one_id_for_many_texts_is_refused_but_copies_of_one_text_are_not(tmp_path):
    copies = write(tmp_path / "a.csv", "pmid,title\n" + "7,Same\n" * 9)
    assert documents(tmp_path, [read(tmp_path, [copies])]) == [("7", "Same")]
    filled = write(tmp_path / "b.csv", "pmid,title\n" + "".join(f"99,T{n}\n" for n in range(5)))
    batches = [read(tmp_path, [file], file.stem) for file in (copies, filled)]
    with pytest.raises(InputError, match=r"b\.csv: gives the id '99' to 5 different texts"):
        documents(tmp_path, batches)


def test_every_row_is_accounted_for(tmp_path):
    table = tmp_path / "a.tsv"
    table.write_text("id\ttitle\tabstract\tnote\n1\tT\tA\n2\tT\t\n3\t\t\n\t\t\tx\n\t\t\t\n")
    assert [row["id"] for row in rows(read(tmp_path, [table]))] == ["1", "2"]
    assert counts(tmp_path / "tally") == {
        ("read", ""): 4,
        ("kept", ""): 1,
        ("kept", "title only"): 1,
        ("dropped", "no title and no abstract"): 2,
    }


@pytest.mark.parametrize("content", ["", "pmid,abstract\n", article_set()])
def test_a_file_without_records_is_refused(tmp_path, content):
    with pytest.raises(InputError, match=r"a\.txt: (is empty|holds no record)"):
        read(tmp_path, [write(tmp_path / "a.txt", content)])


def test_text_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    for name in ("cases/1.txt", "cases/30001.txt", "cases/.hidden", "controls/1.txt"):
        write(tmp_path / name, "Text.")
    write(tmp_path / "controls/2.txt", "\n")
    folders = [tmp_path / "cases", tmp_path / "controls"]
    output = read(tmp_path, folders, text_root=text_root(map(str, folders)))
    assert [row["id"] for row in rows(output)] == ["cases/1", "30001", "controls/1"]
    assert counts(tmp_path / "tally")["dropped", "empty text file"] == 1


def test_row_numbers_are_fine_as_ids_but_not_as_pmids(tmp_path):
    def numbered(name, topic, column):
        lines = "".join(f"{row},On {topic} {row}.\n" for row in range(1, 31))
        return write(tmp_path / f"{name}.csv", f"{column},abstract\n{lines}")

    files = [numbered(*each, "id") for each in [("a", "yeast"), ("b", "yeast"), ("c", "mice")]]
    found = medsift.read_abstracts(files)
    assert list(found.id) == [f"{start}{row}" for start in ("", "c:") for row in range(1, 31)]
    with pytest.raises(InputError, match=r"e\.csv: has row numbers for PMIDs, as .*d\.csv has"):
        medsift.read_abstracts(numbered("d", "yeast", "pmid"), numbered("e", "mice", "pmid"))


@pytest.fixture
def two_databases(tmp_path, monkeypatch):
    """PubMed has the PMID, the year and the headings, and the other database the abstract."""
    monkeypatch.setattr(record_module, "SHARD", 2)
    fields = [("DP", 2019), ("TI", "Liver"), ("AID", "10.1/A [doi]"), ("MH", "Mice")]
    pubmed = medline_record(("PMID", 7), *fields) + medline_record(("PMID", 8), ("TI", "Lung"))
    other = (
        "id,title,abstract,doi\n8,Heart,,\nx,Kidney,,\nx,Kidney,Failed.,\ny,LIVER,Scarred.,10.1/a\n"
    )
    return [write(tmp_path / "pubmed.nbib", pubmed), write(tmp_path / "other.csv", other)]


def test_the_jobs_and_the_api_give_the_same_corpus(tmp_path, two_databases):
    documents(tmp_path, [read(tmp_path, [file], file.stem) for file in two_databases])
    assert [tuple(row.values()) for row in rows(tmp_path / "corpus")] == [
        ("8", "Lung", "", None, []),
        ("other:8", "Heart", "", None, []),
        ("x", "Kidney", "Failed.", None, []),
        ("7", "LIVER", "Scarred.", 2019, ["Mice"]),
    ]
    assert pa.table(medsift.read_abstracts(*two_databases)).to_pylist() == rows(tmp_path / "corpus")
    assert (tmp_path / "tsv").read_text().splitlines() == [
        "document\tmerged_id\ttitle\tfile\treason",
        f"7\t7\tLiver\t{two_databases[0]}\tsame DOI as another record",
        f"x\tx\tKidney\t{two_databases[1]}\tsame id and text as another record",
    ]


def test_every_loader_gives_the_final_ids_by_shard(tmp_path, two_databases):
    records = [read(tmp_path, [file], file.stem) for file in two_databases]
    documents(tmp_path, records)
    tokens, tables = (
        [tmp_path / kind / path.name for path in records] for kind in ("tokens", "own")
    )
    for path, tagged, table in zip(records, tokens, tables, strict=True):
        tag_batch(path, write(tagged, ""))
        titles = pq.read_table(path)["title"]
        pq.write_table(pa.table({"row": range(len(titles)), "title": titles}), write(table, ""))
    survivors = tmp_path / "survivors"
    expected = [["8"], ["other:8"], ["x", "7"]]
    shards = list(read_documents(records, survivors))
    assert [shard["id"].to_pylist() for shard in shards] == expected
    assert [shard.ids.to_pylist() for shard in read_tokens(tokens, survivors)] == expected
    for shard, own in zip(shards, read_by_shard(tables, survivors), strict=True):
        assert own.to_pydict() == {
            "row": list(range(len(shard))),
            "document": shard["id"].to_pylist(),
            "title": shard["title"].to_pylist(),
        }
    assert (shards[-1]["year"].to_pylist(), sum(map(len, shards))) == ([None, 2019], 4)
