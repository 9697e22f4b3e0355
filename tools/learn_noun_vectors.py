"""Learns the bundled noun vectors from unlabelled abstracts.

    python tools/learn_noun_vectors.py pubmed20n0014.xml.gz pubmed21n1298.xml.gz

A word is described by the words beside it, by those across a preposition, and by those
within four words. Counts become positive pointwise mutual information with smoothed contexts,
reduced by a truncated SVD (Levy, Goldberg and Dagan 2015).
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from medsift.compounds.mapping import NounMapper
from medsift.compounds.nouns import ancestors, mix_places
from medsift.core.arrays import Floats, Ints
from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.abstracts import read_abstracts
from medsift.text.lemmas import lemmatise
from medsift.text.spelling import americanise
from medsift.text.tagger import tag
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens

DATA = Path(__file__).parents[1] / "src/medsift/data"
TRUSTED = {"heading", "entry term", "lemma", "common noun", "inverted term", "head word"}
USAGE_DIMENSIONS = 80
PLACE_DIMENSIONS = 56
NEIGHBOURS = 25
MIN_USES = 5  # As a noun.
MIN_CONTEXT = 10
WINDOW = 4
SMOOTHING = 0.75
LEVELS = 15  # Each number is rounded to a whole one within this of zero.


def contexts(tokens: Tokens, word: Ints) -> Iterator[tuple[Ints, Ints]]:
    """For each kind of context, the words and their context words."""
    kept = ~has_tag(tokens.tag, "DT")
    word, tags, sentence = word[kept], tokens.tag[kept], tokens.sentence[kept]
    word = np.where(has_tag(tags, "CD"), word[has_tag(tags, "CD")][0], word)  # One number.

    def pairs(gap: int, allowed: np.ndarray | bool = True) -> tuple[Ints, Ints]:
        left = np.flatnonzero((sentence[:-gap] == sentence[gap:]) & allowed)
        return word[left], word[left + gap]

    for left, right in (pairs(1), pairs(2, has_tag(tags[1:-1], "IN", "TO"))):
        yield left, right
        yield right, left
    left, right = map(np.concatenate, zip(*map(pairs, range(1, WINDOW + 1)), strict=True))
    yield np.concatenate([left, right]), np.concatenate([right, left])


def positive_pmi(words: Ints, others: Ints, size: int) -> sparse.csr_array:
    counts = sparse.csr_array((np.ones(len(words), np.float32), (words, others)), (size, size))
    counts = counts[:, counts.sum(axis=0) >= MIN_CONTEXT].tocoo()
    shares = counts.sum(axis=0) ** SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * (shares / shares.sum())[counts.col]
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    return counts.tocsr()


def usage_vectors(tokens: Tokens) -> tuple[pa.StringArray, Floats]:
    lemmas = lemmatise(tokens)
    spelt = pc.dictionary_encode(americanise(lemmas.dictionary))
    word, size = spelt.indices.take(lemmas.indices).to_numpy(), len(spelt.dictionary)
    nouns = np.bincount(word[has_tag(tokens.tag, *NOUNS)], minlength=size) >= MIN_USES
    blocks = [normalize(positive_pmi(*pair, size)[nouns]) for pair in contexts(tokens, word)]
    matrix = normalize(sparse.hstack(blocks, "csr"))
    left, strengths, _ = randomized_svd(matrix, USAGE_DIMENSIONS + 1, random_state=0)
    vectors = normalize((left * np.sqrt(strengths))[:, 1:])  # The first follows frequency alone.
    return spelt.dictionary.filter(nouns), vectors


def neighbour_vectors(nouns: list[str], usage: Floats) -> Floats:
    """Where in MeSH the nouns of most similar usage lie, so that every noun has a place."""
    mapper = NounMapper(pq.read_table(BUNDLED_MESH))
    senses = mapper.map(nouns)
    placed = np.array([sense.method in TRUSTED for sense in senses])
    places = mix_places((sense.descriptors for sense in senses), ancestors(mapper.index))[placed]
    search = NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(usage[placed])
    weights = search.kneighbors_graph(usage, mode="distance")
    weights.data = (1 - weights.data) ** 2
    mixed = normalize(weights @ places[:, np.unique(places.indices)])
    left, strengths, _ = randomized_svd(mixed, PLACE_DIMENSIONS, random_state=0)
    return left * strengths


def rounded(vectors: Floats) -> pa.FixedSizeListArray:
    numbers = np.round(LEVELS * normalize(vectors, "max")).astype(np.int8)
    return pa.FixedSizeListArray.from_arrays(numbers.ravel(), vectors.shape[1])


def learn(corpus: list[Path], output: Path) -> None:
    records = [record for path in corpus for record in read_abstracts(path)]
    texts = ([getattr(record, name) for record in records] for name in ("id", "title", "abstract"))
    nouns, usage = usage_vectors(tag(tokenise(*map(pa.array, texts))))
    neighbours = neighbour_vectors(nouns.to_pylist(), usage)
    table = pa.table({"noun": nouns, "usage": rounded(usage), "neighbours": rounded(neighbours)})
    pq.write_table(table.sort_by("noun"), output, compression="zstd", compression_level=19)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Learn the bundled noun vectors.")
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, default=DATA / "noun_vectors.parquet")
    learn(**vars(parser.parse_args()))
