"""Abstracts with gold MeSH ids, from PubTator files, and the score over (abstract, id) pairs."""

import gzip
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from benchmarks.inputs import nlm_files, plant_files
from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.acronyms.species import find_species
from medsift.io.readers.abstracts import read_abstracts
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens


class Corpus(NamedTuple):
    tokens: Tokens
    definitions: list
    gold: pd.DataFrame | None = None  # document, start, end, text, type, id, is_whole


def prepare(ids, titles, abstracts, gold=None):
    ids, titles, abstracts = (pa.array(it, pa.string()) for it in (ids, titles, abstracts))
    definitions = [find(titles, abstracts) for find in (find_definitions, find_species)]
    return Corpus(tag(tokenise(ids, titles, abstracts)), definitions, gold)


def unlabelled(paths, keep):
    """The records with an abstract whose PMID passes `keep`."""
    records = {it.id: it for path in paths for it in read_abstracts(path) if it.abstract}
    kept = [it for it in records.values() if it.id.isdigit() and keep(int(it.id))]
    return prepare(*zip(*((it.id, it.title, it.abstract) for it in kept), strict=True))


def development_corpora(data):
    """Even PMIDs only. Odd ones are left for testing."""
    return {
        "medline": unlabelled(nlm_files(), lambda pmid: pmid % 2 == 0),
        "plants": unlabelled(plant_files(data), lambda pmid: pmid % 8 == 0),
    }


def read_gold(data, *names):
    texts, rows = {}, []
    for name in names:
        with gzip.open(data / f"linking/{name}.pubtator.gz", "rt", encoding="utf-8") as file:
            for line in file:
                cells = line.rstrip("\n").split("\t")
                if len(cells) >= 6:
                    rows += _mentions(*cells[:7])
                elif len(parts := cells[0].split("|", 2)) == 3:
                    texts.setdefault(parts[0], {})[parts[1]] = parts[2]
    columns = ["document", "start", "end", "text", "type", "id", "is_whole"]
    titles, abstracts = ([text[part] for text in texts.values()] for part in "ta")
    return prepare(list(texts), titles, abstracts, pd.DataFrame(rows, columns=columns))


def _mentions(document, start, end, text, kind, ids, parts=""):
    """A mention of several concepts gives a row for each, with its own words where known."""
    ids = [each.strip().removeprefix("MESH:") for each in ids.replace("+", "|").split("|")]
    texts = parts.split("|") if parts.count("|") + 1 == len(ids) > 1 else [text] * len(ids)
    kind = "chemical" if kind == "Chemical" else "disease"
    return [
        (document, int(start), int(end), words, kind, each, len(ids) == 1 or words != text)
        for words, each in zip(texts, ids, strict=True)
        if each != "-1"
    ]


def pair_scores(spans, gold, kind):
    found, right = (
        set(table.loc[table["type"] == kind, ["document", "id"]].itertuples(index=False, name=None))
        for table in (spans, gold)
    )
    hits = len(found & right)
    f1 = 2 * hits / (len(found) + len(right))
    return {"precision": hits / len(found), "recall": hits / len(right), "F1": f1}
