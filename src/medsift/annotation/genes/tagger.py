"""Gene mentions as spans."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.genes.forms import Judge
from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.matcher import Shard, match_names
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.bundled import BUNDLED_MESH
from medsift.text import spans


def gene_spans(shards: Iterable[Shard], names: pa.Table) -> pa.Table:
    """The genes that these documents mention. `names` is the catalogue's table."""
    judge = Judge(Lexicon.of(names), Vocabulary.of(pq.read_table(BUNDLED_MESH)))
    found = [each[each["refusal"] == ""] for each in match_names(shards, judge)]
    return as_spans(pa.Table.from_pandas(pd.concat(found))) if found else spans.SCHEMA.empty_table()


def as_spans(mentions: pa.Table) -> pa.Table:
    """A table of mentions in the columns that all spans have."""
    kind = pa.repeat("gene", len(mentions))
    place = mentions.select(["document", "start", "end", "text"]).columns
    return pa.table([*place, kind, mentions["gene"], kind], spans.SCHEMA.names).cast(spans.SCHEMA)
