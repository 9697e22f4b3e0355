import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.jobs import survivors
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


@pytest.mark.parametrize(
    ("count", "shard", "workers"), [(5, 9, 1), (5, 1, 1), (5, 2, 2), (0, 9, 2)]
)
def test_survivors_come_back_as_tagged(tokens_of, tmp_path, count, shard, workers):
    records, tokens, kept = (tmp_path / f"{name}.parquet" for name in ("records", "batch", "kept"))
    table = pa.table({"id": list("01234"), "title": [""] * 5, "abstract": ABSTRACTS})[:count]
    pq.write_table(table, records, row_group_size=shard)
    keep = [True, True, True, False, True][:count]
    pq.write_table(pa.table([["batch"], [keep]], survivors.SCHEMA), kept)
    tag_batch(records, tokens, workers)
    expected = [row for row in columns([tag(tokens_of(*ABSTRACTS[:count]))]) if row[0] != "3"]
    assert columns(read_tokens([tokens], kept)) == expected
