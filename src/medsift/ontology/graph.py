"""A hierarchy of terms, such as the Gene Ontology or MeSH."""

from functools import cached_property
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, eye_array

from medsift.core.arrays import Floats, among, find, owners

_Matrix: TypeAlias = "csr_array[np.float32, tuple[int, int]]"
SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("term", "name", "aspect", "definition")]
    + [(name, pa.list_(pa.string())) for name in ("synonyms", "parents", "regulates")]
)


class Ontology:
    """Terms linked by `is_a` and `part_of`. Any other term, or label, stands alone."""

    def __init__(self, table: pa.Table) -> None:
        self.table, self._terms = table, table["term"].combine_chunks()

    def links(self, relation: str) -> _Matrix:
        """Terms by terms: each term's `parents`, or those that it `regulates`."""
        targets = self.table[relation].combine_chunks()
        target = find(targets.flatten(), self._terms)
        cells = owners(np.asarray(targets.value_lengths()))[target >= 0], target[target >= 0]
        return csr_array((np.ones(len(cells[0]), np.float32), cells), (len(targets), len(targets)))

    @cached_property
    def closure(self) -> _Matrix:
        """Terms by terms: 1 for each term's ancestors, and for itself."""
        reach = self.links("parents") + eye_array(len(self._terms), dtype=np.float32, format="csr")
        while (further := (reach @ reach).sign()).nnz > reach.nnz:
            reach = further
        return further.sorted_indices()

    def descendants(self, term: str) -> set[str]:
        """The term and every term below it."""
        return self._named(self.closure @ among(self._terms, {term})) | {term}

    def ancestors(self, term: str) -> set[str]:
        """The term and every term above it."""
        return self._named(among(self._terms, {term}) @ self.closure) | {term}

    def _named(self, marks: Floats) -> set[str]:
        return set(self._terms.filter(marks > 0).to_pylist())


def tree_parents(mesh: pa.Table) -> pa.ListArray:
    """For each MeSH descriptor, the ids of those just above any of its tree numbers."""
    numbers = mesh["tree_numbers"].combine_chunks()
    flat, owner = numbers.flatten(), owners(np.asarray(numbers.value_lengths())).astype(np.int64)
    above = find(pc.replace_substring_regex(flat, r"\.?[^.]*$", ""), flat)
    child, parent = np.divmod(np.unique((owner * len(mesh) + owner[above])[above >= 0]), len(mesh))
    offsets = np.searchsorted(child, np.arange(len(mesh) + 1))
    return pa.ListArray.from_arrays(offsets, mesh["id"].combine_chunks().take(parent))
