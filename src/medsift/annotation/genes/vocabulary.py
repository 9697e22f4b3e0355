"""What MeSH says of a name: that it is a protein's, an organism's, or a word with other uses."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.spelling import key_of
from medsift.core.arrays import Bools, matches

# Enzymes, peptides, proteins, peptide hormones, cytokines and genes.
_PRODUCTS = r"^(D08\.811|D12\.644|D12\.776|D06\.472\.699|D23\.529|G05\.360\.340\.024\.340)\."
_ORGANISMS = r"(?:^| )(?P<kingdom>B0[134]\.\d+)\.\d"  # Below such broad groups as "Plants".
# Some editions of MeSH leave the English out. Each key is a genus of the same kingdom.
_EVERYDAY_NAMES = {
    "oryza": "rice maize wheat barley tomato tobacco potato soybean cotton poplar pea apple "
    "grapevine cucumber rapeseed moss",
    "saccharomyces": "yeast",
    "drosophila": "fly worm human mouse murine rat bovine mammalian",
}
_NO_NAMES = "alpha beta gamma delta epsilon major minor seedling seedlings orf"


@dataclass(frozen=True)
class Vocabulary:
    """All in lower case. `words` and `acronyms` come from the terms for all but single proteins."""

    words: frozenset[str]  # "ring"
    acronyms: frozenset[str]  # "atp", "bhlh"
    proteins: frozenset[str]  # The keys of the terms for single proteins and genes: "caspase3".
    protein_codes: frozenset[str]  # The words with a number in those terms: "p53".
    organisms: dict[str, str]  # The kingdom of "rice", "oryza" and "sativa", as a tree number.

    @classmethod
    def of(cls, mesh: pa.Table) -> "Vocabulary":
        entries = pc.binary_join(mesh["entry_terms"], "|")
        terms = pc.binary_join_element_wise(mesh["heading"], entries, "|").combine_chunks()
        trees = pc.binary_join(mesh["tree_numbers"], " ").combine_chunks()
        single = _is_single_product(mesh)
        proteins = terms.filter(single)
        words, codes = _words(terms.filter(~single)), _words(proteins)
        plain = matches(words, "^[A-Za-z][a-z]+$")
        return cls(
            _lower(words.filter(plain)),
            _lower(words.filter(~plain)),
            frozenset(map(key_of, pc.split_pattern(proteins, "|").flatten().to_pylist())),
            _lower(codes.filter(matches(codes, r"^[a-z]+\d+$"))),
            _organisms(terms, trees),
        )


def _is_single_product(mesh: pa.Table) -> Bools:
    """Per descriptor. A class of products has a plural heading, and others below it."""
    lists = mesh["tree_numbers"].combine_chunks()
    numbers, rows = lists.flatten(), lists.value_parent_indices()
    parents = pc.replace_substring_regex(numbers, r"\.\d+$", "")
    product, has_children = np.zeros((2, len(mesh)), bool)
    product[rows.filter(matches(numbers, _PRODUCTS))] = True
    has_children[rows.filter(pc.is_in(numbers, parents))] = True
    single: Bools = product & ~(has_children & matches(mesh["heading"].combine_chunks(), r"s\b"))
    return single


def _organisms(terms: pa.StringArray, trees: pa.StringArray) -> dict[str, str]:
    kingdoms = pc.struct_field(pc.extract_regex(trees, _ORGANISMS), "kingdom")
    found: dict[str, str] = {}
    for kingdom in sorted(pc.unique(kingdoms).drop_null().to_pylist()):
        names = pc.split_pattern(terms.filter(pc.equal(kingdoms, kingdom)), "|").flatten()
        latin_or_single = names.filter(matches(names, "^[A-Z][a-z]{2,}( [a-z]{4,})?$"))
        found |= dict.fromkeys(_lower(_words(latin_or_single)) - set(_NO_NAMES.split()), kingdom)
    for genus, everyday in _EVERYDAY_NAMES.items():
        found |= dict.fromkeys(everyday.split(), found.get(genus, genus))
    return found


def _words(terms: pa.StringArray) -> pa.StringArray:
    chunks = pc.ascii_split_whitespace(pc.replace_substring(terms, "|", " ")).flatten()
    return pc.unique(pc.split_pattern_regex(pc.unique(chunks), r"[^\pL\pN]+").flatten())


def _lower(words: pa.StringArray) -> frozenset[str]:
    return frozenset(pc.utf8_lower(words).to_pylist())
