"""What MeSH says of a name: that it is a protein, or a word with other uses."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from medsift.arrays import matches
from medsift.genes.mentions.spelling import key_of

# Enzymes, peptides, proteins, peptide hormones, membrane transporters, cytokines and genes.
_GENE_PRODUCTS = r"^(D08\.811|D12\.644|D12\.776|D06\.472\.699|D23\.529|G05\.360\.340\.024\.340)\."


@dataclass(frozen=True)
class Vocabulary:
    words: frozenset[str]  # Written in lower case, or with a capital first: "ring".
    acronyms: frozenset[str]  # Written otherwise, and kept here in lower case: "atp", "bhlh".
    proteins: frozenset[str]  # The keys of the terms for single gene products: "leptin".

    @classmethod
    def of(cls, mesh: pa.Table) -> "Vocabulary":
        entries = pc.binary_join(mesh["entry_terms"], "|")
        terms = pc.binary_join_element_wise(mesh["heading"], entries, "|").combine_chunks()
        chunks = pc.unique(pc.ascii_split_whitespace(pc.replace_substring(terms, "|", " ")).values)
        words = pc.unique(pc.split_pattern_regex(chunks, r"[^\pL\pN]+").values)
        plain = matches(words, "^[A-Za-z][a-z]+$")
        proteins = pc.split_pattern(terms.take(_single_products(mesh)), "|").values
        return cls(
            frozenset(pc.utf8_lower(words.filter(plain)).to_pylist()),
            frozenset(pc.utf8_lower(words.filter(~plain)).to_pylist()),
            frozenset(map(key_of, proteins.to_pylist())),
        )


def _single_products(mesh: pa.Table) -> pa.Array:
    """The rows of genes and their products, without the classes that have others below them."""
    lists = mesh["tree_numbers"].combine_chunks()
    numbers, rows = lists.flatten(), lists.value_parent_indices()
    parents = pc.replace_substring_regex(numbers, r"\.\d+$", "")
    classes = rows.filter(pc.is_in(numbers, parents))
    products = pc.unique(rows.filter(matches(numbers, _GENE_PRODUCTS)))
    return products.filter(pc.invert(pc.is_in(products, classes)))
