"""The jobs that count terms in one batch of tagged text."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.runs import Runs
from medsift.annotation.terms.settings import TermSettings
from medsift.core.arrays import encode
from medsift.core.parallel import map_in_order
from medsift.core.progress import progress
from medsift.jobs.survivors import read_survivors
from medsift.jobs.token_store import read_tokens
from medsift.terminology import forms as written_forms
from medsift.text.keys import paired
from medsift.text.tokens import Tokens

CountShard = Callable[[Runs, TermSettings], pa.Table]
OCCURRENCES = pa.schema([("document", pa.string()), ("key", pa.uint64()), ("count", pa.int32())])


def write_forms(forms: Path, workers: int = 1, **sources: Any) -> None:
    _count_batch(written_forms.count_forms, written_forms.SCHEMA, forms, workers=workers, **sources)


def write_occurrences(occurrences: Path, workers: int = 1, **sources: Any) -> None:
    _count_batch(count_occurrences, OCCURRENCES, occurrences, workers=workers, **sources)


def count_occurrences(runs: Runs, settings: TermSettings) -> pa.Table:
    """How often each document has each term."""
    _, spans = written_forms.find_occurrences(runs, settings)
    document = runs.tokens.document[runs.position[spans.starts]]
    pair, first = encode(paired(spans.key, document))
    columns = [runs.tokens.ids.take(document[first]), spans.key[first], np.bincount(pair)]
    return pa.table(columns, schema=OCCURRENCES)


def _count_batch(
    counter: CountShard,
    schema: pa.Schema,
    output: Path,
    *,
    tokens: Path,
    definitions: Path,
    survivors: Path,
    lexicon: Path,
    settings: dict[str, Any],
    workers: int,
) -> None:
    glossary = Glossary.of(pq.ParquetFile(lexicon).read())
    count = partial(_count_shard, counter, glossary, TermSettings(**settings))
    # Keys do not compress, and trying takes longer than writing them.
    options = {
        "compression": {"text": "lz4"},
        "use_dictionary": [*written_forms.COUNTS, "kind", "document"],
    }
    with pq.ParquetWriter(output, schema, write_statistics=False, **options) as writer:
        shards = progress(_shards(tokens, definitions, survivors), "counting terms", unit="shard")
        for table in map_in_order(count, shards, workers):
            writer.write_table(table)


def _count_shard(
    counter: CountShard, glossary: Glossary, settings: TermSettings, shard: tuple[Tokens, pa.Table]
) -> pa.Table:
    return counter(Runs.of(*shard, glossary, settings), settings)


def _shards(tokens: Path, definitions: Path, survivors: Path) -> Iterator[tuple[Tokens, pa.Table]]:
    """Each shard's surviving documents, with their acronym definitions."""
    keep = read_survivors(survivors, tokens.stem)
    acronyms = pq.ParquetFile(definitions).read(["row", "short", "meaning", "fit"])
    acronyms = acronyms.filter(keep[acronyms["row"].to_numpy()])
    row = (np.cumsum(keep) - 1)[acronyms["row"].to_numpy()]
    for shard in read_tokens([tokens], survivors):
        own = np.flatnonzero((row >= 0) & (row < len(shard.ids)))
        yield shard, acronyms.take(own).set_column(0, "row", [row[own]])
        row -= len(shard.ids)
