"""Learns the weights of `score` from GENIA's terms and from authors' keywords in PubMed.

    PYTHONPATH=tests python tools/train_term_scorer.py $MEDSIFT_DATA

It sees GENIA's first 1,000 abstracts and the first 8,200 of NLM's 2021 file ($MEDSIFT_NLM), cut
into corpora of several sizes so that the weights hold for small ones too.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks.term_gold import genia, keywords, normalise
from medsift.annotation.terms.settings import TermSettings
from medsift.api.terms import find_shards
from medsift.ontology.thesaurus import bundled_mesh
from medsift.terminology.background import bundled_background
from medsift.terminology.counting import count_terms
from medsift.terminology.scoring import WEIGHTS, gather_evidence

TOP = 8000  # The head of the list matters most: a term weighs by its frequency, up to a cap.


def examples(texts, gold):
    """Each candidate's evidence, as a phrase or as a word, with its label and its weight."""
    terms = count_terms(
        find_shards(texts), TermSettings(), bundled_mesh(), bundled_background()
    ).terms
    terms = terms.filter(terms["is_listed"])
    evidence = pd.DataFrame(gather_evidence(terms, len(texts), bundled_background()))
    single = terms["words"].to_numpy()[:, None] == 1
    X = pd.concat({"phrase": evidence * ~single, "word": evidence * single}, axis=1)
    weight = np.minimum(1, terms["frequency"].to_numpy() * TOP / len(terms))
    return X, [normalise(term) in gold for term in terms["term"].to_pylist()], weight / weight.sum()


def main(data):
    (marked, terms), (clinical, given) = genia(data), keywords()
    corpora = [(marked[:200], terms, 2), (marked[:1000], terms, 3)]
    corpora += [(clinical[a:b], given, 1) for a, b in ((0, 200), (200, 2200), (2200, 8200))]
    found = [examples(texts, gold) for texts, gold, _ in corpora]
    X = pd.concat(X for X, _, _ in found)
    # Each corpus has its own base rate, which is learned and then thrown away.
    corpus = np.repeat(np.eye(len(found)), [len(y) for _, y, _ in found], axis=0)
    weights = [
        3000 * share * weight for (*_, share), (*_, weight) in zip(corpora, found, strict=True)
    ]
    model = LogisticRegression(C=1, solver="newton-cholesky")
    model.fit(np.c_[X, corpus], np.concatenate([y for _, y, _ in found]), np.concatenate(weights))
    learned = pd.Series(model.coef_[0][: X.shape[1]], X.columns).round(3) + 0.0
    lines = [
        f"  {json.dumps(name)}: [{learned['phrase', name]}, {learned['word', name]}]"
        for name in X["word"]
    ]
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
