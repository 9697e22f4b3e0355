import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.io.duplicates import Survivors
from medsift.jobs.survivors import write_survivors
from medsift.jobs.tagging import tag_batch
from medsift.jobs.token_store import read_tokens
from medsift.text.tagger import tag

ABSTRACTS = [
    "Roots grew. So did leaves.",
    "",
    "IL-2 (5 µg) binds.",
    "Replaced later",
    "E. coli died",
]


def columns(shards):
    return [
        row
        for tokens in shards
        for row in zip(
            tokens.ids.take(tokens.document).to_pylist(),
            tokens.words.take(tokens.word).to_pylist(),
            *(tokens.spaced, tokens.opens_sentence, tokens.tag),
            strict=True,
        )
    ]


def without_3(ids):
    keep = ids.to_numpy() != "3"
    unknown = [None] * keep.sum()
    years, headings = pa.array(unknown, pa.int16()), pa.array(unknown, pa.list_(pa.string()))
    return Survivors(keep, ids.filter(keep).combine_chunks(), years, headings)


@pytest.mark.parametrize(
    ("count", "shard", "workers"), [(5, 9, 1), (5, 1, 1), (5, 2, 2), (0, 9, 2)]
)
def test_survivors_come_back_as_tagged(tokens_of, tmp_path, count, shard, workers):
    records, tokens, kept = (tmp_path / f"{name}.parquet" for name in ("records", "batch", "kept"))
    table = pa.table({"id": list("01234"), "title": [""] * 5, "abstract": ABSTRACTS})[:count]
    pq.write_table(table, records, row_group_size=shard)
    shards = [without_3(table["id"][at : at + shard]) for at in range(0, count or 1, shard)]
    write_survivors(iter(shards), {"batch": len(shards)}, kept)
    tag_batch(records, tokens, workers)
    expected = [row for row in columns([tag(tokens_of(*ABSTRACTS[:count]))]) if row[0] != "3"]
    assert columns(read_tokens([tokens], kept)) == expected
