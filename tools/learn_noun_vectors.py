"""Learns the bundled noun vectors from unlabelled abstracts and MeSH.

    python tools/learn_noun_vectors.py abstracts...

`usage` describes a word by the words beside it, by those across a preposition, and by those within
four words. Counts become positive pointwise mutual information with smoothed contexts, reduced by
a truncated SVD (Levy, Goldberg and Dagan 2015). `place` says where in MeSH a noun lies, and where
the nouns of most similar usage do. docs/methods/compounds.md names the files that were read.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from medsift.api.abstracts import Documents, read_abstracts
from medsift.compounds.features import NOUN_VECTORS
from medsift.compounds.mapping import NounMapper, Votes, levels
from medsift.core.arrays import Floats, Ints, find, matches
from medsift.core.bundled import BUNDLED_MESH
from medsift.ontology.thesaurus import bundled_mesh
from medsift.text.lemmas import lemmatise
from medsift.text.spelling import americanise
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens
from medsift.text.vectors import pack

TRUSTED = {"heading", "entry term", "lemma", "common noun", "inverted term", "head word"}
USAGE_DIMENSIONS = 128
PLACE_DIMENSIONS = 96
NEIGHBOURS = 25
MIN_USES = 8  # As a noun.
CONTEXT_WORDS = 10_000
WINDOW = 4
SMOOTHING = 0.75
FULL_DEPTH = 3  # Ancestors below this level count for less, or deep trees would drown the rest.
DEEP_WEIGHT = 0.4


def contexts(tokens: Tokens, word: Ints) -> Iterator[tuple[Ints, Ints]]:
    """For each kind of context, the words and their context words."""
    kept = ~has_tag(tokens.tag, "DT")
    word, tags, sentence = word[kept], tokens.tag[kept], tokens.sentence[kept]

    def pairs(gap: int, allowed: np.ndarray | bool = True) -> tuple[Ints, Ints]:
        left = np.flatnonzero((sentence[:-gap] == sentence[gap:]) & allowed)
        return word[left], word[left + gap]

    for left, right in (pairs(1), pairs(2, has_tag(tags[1:-1], "IN", "TO"))):
        yield left, right
        yield right, left
    left, right = map(np.concatenate, zip(*map(pairs, range(1, WINDOW + 1)), strict=True))
    yield np.concatenate([left, right]), np.concatenate([right, left])


def spelt_lemmas(tokens: Tokens) -> pa.DictionaryArray:
    """All numbers are one word."""
    lemmas = lemmatise(tokens)
    words = pa.concat_arrays([americanise(pc.utf8_lower(lemmas.dictionary)), pa.array(["0"])])
    word = np.where(has_tag(tokens.tag, "CD"), len(words) - 1, lemmas.indices)
    return pa.DictionaryArray.from_arrays(word, words)


def commonest(columns: Iterable[pa.DictionaryArray]) -> pa.Table:
    words = pa.chunked_array([column.dictionary_decode() for column in columns])
    counts = pa.Table.from_struct_array(pc.value_counts(words))
    return counts.sort_by([("counts", "descending"), ("values", "ascending")])


def positive_pmi(counts: Any) -> Any:
    counts = counts.tocoo()
    shares = counts.sum(axis=0) ** SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * (shares / shares.sum())[counts.col]
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    counts.eliminate_zeros()
    return counts.tocsr()


def usage_vectors(shards: list[Tokens]) -> tuple[list[str], Floats]:
    lemmas = list(map(spelt_lemmas, shards))
    both = list(zip(shards, lemmas, strict=True))
    used = commonest(words.filter(has_tag(tokens.tag, *NOUNS)) for tokens, words in both)
    nouns = used.filter(pc.field("counts") >= MIN_USES)["values"].combine_chunks().sort()
    nouns = nouns.filter(matches(nouns, r"^[a-z][a-z\d-]*$"))
    others = commonest(lemmas)["values"][:CONTEXT_WORDS].combine_chunks()
    totals = [sparse.csr_array((len(nouns), len(others)), dtype=np.float32) for _ in range(5)]
    for tokens, words in both:
        row_of, column_of = find(words.dictionary, nouns), find(words.dictionary, others)
        for kind, (word, other) in enumerate(contexts(tokens, words.indices.to_numpy())):
            rows, columns = row_of[word], column_of[other]
            known = (rows >= 0) & (columns >= 0)
            ones = np.ones(known.sum(), np.float32)
            totals[kind] += sparse.csr_array((ones, (rows[known], columns[known])), totals[0].shape)
    matrix = normalize(sparse.hstack([normalize(positive_pmi(each)) for each in totals], "csr"))
    left, strengths, _ = randomized_svd(matrix, USAGE_DIMENSIONS + 1, n_iter=4, random_state=0)
    vectors = normalize((left * np.sqrt(strengths))[:, 1:])  # The first follows frequency alone.
    return nouns.to_pylist(), vectors


def mix_places(votes: Iterable[Votes], ancestors: Any) -> Any:
    """For each noun, the weighted sum of its descriptors' ancestors, at unit length."""
    rows = list(votes)
    weights = [weight for row in rows for weight in row.values()]
    places = [(noun, descriptor) for noun, row in enumerate(rows) for descriptor in row]
    shape = (len(rows), ancestors.shape[0])
    return normalize(sparse.csr_array((weights, np.transpose(places)), shape, "f4") @ ancestors)


def place_vectors(nouns: list[str], usage: Floats) -> Floats:
    mapper = NounMapper(pq.read_table(BUNDLED_MESH), bundled_mesh())
    ancestors = DictVectorizer(dtype=np.float32).fit_transform(
        {
            place: 1.0 if depth < FULL_DEPTH else DEEP_WEIGHT
            for number in numbers
            for depth, place in enumerate(levels(number))
        }
        for numbers in mapper.tree_numbers
    )
    senses = mapper.map(nouns)
    own = mix_places((sense.descriptors for sense in senses), ancestors)
    heads = mix_places((mapper.by_head[noun] for noun in nouns), ancestors)
    placed = np.array([sense.method in TRUSTED for sense in senses])
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(usage[placed])
    weights = search.kneighbors_graph(usage, mode="distance")
    weights.data = (1 - weights.data) ** 2
    trust = sparse.diags_array(np.where(placed, 1.0, 0.4))
    mixed = normalize(trust @ (0.7 * own + 0.3 * heads) + normalize(weights @ own[placed]))
    left, strengths, _ = randomized_svd(mixed, PLACE_DIMENSIONS, n_iter=4, random_state=0)
    return normalize(left * np.sqrt(strengths))


def learn(corpus: list[Path], output: Path) -> None:
    nouns, usage = usage_vectors(list(Documents.of(read_abstracts(*corpus)).tokens()))
    columns = {"word": nouns}
    for name, vectors in {"usage": usage, "place": place_vectors(nouns, usage)}.items():
        # A random turn makes all components vary alike, so that they can share their levels.
        turn, _ = np.linalg.qr(np.random.default_rng(0).normal(size=2 * vectors.shape[1:]))
        columns[name] = pack(vectors @ turn)
    pq.write_table(pa.table(columns), output, compression="zstd", use_dictionary=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, default=NOUN_VECTORS)
    learn(**vars(parser.parse_args()))
