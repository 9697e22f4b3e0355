"""The broad type of a concept, such as chemical or disease."""

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Ints, find, matches, owners

# Headings too broad to be one chemical: Acids, Water, Electrolytes, Ions, Elements, Gases, Metals,
# Minerals, Salts, Hormones, Carbohydrates, Polysaccharides, Lipids, Phospholipids and Peptides.
_BROAD = """
    D01.029 D01.045.250.875 D01.248 D01.248.497 D01.248.497.158 D01.248.497.300 D01.268 D01.362
    D01.552 D01.578 D01.786 D06.472 D09 D09.698 D10 D10.570.755 D12.644
"""
# Drugs named by their action are substances, but for the classes that BC5CDR counts as chemicals:
# sex hormones, diuretics, oral contraceptives and antidepressants.
_DRUG_CLASSES = "696.399.472.(161|277|858) 696.560.500 696.875.360.276.210 954.427.700.122"
# Prognosis, vital statistics such as mortality, risk, and risk factors.
_OUTCOMES = r"E01\.789|E05\.318\.308\.985|E05\.318\.740\.600\.800($|\.725|\.582)"
_BODY_MEASURES = r"E01\.370\.600\.(115\.100|875)"  # Body mass index, blood pressure.
# By MeSH tree number. A descriptor in several branches takes the first type that fits.
BRANCHES = (
    ("anatomy", r"A18\.550"),  # Seedlings
    ("organism", r"B"),
    ("finding", r"C23\.550\.(210|260\.224|288|291$|362)|C23(\.550|\.888(\.144(\.186)?)?)?$"),
    ("disease", r"C(0|1|2[0-24-6])|F03"),
    ("finding", r"C23\.550\.291"),
    ("disease", r"C"),
    ("chemical", rf"D12\.644\.456|D27\.505\.({'|'.join(_DRUG_CLASSES.split())})"),
    ("protein", r"D08\.(811|244|622)|D12\.776|D12\.644\.(276|360|548)"),
    ("anatomy", r"A"),
    (
        "substance",
        rf"({'|'.join(_BROAD.split())})$|D13\.444|D01\.045\.250\.875\.|D10\.(212|532|627)|D05\.750\.078",
    ),
    ("chemical", r"D0[1-46-9]|D1"),
    ("substance", r"D"),
    ("group", r"M"),
    ("place", r"Z"),
    # MeSH files some things, and what is measured, among its phenomena and methods.
    ("substance", r"G05\.360\.(340|600)|G07\.203\.(100|300)"),  # Genes, plasmids and food
    ("other", r"G02\.111\.570|G06\.591"),  # Parts of molecules, and microbiota
    ("finding", rf"{_OUTCOMES}|{_BODY_MEASURES}"),
    ("procedure", r"E0[1-6]|G17\.035"),  # With algorithms
    ("device", r"E07"),
    ("process", r"G"),
    ("behavior", r"F0[12]"),
    ("other", r""),
)
TYPES = tuple(dict.fromkeys(name for name, _ in BRANCHES))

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
    fits = [matches(numbers.flatten(), f"^({pattern})") for _, pattern in BRANCHES]
    of_descriptor = _first(numbers, np.argmax(fits, axis=0))
    descriptor = find(mapped.flatten(), mesh["id"])
    inherited = _first(mapped, np.append(of_descriptor, len(BRANCHES) - 1)[descriptor])
    names = np.array([name for name, _ in BRANCHES])
    own, above, declared = names[of_descriptor], names[inherited], np.array(mesh["type"], str)
    above[above == "substance"] = "chemical"  # A record is one particular substance.
    # NLM declares proteins as chemicals.
    is_declared = (declared != "") & ~((declared == "chemical") & (above == "protein"))
    return pa.array(np.select([is_declared, own != "other"], [declared, own], above), pa.string())


def obo_type(term: str, namespace: str) -> str:
    return _OBO_TYPE.get(namespace) or _OBO_TYPE.get(term.partition(":")[0], "other")


def _first(lists: pa.ListArray, kinds: Ints) -> Ints:
    first = np.full(len(lists), len(BRANCHES) - 1)
    np.minimum.at(first, owners(np.asarray(lists.value_lengths())), kinds)
    return first
