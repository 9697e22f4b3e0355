"""Precision of the ranked terms, and what each part of the extractor adds."""

from collections import Counter, defaultdict

import numpy as np

from benchmarks.term_gold import genia, keywords, precision_at
from medsift import extract_terms, tag_tokens

SETTINGS = {
    "no acronyms": {"acronyms": False},
    "no variants": {"variants": False},
    "neither": {"acronyms": False, "variants": False},
}


def measure(data):
    (marked, gold), (clinical, given) = genia(data), keywords()
    corpora = {
        "GENIA, all 2,000": (marked, gold),
        "GENIA, second 1,000": (marked[1000:], gold),
        "GENIA, last 200": (marked[-200:], gold),
        "keywords, last 8,000": (clinical[-8000:], given),
        "keywords, last 200": (clinical[-200:], given),
    }
    return [
        {"corpus": corpus, "ranking": name, **precision_at(ranking, terms), "terms": len(ranking)}
        for corpus, (texts, terms) in corpora.items()
        for name, ranking in rankings(texts, in_full=texts is marked)
    ]


def rankings(texts, in_full):
    terms = extract_terms(texts)
    yield "score", terms.term
    yield "c_value", best_first(terms, terms.c_value)
    if in_full:
        yield "documents", best_first(terms, terms.documents)
        for name, settings in SETTINGS.items():
            terms = extract_terms(texts, **settings)
            yield f"score, {name}", terms.term
            yield f"c_value, {name}", best_first(terms, terms.c_value)
        yield "NC-value, neither", best_first(terms, nc_value(terms, texts))


def best_first(terms, values):
    """Ties fall in alphabetical order, so that they borrow nothing from `score`."""
    return terms.assign(by=values).sort_values(["by", "term"], ascending=[False, True]).term


def nc_value(terms, texts, top=200):
    """Frantzi et al.'s re-ranking by the nouns, adjectives and verbs that flank the best terms."""
    tokens = tag_tokens(texts)
    words, content = list(tokens.token), list(tokens.tag.str.match("NN|JJ|VB"))
    phrases = set(terms.term[terms.term.str.contains(" ")])
    context = defaultdict(Counter)
    for length in range(2, 7):
        for start in range(1, len(words) - length):
            if (phrase := " ".join(words[start : start + length])) in phrases:
                context[phrase].update(
                    words[at] for at in (start - 1, start + length) if content[at]
                )
    flanked = Counter(
        word for term in best_first(terms, terms.c_value)[:top] for word in context[term]
    )
    factor = [sum(n * flanked[word] for word, n in context[term].items()) for term in terms.term]
    return 0.8 * terms.c_value + 0.2 * np.array(factor) / top
