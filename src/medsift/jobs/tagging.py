"""The tagging job: a batch of records in, its tagged tokens out."""

from functools import partial
from pathlib import Path

import pyarrow.parquet as pq

from medsift.core.parallel import map_in_order
from medsift.core.progress import progress
from medsift.jobs.token_store import write_tokens
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens


def tag_batch(records: Path, tokens: Path, workers: int = 1) -> None:
    """Write one shard of tokens for each row group of the records."""
    shards = range(pq.read_metadata(records).num_row_groups)
    tagged = map_in_order(partial(_tag_shard, records), shards, min(workers, len(shards)))
    write_tokens(progress(tagged, "Tagging", total=len(shards), unit="shard"), tokens)


def _tag_shard(records: Path, shard: int) -> Tokens:
    columns = ["id", "title", "abstract"]
    table = pq.ParquetFile(records).read_row_group(shard, columns, use_threads=False)
    return tag(tokenise(*table.columns))
