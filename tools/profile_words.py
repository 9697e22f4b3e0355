"""Builds the bundled word profiles from PubMed XML and the bundled MeSH.

python tools/profile_words.py pubmed20n0014.xml.gz pubmed21n1298.xml.gz
"""

import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa

from medsift.api.terms import tag_tokens
from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.abstracts import read_abstracts
from medsift.terminology.word_profiles import COUNTS, PROFILES
from medsift.text.atoms import Phrases

MIN_DOCUMENTS = 5


def keyed(words):
    """The words of letters alone, each with the key that its variants share."""
    words = words[words.str.fullmatch("[A-Za-z]+")]
    codes, distinct = words.factorize()
    keys = Phrases.of(pa.array(list(distinct))).keys().value
    return pd.DataFrame({"word": words, "key": keys[codes]})


def count_in_abstracts(paths):
    records = [record for path in paths for record in read_abstracts(path) if record.abstract]
    tokens = tag_tokens(f"{record.title}\n\n{record.abstract}" for record in records)
    tokens = keyed(tokens.token).join(tokens[["document", "sentence"]])
    by_word = tokens.assign(in_title=tokens.sentence == 0).groupby("key")
    return by_word.agg(
        word=("word", "first"),
        frequency=("word", "size"),
        documents=("document", "nunique"),
        in_title=("in_title", "sum"),
    )


def count_in_mesh():
    """How many descriptors have a name of several words that a word opens, or closes."""
    mesh = pd.read_parquet(BUNDLED_MESH)
    names = pd.concat([mesh.heading, mesh.entry_terms.explode().dropna()]).astype(str)
    words = names.str.split(", ").str[::-1].str.join(" ").str.split()
    words = words[words.str.len() > 1]
    counts = {}
    for column, place in (("opens_mesh", 0), ("closes_mesh", -1)):
        found = keyed(words.str[place].astype(str)).reset_index()
        counts[column] = found.groupby("key")["index"].nunique()
    return pd.DataFrame(counts)


def main(paths):
    profiles = count_in_abstracts(paths).query(f"documents >= {MIN_DOCUMENTS}")
    profiles = profiles.join(count_in_mesh()).fillna(0).astype(dict.fromkeys(COUNTS, "int32"))
    profiles = profiles.astype({"word": pd.ArrowDtype(pa.string())}).sort_values("word")
    profiles.to_parquet(PROFILES, index=False, compression="zstd")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
