"""Whether the first 200 terms that MeSH is said to lack are new to it, and worth an indexer's time.

Names are compared by the gold lists' plain rule, not by medsift's own keys. new_term_labels.tsv is
model-labelled; a term that it does not have counts as no domain term.
"""

import csv
from pathlib import Path

import pandas as pd

import medsift
from benchmarks import term_gold
from benchmarks.inputs import nlm_files
from medsift.text.transliteration import transliterate

FIRST = 200
LABELS = Path(__file__).with_name("new_term_labels.tsv")


def measure(data):
    names, labels = mesh_names(data), pd.read_csv(LABELS, sep="\t")
    domain = set(labels.term[labels.label == "domain"].map(normalise))
    rows = []
    for path in nlm_files():
        terms = first_new_terms(path).map(normalise)
        rows.append(
            {
                "corpus": path.name,
                "in MeSH": int(terms.isin(names).sum()),
                "domain terms": terms.isin(domain).mean(),
                "unlabelled": int((~terms.isin(labels.term.map(normalise))).sum()),
            }
        )
    return rows


def normalise(name):
    return term_gold.normalise(transliterate(name, " "))


def first_new_terms(path):
    terms = medsift.extract_terms(medsift.read_abstracts(path))
    return terms.term[terms.mesh == ""][:FIRST]


def mesh_names(data):
    """Every name of a descriptor or a supplementary record, also uninverted."""
    options = {"sep": "\t", "quoting": csv.QUOTE_NONE, "dtype": str, "keep_default_na": False}
    descriptors = pd.read_csv(data / "mesh/mesh2024-all-terms.tsv.gz", **options)
    supplement = data / "mesh/mesh2024-supplementary.tsv.gz"
    records = pd.read_csv(supplement, header=None, usecols=[1, 2], **options)
    names = {*descriptors.TermName, *records[1], *records[2].str.split("|").explode()}
    names |= {" ".join(name.split(", ")[::-1]) for name in names if ", " in name}
    return set(map(normalise, names))
