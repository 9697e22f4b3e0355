"""Builds the bundled background: how words, terms and acronyms behave in biomedical abstracts.

    PYTHONPATH=tests python tools/count_background.py $MEDSIFT_DATA

The abstracts are a mix of Medline at large, clinical medicine, human genetics and plant science.
None is from NLM's 2021 file or from GENIA, on which the ranking is measured.
"""

import csv
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.inputs import nlm_files
from medsift.annotation.terms.settings import TermSettings
from medsift.api.terms import find_acronyms, find_shards, tag_tokens
from medsift.core.bundled import BUNDLED_MESH
from medsift.core.saving import save_model
from medsift.io.readers.abstracts import read_abstracts
from medsift.ontology.thesaurus import bundled_mesh
from medsift.terminology import counting
from medsift.terminology.background import BUNDLED, FORMAT_VERSION, KIND, WORD_COUNTS, Background
from medsift.text.atoms import WORDS, uninverted

WORD_DOCUMENTS, TERM_DOCUMENTS, ACRONYM_DOCUMENTS = 5, 4, 3


def abstracts(data):
    sources = {
        nlm_files()[0]: 1,
        data / "acronyms/ab3p.jsonl.gz": 1,
        data / "acronyms/schwartz-hearst.jsonl.gz": 1,
        data / "linking/bc5cdr-train.pubtator.gz": 1,
        data / "linking/bc5cdr-dev.pubtator.gz": 1,
        data / "human/abstracts.tsv.gz": 4,
        data / "arabidopsis/other-plants-2.tsv.gz": 15,
    }
    genia = pd.read_csv(data / "terms/genia.tsv.gz", sep="\t", quoting=csv.QUOTE_NONE, dtype=str)
    measured = {*genia.iloc[:, 0], *(record.id for record in read_abstracts(nlm_files()[1]))}
    records = {
        record.id: (record.title, record.abstract)
        for path, every in sources.items()
        for record in list(read_abstracts(path))[::every]
        if record.abstract
        and record.id not in measured
        and not re.search("(Department|University) of", record.abstract)  # An address crept in.
    }
    return pd.DataFrame(records.values(), columns=["title", "abstract"])


def keys_of(names):
    codes, distinct = names.factorize()
    return WORDS.keys(pa.array(list(distinct))).value[codes]


def count_words(documents, others):
    tokens = tag_tokens(documents)
    tokens = tokens[tokens.token.str.fullmatch("[A-Za-z]+")]
    by_word = tokens.assign(in_title=tokens.sentence == 0).groupby(keys_of(tokens.token))
    words = by_word.agg(
        word=("token", "first"),
        frequency=("token", "size"),
        documents=("document", "nunique"),
        in_title=("in_title", "sum"),
    )
    words = words[words.documents >= WORD_DOCUMENTS]
    words = words.join([count_ends(mesh_names(), "mesh"), count_ends(others, "others")]).fillna(0)
    return words.astype(dict.fromkeys(WORD_COUNTS, "int32")).sort_values("word")


def mesh_names():
    """By descriptor."""
    mesh = pd.read_parquet(BUNDLED_MESH)
    names = pd.concat([mesh.heading, mesh.entry_terms.explode().dropna()])
    return pd.Series(uninverted(pa.array(list(names))).to_pylist(), names.index)


def count_ends(names, source):
    """How many things have a name of several words that a word opens, or closes."""
    words = names[names.str.contains(" ")].str.split()
    ends = {f"opens_{source}": words.str[0], f"closes_{source}": words.str[-1]}
    thing = pd.Series(words.index)
    return pd.DataFrame({name: thing.groupby(keys_of(end)).nunique() for name, end in ends.items()})


def count_terms(documents):
    """Every term's documents, under each way in which it is often written."""
    none = pa.array([], pa.string())
    terms = pa.table({"term": none, "documents": none.cast("int32"), "is_unit": none.cast("bool")})
    blank = Background.of(
        1, pa.table({"word": none}), terms, pa.table({"short": none, "long": none})
    )
    settings = TermSettings(min_frequency=TERM_DOCUMENTS)
    found = counting.count_terms(find_shards(documents), settings, bundled_mesh(), blank).terms
    found = found.to_pandas()
    found = found[found.documents >= TERM_DOCUMENTS]
    found["is_unit"] = found.term.str.fullmatch(r"(?!number)[a-z]+ of [^ ]+( [^ ]+)?") & (
        found.documents >= 5
    )
    synonyms = found[found.concept >= 0].assign(term=found.variants.str.split("|").str[:4])
    synonyms = synonyms.explode("term").query("not term.str.contains(' of | and | or ')")
    found = pd.concat([found, synonyms.assign(is_unit=False)])
    found = found[~pd.Index(keys_of(found.term)).duplicated()].astype({"documents": np.int32})
    return found.sort_values("term")


def count_senses(documents):
    pairs = find_acronyms(documents)
    senses = pairs.groupby([keys_of(pairs.short), keys_of(pairs.long)]).agg(
        short=("short", "first"), long=("long", "first"), documents=("document", "nunique")
    )
    return senses[senses.documents >= ACRONYM_DOCUMENTS][["short", "long"]].sort_values("short")


def main(data):
    documents = abstracts(data)
    terms = count_terms(documents)
    frames = {
        "words": count_words(documents, terms.term[terms.concept < 0]),
        "terms": terms[["term", "documents", "is_unit"]],
        "acronyms": count_senses(documents),
    }
    parts = {"size": len(documents)}
    for name, frame in frames.items():
        table = pa.Table.from_pandas(frame, preserve_index=False)
        types = [pa.string() if it == pa.large_string() else it for it in table.schema.types]
        parts[name] = table.cast(pa.schema(zip(table.column_names, types, strict=True)))
    save_model(BUNDLED, KIND, FORMAT_VERSION, vars(Background.of(**parts)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
