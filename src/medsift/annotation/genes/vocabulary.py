"""What MeSH and Medline at large say about a name. `tools/build_gene_vocabulary.py` builds it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, find
from medsift.core.bundled import DATA
from medsift.core.saving import load_model

BUNDLED = DATA / "gene_vocabulary.zip"
KIND, VERSION = "gene vocabulary", 1
MAMMALS = (9606, 10090, 10116)


@dataclass(frozen=True)
class Vocabulary:
    # By `key`: the abstracts that write it `as_word`, write it `in_capitals`, and define it
    # `as_other` thing than a gene; and whether MeSH has it for a `protein`, a `protein_class`,
    # a `cell_line`, a `viral` protein or any `other_concept`.
    facts: pa.Table
    proteins: pa.Table  # MeSH's record of each protein: taxon, record, name and is_heading.
    organisms: pa.Table  # word, organism and kingdom.

    def look_up(self, keys: pa.StringArray) -> dict[str, Floats]:
        """Each fact for each key, on a scale of logarithms; zero for a key that is not listed."""
        row = find(keys, self.facts["key"])
        columns = self.facts.drop_columns("key").to_pandas().items()
        return {name: np.log1p(np.append(column, 0)[row], dtype="f4") for name, column in columns}

    def proteins_of(self, taxon: int) -> pa.Table:
        """Mammals share their protein names, and MeSH's descriptors (taxon 0) are mostly those."""
        taxa = [*MAMMALS, 0] if taxon in MAMMALS else [taxon] * bool(taxon)
        return self.proteins.filter(pc.is_in(self.proteins["taxon"], pa.array(taxa, pa.int32())))


@cache
def bundled_vocabulary() -> Vocabulary:
    return Vocabulary(**load_model(BUNDLED, KIND, VERSION))
