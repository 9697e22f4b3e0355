"""A term of an OBO ontology, as the reader hands it to the methods."""

from collections.abc import Sequence
from typing import NamedTuple


class Term(NamedTuple):
    term: str
    name: str
    namespace: str
    definition: str
    synonyms: list[str]
    parents: list[str]  # By `is_a` and `part_of`, the only links that annotations pass up.
    alt_ids: list[str]
    obsolete: bool
    replaced_by: str
    exact_synonyms: Sequence[str] = ()  # Those that are not marked broad, narrow or related.
    regulates: Sequence[str] = ()
