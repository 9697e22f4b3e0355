import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.core.errors import InputError
from medsift.core.gene_records import GeneList, Name
from medsift.genes.catalogue.register import name_table
from medsift.jobs.acronyms import write_definitions
from medsift.jobs.mentions import write_mentions
from medsift.jobs.token_store import write_tokens
from medsift.text.tokeniser import tokenise
from support.corpus import write_survivors

NAMES = [Name("G1", "ZIG1", "symbol"), Name("G1", "zigzag 1", "name"), Name("G2", "ring", "symbol")]


def run_job(folder, records):
    """`records` are an id, an abstract and whether the record survives."""
    ids, abstracts, keep = map(list, zip(*records, strict=True))
    table = pa.table({"id": ids, "title": [""] * len(ids), "abstract": abstracts})
    pq.write_table(table, folder / "records")
    write_definitions(folder / "records", folder / "definitions", folder / "species")
    write_tokens([tokenise(*table.columns)], folder / "batch")
    final = [name if kept else None for name, kept in zip(ids, keep, strict=True)]
    write_survivors(folder / "survivors", {"batch": final})
    (folder / "definitions").rename(folder / "batch.definitions")
    pq.write_table(name_table(GeneList(NAMES, {}, None), {}), folder / "names")
    files = ("survivors", "names", "mentions", "aliases", "aliases_parquet", "tally")
    write_mentions(
        tokens=[folder / "batch"],
        definitions=[folder / "batch.definitions"],
        exclude=[],
        pins={},
        **{name: folder / name for name in files},
    )


def test_the_job_writes_mentions_aliases_and_counts(tmp_path):
    replaced = ("1", "Zinc induced growth 1 (ZIG1) was withdrawn.", False)
    run_job(tmp_path, [replaced, ("1", "Zig1p is no ring.", True), ("2", "See zig1-2.", True)])

    assert pd.read_parquet(tmp_path / "mentions").iloc[:, :-1].to_numpy().tolist() == [
        ["G1", "1", 0, "Zig1p", "ZIG1", 1, 6],
        ["G1", "2", 0, "zig1", "ZIG1", 5, 9],
    ]
    assert (tmp_path / "aliases").read_text().splitlines()[1:] == [
        "ZIG1\tmatched\t\tG1\tZIG1\t2\t2\tZig1p\t1",
        "ring\trefused\ta common word or a description\tG2\tring\t1\t1\tring\t1",
    ]
    tally = pd.read_parquet(tmp_path / "tally").groupby(["item", "outcome"])["count"].sum()
    assert tally["candidate mentions"].to_dict() == {"read": 3, "kept": 2, "dropped": 1}
    assert tally["genes"].to_dict() == {"read": 2, "kept": 1, "dropped": 1}


@pytest.mark.parametrize("abstract", ["BRCA2 is not here.", "BRCA2."])
def test_no_mention_is_an_error_that_shows_both_sides(tmp_path, abstract):
    with pytest.raises(InputError, match=r"G1 \(ZIG1\).*BRCA2"):
        run_job(tmp_path, [("1", abstract, True)])
    assert not (tmp_path / "mentions").exists()


def test_a_shard_with_no_survivor_is_no_crash(tmp_path):
    with pytest.raises(InputError, match="no gene is mentioned"):
        run_job(tmp_path, [("1", "ZIG1 acts.", False)])
