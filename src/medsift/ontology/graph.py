"""A hierarchy of terms, such as the Gene Ontology."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("term", "name", "aspect", "definition")]
    + [(name, pa.list_(pa.string())) for name in ("synonyms", "parents")]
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

    @classmethod
    def read(cls, path: Path) -> "Ontology":
        return cls(pq.read_table(path))

    def descendants(self, term: str) -> set[str]:
        """The term and every term below it."""
        return _reachable(term, self._children)

    def ancestors(self, term: str) -> set[str]:
        """The term and every term above it."""
        return _reachable(term, self._parents)


def _reachable(start: str, links: Mapping[str, Iterable[str]]) -> set[str]:
    found, frontier = {start}, {start}
    while frontier:
        frontier = {other for term in frontier for other in links.get(term, ())} - found
        found |= frontier
    return found
