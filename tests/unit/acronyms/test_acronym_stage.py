import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.jobs import acronyms as stage
from support.corpus import write_survivors

BATCHES = {
    "first": [
        ("1", "In nitric oxide (NO).", "1"),
        ("2", "Zea mays is Z. mays.", "2"),
        ("3", "In multiple sclerosis (MS), Mus musculus is M. musculus.", None),
        ("4", "In the wild type (WT).", "40"),
    ],
    "empty": [],
    "last": [("3", "By mass spectrometry (MS).", "3")],
}


@pytest.mark.parametrize("workers", [1, 2])
def test_only_surviving_records_are_merged_in_corpus_order(tmp_path, workers):
    schema = pa.schema([(name, pa.string()) for name in ("id", "title", "abstract")])
    paths = [tmp_path / f"{batch}.parquet" for batch in BATCHES]
    (tmp_path / "species").mkdir()
    species = {path: tmp_path / "species" / path.name for path in paths}
    for path, records in zip(paths, BATCHES.values(), strict=True):
        rows = [{"id": pmid, "title": "", "abstract": text} for pmid, text, _ in records]
        pq.write_table(pa.Table.from_pylist(rows, schema), tmp_path / "records", 3)
        stage.write_definitions(tmp_path / "records", path, species[path], workers)
    final_ids = {batch: [each[2] for each in records] for batch, records in BATCHES.items()}
    write_survivors(tmp_path / "survivors", final_ids, shard=3)

    files = [tmp_path / name for name in ("survivors", "all", "tsv", "tally")]
    stage.merge_definitions(paths, *files)

    assert (tmp_path / "tsv").read_text().splitlines() == [
        "document\tshort\tlong",
        "1\tNO\tnitric oxide",
        "40\tWT\twild type",
        "3\tMS\tmass spectrometry",
    ]
    assert pq.read_table(species[paths[0]])["long"].to_pylist() == ["Zea mays", "Mus musculus"]
    tally = pq.read_table(tmp_path / "tally").to_pylist()
    assert {row["outcome"]: row["count"] for row in tally} == {"read": 4, "kept": 3, "dropped": 1}
