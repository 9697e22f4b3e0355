import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.jobs import acronyms as stage
from medsift.jobs import survivors

BATCHES = {
    "first": [
        ("1", "In nitric oxide (NO).", True),
        ("2", "Zea mays is Z. mays.", True),
        ("3", "In multiple sclerosis (MS), Mus musculus is M. musculus.", False),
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
    (tmp_path / "species").mkdir()
    species = {path: tmp_path / "species" / path.name for path in paths}
    for path, records in zip(paths, BATCHES.values(), strict=True):
        rows = [{"id": pmid, "title": "", "abstract": text} for pmid, text, _ in records]
        pq.write_table(pa.Table.from_pylist(rows, schema), tmp_path / "records")
        stage.write_definitions(tmp_path / "records", path, species[path], workers)
    keep = [[record[2] for record in records] for records in BATCHES.values()]
    pq.write_table(pa.table([list(BATCHES), keep], schema=survivors.SCHEMA), tmp_path / "survivors")

    files = [tmp_path / name for name in ("survivors", "all", "names", "tsv", "tally")]
    stage.merge_definitions(paths, list(species.values()), *files)

    assert (tmp_path / "tsv").read_text().splitlines() == [
        "document\tshort\tlong",
        "1\tNO\tnitric oxide",
        "4\tWT\twild type",
        "3\tMS\tmass spectrometry",
    ]
    assert pq.read_table(tmp_path / "names")["long"].to_pylist() == ["Zea mays"]
    tally = pq.read_table(tmp_path / "tally").to_pylist()
    assert {row["outcome"]: row["count"] for row in tally} == {"read": 4, "kept": 3, "dropped": 1}
