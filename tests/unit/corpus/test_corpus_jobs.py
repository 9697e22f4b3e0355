import hashlib
import random

import pyarrow.parquet as pq
import pytest

from medsift.core.errors import InputError
from medsift.io.folders import text_root
from medsift.io.readers.record import Record
from medsift.jobs import records
from medsift.jobs.checksums import list_inputs
from medsift.jobs.corpus import write_corpus
from medsift.jobs.duplicates import find_survivors
from medsift.jobs.mesh import convert_mesh
from medsift.jobs.read import read_batch
from support.medline import article, article_set, deletion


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
    read_batch(files, output, folder / "checksums", folder / "tally", **options)
    return output


def documents(folder, batches, **options):
    find_survivors(batches, folder / "survivors", folder / "tally", **options)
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
    held = {}
    for record in history:
        held[record.id, record.version] = record
    best = {record.id: record for _, record in sorted(held.items()) if not record.deletion}
    kept = [record for record in history if best.get(record.id) is record and not record.retracted]
    return [(record.id, record.title) for record in kept]


@pytest.mark.parametrize("batches", [1, 3, 12])
def test_survivors_match_a_replay_however_the_records_are_split(tmp_path, monkeypatch, batches):
    monkeypatch.setattr(records, "SHARD", 7)
    draw = random.Random(0)
    history = [
        Record(str(draw.randrange(100)), str(n), version=draw.randint(1, 3))._replace(
            retracted=draw.random() < 0.1, deletion=draw.random() < 0.15
        )
        for n in range(300)
    ]
    paths = [tmp_path / f"{batches - n}.parquet" for n in range(batches)]  # Names run backwards.
    size = len(history) // batches
    for n, path in enumerate(paths):
        records.write_records(history[n * size : (n + 1) * size], path)
    assert documents(tmp_path, paths, workers=2) == replay(history)


def test_no_batches_give_an_empty_corpus(tmp_path):
    assert documents(tmp_path, []) == []


def test_one_id_for_many_texts_is_refused_but_copies_of_one_text_are_not(tmp_path):
    copies = write(tmp_path / "a.csv", "pmid,title\n" + "7,Same\n" * 9)
    assert documents(tmp_path, [read(tmp_path, [copies])]) == [("7", "Same")]
    filled = write(tmp_path / "b.csv", "pmid,title\n" + "".join(f"0,T{n}\n" for n in range(5)))
    batches = [read(tmp_path, [file], file.stem) for file in (copies, filled)]
    with pytest.raises(InputError, match=r"b\.csv: gives the id '0' to 5 different texts"):
        documents(tmp_path, batches, sources=["a.csv", "b.csv"])


def test_a_table_in_another_encoding_is_refused(tmp_path):
    table = tmp_path / "a.csv"
    table.write_bytes(("title\n" + "Sjögren’s syndrome\n" * 4).encode("cp1252"))
    with pytest.raises(InputError, match=r"is not UTF-8.*4 records.*CSV UTF-8"):
        read(tmp_path, [table])


def test_every_row_is_accounted_for(tmp_path):
    table = tmp_path / "a.tsv"
    table.write_bytes(b"id\ttitle\tabstract\n1\tT\tA\n2\tT\t\n3\t\t\n4\tT\tcaf\xe9\n")
    assert [row["id"] for row in rows(read(tmp_path, [table]))] == ["1", "2", "4"]
    assert counts(tmp_path / "tally") == {
        ("read", ""): 4,
        ("kept", ""): 1,
        ("kept", "title only"): 1,
        ("kept", "with damaged characters (if many, save the file as UTF-8)"): 1,
        ("dropped", "no title and no abstract"): 1,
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


def test_inputs_are_listed_with_checksums_under_the_studys_names(tmp_path):
    corpus = write(tmp_path / "a.tsv", "abstract\nText.\n")
    mesh = write(tmp_path / "trees", "Liver;A03.620\n")
    read(tmp_path, [corpus])
    names = {str(mesh): "https://example.org/trees"}
    list_inputs([tmp_path / "checksums"], [mesh], ["mesh"], names, tmp_path / "inputs")
    assert [list(row.values()) for row in rows(tmp_path / "inputs")] == [
        ["corpus", str(corpus), 15, hashlib.sha256(corpus.read_bytes()).hexdigest()],
        ["mesh", names[str(mesh)], 14, hashlib.sha256(mesh.read_bytes()).hexdigest()],
    ]


def test_mesh_is_converted_and_counted(tmp_path):
    source = write(tmp_path / "mesh.csv", "heading,tree_numbers\nLiver,A03.620\nMale,\n")
    convert_mesh(source, tmp_path / "mesh", tmp_path / "tally")
    assert [row["heading"] for row in rows(tmp_path / "mesh")] == ["Liver", "Male"]
    assert counts(tmp_path / "tally")["kept", "no tree number"] == 1


def test_two_tables_that_number_their_rows_do_not_replace_each_other(tmp_path):
    def numbered(name, topic):
        lines = "".join(f"{row},On {topic} {row}.\n" for row in range(1, 31))
        return read(tmp_path, [write(tmp_path / f"{name}.csv", "id,abstract\n" + lines)], name)

    yeast, copy, mice = numbered("a", "yeast"), numbered("b", "yeast"), numbered("c", "mice")
    assert len(documents(tmp_path, [yeast, copy])) == 30
    with pytest.raises(InputError, match=r"c\.csv: has row numbers for ids, as a\.csv has"):
        documents(tmp_path, [yeast, mice], sources=["a.csv", "c.csv"])
