import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.acronyms import stage
from medsift.corpus import survivors

BATCHES = {
    "first": [
        ("1", "In nitric oxide (NO).", True),
        ("2", "Nothing here.", True),
        ("3", "In multiple sclerosis (MS).", False),
        ("4", "In the wild type (WT).", True),
    ],
    "empty": [],
    "last": [("3", "By mass spectrometry (MS).", True)],
}


@pytest.mark.parametrize("workers", [1, 2])
def test_only_surviving_records_are_merged_in_corpus_order(tmp_path, monkeypatch, workers):
    monkeypatch.setattr(stage, "TEXTS_AT_ONCE", 3)
    schema = pa.schema([(name, pa.string()) for name in ("id", "title", "abstract")])
    paths = [tmp_path / f"{batch}.parquet" for batch in BATCHES]
    for path, records in zip(paths, BATCHES.values(), strict=True):
        rows = [{"id": pmid, "title": "", "abstract": text} for pmid, text, _ in records]
        pq.write_table(pa.Table.from_pylist(rows, schema), tmp_path / "records")
        stage.write_definitions(tmp_path / "records", path, workers)
    keep = [[record[2] for record in records] for records in BATCHES.values()]
    pq.write_table(pa.table([list(BATCHES), keep], schema=survivors.SCHEMA), tmp_path / "survivors")

    stage.merge_definitions(
        paths, *(tmp_path / name for name in ("survivors", "all", "tsv", "tally"))
    )

    assert (tmp_path / "tsv").read_text().splitlines() == [
        "document\tshort\tlong",
        "1\tNO\tnitric oxide",
        "4\tWT\twild type",
        "3\tMS\tmass spectrometry",
    ]
    tally = pq.read_table(tmp_path / "tally").to_pylist()
    assert {row["outcome"]: row["count"] for row in tally} == {"read": 4, "kept": 3, "dropped": 1}
