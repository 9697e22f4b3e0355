"""A hierarchy of terms, such as the Gene Ontology or MeSH."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import find, owners

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("term", "name", "aspect", "definition")]
    + [(name, pa.list_(pa.string())) for name in ("synonyms", "parents", "regulates")]
)


class Ontology:
    """Terms linked by `is_a` and `part_of`. Any other term, or label, stands alone."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        terms = table["term"].to_pylist()
        self._parents = dict(zip(terms, table["parents"].to_pylist(), strict=True))
        self._children: dict[str, list[str]] = defaultdict(list)
        for term, parents in self._parents.items():
            for parent in parents:
                self._children[parent].append(term)

    def descendants(self, term: str) -> set[str]:
        """The term and every term below it."""
        return _reachable(term, self._children)

    def ancestors(self, term: str) -> set[str]:
        """The term and every term above it."""
        return _reachable(term, self._parents)


def tree_parents(mesh: pa.Table) -> pa.ListArray:
    """For each MeSH descriptor, the ids of those just above any of its tree numbers."""
    numbers = mesh["tree_numbers"].combine_chunks()
    flat, owner = numbers.flatten(), owners(np.asarray(numbers.value_lengths())).astype(np.int64)
    above = find(pc.replace_substring_regex(flat, r"\.?[^.]*$", ""), flat)
    child, parent = np.divmod(np.unique((owner * len(mesh) + owner[above])[above >= 0]), len(mesh))
    offsets = np.searchsorted(child, np.arange(len(mesh) + 1))
    return pa.ListArray.from_arrays(offsets, mesh["id"].combine_chunks().take(parent))


def _reachable(start: str, links: Mapping[str, Iterable[str]]) -> set[str]:
    found, frontier = {start}, {start}
    while frontier:
        frontier = {other for term in frontier for other in links.get(term, ())} - found
        found |= frontier
    return found
