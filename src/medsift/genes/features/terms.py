"""The term features of Nenadic et al. (2003), section 3.2."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, find
from medsift.genes.features.counts import Counts
from medsift.genes.features.sparse import count_pairs, sorted_distinct


def names_a_gene(terms: pa.Table, names: pa.Array) -> Bools:
    """Which terms, in any variant, are a gene's name, alone or before "gene" or "protein"."""
    spellings = pc.split_pattern(
        pc.binary_join_element_wise(terms["term"], terms["variants"], "|"), "|"
    )
    is_name = pc.is_in(_bare(pc.list_flatten(spellings)), pc.unique(_bare(names)))
    named = np.asarray(pc.list_parent_indices(spellings).filter(is_name))
    return np.bincount(named, minlength=len(terms)) > 0


def count_terms(terms: pa.Table, occurrences: Iterable[pa.Table], documents: pa.Array) -> Counts:
    """Documents by terms. Occurrences of other keys, or in other documents, are left out."""
    columns = sorted_distinct(terms["term"])
    terms = terms.sort_by("key")
    keys, column_of_key = terms["key"].to_numpy(), find(terms["term"], columns)
    cells = [np.empty((3, 0), np.int32)]
    for batch in occurrences:
        order = np.argsort(batch["key"].to_numpy())  # Searches in order stay in the cache.
        key, count = (batch[name].to_numpy()[order] for name in ("key", "count"))
        row = find(batch["document"], documents)[order]
        place = np.searchsorted(keys, key)
        kept = (row >= 0) & (place < np.searchsorted(keys, key, "right"))
        column = column_of_key[place[kept]]
        cells.append(np.array([row[kept], column, count[kept]], np.int32))
    row, column, count = np.concatenate(cells, axis=1)
    matrix = count_pairs(row, column, (len(documents), len(columns)), count)
    return Counts(documents, columns, matrix)


def _bare(names: pa.Array) -> pa.Array:
    pattern = r" (gene|protein)s?$|[^\pL\pN]"
    return pc.replace_substring_regex(pc.utf8_lower(names), pattern, "")
