"""The broad type of a concept, such as chemical or disease."""

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Ints, find, matches, owners

# By MeSH tree number. A descriptor in several branches takes the first type that fits.
BRANCHES = {
    "organism": r"B",
    "disease": r"C|F03",
    "protein": r"D08\.(811|244|622)|D12\.776|D12\.644\.(276|360)",
    "anatomy": r"A",
    "chemical": r"D",
    "procedure": r"E0[1-6]",
    "device": r"E07",
    "process": r"G",
    "behavior": r"F0[12]",
    "group": r"M",
    "place": r"Z",
    "other": r"",
}
TYPES = tuple(BRANCHES)

# By the prefix of an OBO id, or GO's namespace.
_OBO = {
    "organism": "NCBITaxon VTO",
    "disease": "MONDO DOID ORDO Orphanet OMIM HP MP SYMP",
    "protein": "PR",
    "anatomy": "UBERON CL PO FMA MA EMAPA ZFA FBbt WBbt BTO CLO cellular_component",
    "chemical": "CHEBI DRON",
    "procedure": "MAXO CHMO",
    "process": "PW biological_process molecular_function",
    "behavior": "NBO",
    "place": "GAZ",
}
_OBO_TYPE = {source: name for name, sources in _OBO.items() for source in sources.split()}


def mesh_types(mesh: pa.Table) -> pa.StringArray:
    """A supplementary record has its file's type, or else that of the descriptors it maps to."""
    numbers, mapped = (mesh[name].combine_chunks() for name in ("tree_numbers", "mapped_to"))
    fits = [matches(numbers.flatten(), f"^({pattern})") for pattern in BRANCHES.values()]
    of_descriptor = _first(numbers, np.argmax(fits, axis=0))
    descriptor = find(mapped.flatten(), mesh["id"])
    inherited = _first(mapped, np.append(of_descriptor, len(TYPES) - 1)[descriptor])
    kind = np.minimum(of_descriptor, inherited)
    declared = find(mesh["type"], pa.array(TYPES))
    is_protein = (kind == TYPES.index("protein")) & (declared == TYPES.index("chemical"))
    return pa.array(TYPES).take(np.where((declared < 0) | is_protein, kind, declared))


def obo_type(term: str, namespace: str) -> str:
    return _OBO_TYPE.get(namespace) or _OBO_TYPE.get(term.partition(":")[0], "other")


def _first(lists: pa.ListArray, kinds: Ints) -> Ints:
    first = np.full(len(lists), len(TYPES) - 1)
    np.minimum.at(first, owners(np.asarray(lists.value_lengths())), kinds)
    return first
