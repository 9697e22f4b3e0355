"""Links terms to MeSH for notebooks, and places those that it lacks."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from medsift.api.abstracts import Documents, Texts
from medsift.api.strings import as_strings
from medsift.api.vocabularies import Files, load_mesh
from medsift.terminology.placement.patterns import corpus_evidence
from medsift.terminology.placement.placer import SCHEMA


def link_terms(
    terms: Iterable[str | None],
    mesh: Files = None,
    texts: Texts | None = None,
) -> pd.DataFrame:
    """Each term's exact match in MeSH, or else its five likeliest parents.

    The columns are `term`, `rank`, `id`, `name`, `relation` (exact or broader) and `probability`.
    `mesh` names files that replace the bundled MeSH. `texts` are abstracts that use the terms, and
    help to place them. A term with no letter gets no row.
    """
    written = pa.array(as_strings(terms, "terms"), pa.string())
    names = pa.array([" ".join(term.split()) for term in written.to_pylist()], pa.string())
    edition = load_mesh(mesh)

    linked = edition.thesaurus.link(names)
    is_known = np.asarray(linked["id"].is_valid())
    known, new = np.flatnonzero(is_known), np.flatnonzero(~is_known)
    ones, matched = np.ones(len(known)), linked.select(["id", "name"]).take(known)
    exact = pa.table([known, ones, *matched.columns, ones], SCHEMA.names).cast(SCHEMA)
    tables = [_related(exact, "exact")]
    if len(new):
        placer = edition.placer()
        shards = [] if texts is None else Documents.of(texts).tokens()
        placed = placer.place(names.take(new), *corpus_evidence(names.take(new), shards))
        rows = pa.array(new[placed["row"].to_numpy()], pa.int32())
        tables.append(_related(placed.set_column(0, "row", rows), "broader"))
    found = pa.concat_tables(tables).sort_by("row")
    frame: pd.DataFrame = found.set_column(0, "term", written.take(found["row"])).to_pandas()
    return frame


def _related(table: pa.Table, relation: str) -> pa.Table:
    return table.add_column(4, "relation", pa.repeat(relation, len(table)))
