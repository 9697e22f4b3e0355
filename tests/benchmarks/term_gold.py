"""Texts with gold terms, and precision at k by the rule that the peers were scored with."""

import csv
import gzip
import re
from itertools import islice

import pandas as pd

from benchmarks.inputs import nlm_files
from medsift.io.readers.abstracts import read_abstracts


def genia(data):
    """GENIA's 2,000 abstracts, and the terms that its annotators marked."""
    table = pd.read_csv(data / "terms/genia.tsv.gz", sep="\t", quoting=csv.QUOTE_NONE).fillna("")
    gold = (data / "terms/genia-gold.txt").read_text(encoding="utf-8").splitlines()
    return list(table.title + "\n\n" + table.abstract), set(map(normalise, gold))


def keywords():
    """The abstracts of NLM's 2021 file, mostly clinical, and all their authors' keywords."""
    path = nlm_files()[1]
    texts = [f"{each.title}\n\n{each.abstract}" for each in read_abstracts(path) if each.abstract]
    with gzip.open(path, "rt", encoding="utf-8") as file:
        gold = re.findall("<Keyword [^>]*>(.*?)</Keyword>", file.read())
    return texts, {normalise(re.sub("<.*?>", "", keyword)) for keyword in gold}


def normalise(term):
    return " ".join(map(_regular_singular, re.findall("[a-z0-9]+", term.lower())))


def precision_at(ranking, gold, cuts=(100, 1000, 5000)):
    distinct = dict.fromkeys(map(normalise, islice(ranking, 3 * max(cuts))))
    hits = [term in gold for term in distinct]
    return {f"P@{k}": sum(hits[:k]) / k for k in cuts if k <= len(hits)}


def _regular_singular(word):
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and len(word) > 3 and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word
