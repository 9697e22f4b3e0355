"""The table of the concepts that a corpus mentions."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from medsift.core.arrays import find
from medsift.ontology.thesaurus import Thesaurus

COUNTS = pa.schema({"id": pa.string(), "mentions": pa.int64(), "documents": pa.int64()})


def count_concepts(spans: pa.Table, earlier: pa.Table | None = None) -> pa.Table:
    """Adds the concept spans of further documents to the earlier counts."""
    counts = spans.group_by("id").aggregate([("document", "count"), ("document", "count_distinct")])
    tables = [counts.rename_columns(COUNTS.names), *([] if earlier is None else [earlier])]
    sums = (
        pa.concat_tables(tables).group_by("id").aggregate([(it, "sum") for it in COUNTS.names[1:]])
    )
    return sums.rename_columns(COUNTS.names)


def concept_table(counts: pa.Table | None, thesauri: Iterable[Thesaurus]) -> pa.Table:
    """Each concept's id, name, type and counts, those in the most documents first."""
    counts = COUNTS.empty_table() if counts is None else counts
    known = pa.concat_tables(it.concepts.select(["id", "name", "type"]) for it in thesauri)
    known = known.take(np.flatnonzero(find(known["id"], counts["id"]) >= 0))
    table = known.take(find(counts["id"], known["id"]))
    for name in COUNTS.names[1:]:
        table = table.append_column(name, counts[name])
    return table.sort_by(
        [("documents", "descending"), ("mentions", "descending"), ("id", "ascending")]
    )
