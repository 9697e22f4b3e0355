"""Links terms to the MeSH descriptors that have them as a heading or an entry term."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.core.arrays import Bools, Ints, find, matches, rewrite
from medsift.text.atoms import Phrases
from medsift.text.keys import Hashes, paired

_ACRONYM = r"^[^a-z ]{1,5}s?$"
# MeSH's wording and authors'. The bundled table lacks "Breast Cancer", and all MeSH "B Cells".
_AUTHORS_WORDINGS = (
    ("Neoplasms?$", "Cancer"),
    (" Neoplasms?$", " Tumor"),
    (" Agents?$", " Drug"),
    (" Diseases?$", " Disorder"),
    (" Disorders?$", " Disease"),
    (" Insufficiency$", " Failure"),
    ("^Kidney ", "Renal "),
    (r"\b([BT])[- ]Lymphocyte", r"\1 Cell"),
    ("-Positive T-Lymphocyte", "+ T Cell"),
)


@dataclass(frozen=True)
class MeshIndex:
    names: pa.Table  # key, id and heading. The first wins: headings, entry terms, then rewordings.

    @classmethod
    def of(cls, mesh: pa.Table) -> "MeshIndex":
        entry_terms = mesh["entry_terms"].combine_chunks()
        names = pa.concat_arrays([mesh["heading"].combine_chunks(), entry_terms.flatten()])
        descriptor = np.append(np.arange(len(mesh)), entry_terms.value_parent_indices())
        names = rewrite(names, matches(names, ", "), _uninverted)
        reworded, source = _reworded(names)
        table = mesh.select(["id", "heading"]).take(np.append(descriptor, descriptor[source]))
        return cls(table.append_column("key", [_keys(pa.concat_arrays([names, reworded]))]))

    def link(self, terms: pa.Table) -> pa.Table:
        """Add `mesh` and `mesh_heading`, which are empty for a term that MeSH lacks."""
        shown, commonest = (terms[name].combine_chunks() for name in ("term", "commonest"))
        keys = self.names["key"].to_numpy()
        place = find(_keys(shown), keys)
        # "DNA repair" finds what its full form cannot. A bare acronym might find another sense.
        retry: Bools = (place < 0) & pc.not_equal(shown, commonest).to_numpy(zero_copy_only=False)
        retry &= ~matches(commonest, _ACRONYM)
        place[retry] = find(_keys(commonest.filter(retry)), keys)
        found = self.names.take(pa.array(place, mask=place < 0))
        terms = terms.append_column("mesh", found["id"].fill_null(""))
        return terms.append_column("mesh_heading", found["heading"].fill_null(""))


def write_mesh_index(mesh: Path, mesh_index: Path) -> None:
    pq.write_table(MeshIndex.of(pq.ParquetFile(mesh).read()).names, mesh_index)


def _keys(names: pa.StringArray) -> Hashes:
    """Keys that tell the gene CAT from Cats."""
    return paired(Phrases.of(names).keys().value, matches(names, _ACRONYM).astype(np.uint8))


def _reworded(names: pa.StringArray) -> tuple[pa.StringArray, Ints]:
    """The names as authors would word them, and the place of the name that each comes from."""
    some = np.flatnonzero(matches(names, "|".join(official for official, _ in _AUTHORS_WORDINGS)))
    names, wordings, sources = names.take(some), [], []
    for official, usual in _AUTHORS_WORDINGS:
        holds = matches(names, official)
        wordings.append(pc.replace_substring_regex(names.filter(holds), official, usual))
        sources.append(some[holds])
    return pa.concat_arrays(wordings), np.concatenate(sources)


def _uninverted(names: pa.StringArray) -> pa.StringArray:
    """Turns "Carcinoma, Basal Cell" into "Basal Cell Carcinoma"."""
    parts = pc.split_pattern(names, ", ")
    offsets = parts.offsets.to_numpy()
    backwards = pa.ListArray.from_arrays(offsets[-1] - offsets[::-1], parts.values[::-1])
    return pc.binary_join(backwards, " ")[::-1]
