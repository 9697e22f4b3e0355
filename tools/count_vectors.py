"""Builds the bundled `usage` vectors from the company that words keep in abstracts.

    python tools/count_vectors.py pubmed21n1298.xml.gz other-abstracts.tsv ...

Counts of the words within five places become positive pointwise mutual information with smoothed
contexts, reduced by a truncated SVD (Levy, Goldberg and Dagan 2015). Only the text is read.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse
from scipy.stats import ortho_group
from sklearn.utils.extmath import randomized_svd

from medsift.core.arrays import among, matches, owners
from medsift.io.readers.abstracts import read_abstracts
from medsift.terminology.placement.names import Names, incidence, unit
from medsift.text.stop_words import STOP_WORDS
from medsift.text.vectors import BUNDLED_USAGE, pack, unit_rows

WIDTH = 96
WINDOW = 5
MIN_ABSTRACTS = 4
MIN_CONTEXT = 15  # Abstracts.
SMOOTHING = 0.75


def build(corpus: list[Path]) -> None:
    records = (record for path in corpus for record in read_abstracts(path))
    texts = Names.of(pa.array(" ".join(f"{it.title} {it.abstract}".split()) for it in records))
    document = owners(np.diff(texts.phrases.offsets))
    abstracts = incidence(document, texts.word, (len(texts), len(texts.words))).sum(axis=0)
    kept = matches(texts.words, "^[a-z]{2,}$") & ~among(texts.words, STOP_WORDS)
    kept &= abstracts >= MIN_ABSTRACTS
    word, document = (np.cumsum(kept) - 1)[texts.word][kept[texts.word]], document[kept[texts.word]]

    counts = sparse.csr_array((kept.sum(), kept.sum()), dtype="f4")
    for gap in range(1, WINDOW + 1):
        same = document[gap:] == document[:-gap]
        nearness = np.full(same.sum(), WINDOW + 1 - gap, "f4")
        counts += sparse.csr_array((nearness, (word[gap:][same], word[:-gap][same])), counts.shape)
    counts = (counts + counts.T)[:, abstracts[kept] >= MIN_CONTEXT].tocoo()
    shares = counts.sum(axis=0) ** SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * (shares / shares.sum())[counts.col]
    counts.data = np.maximum(np.log(counts.data / expected), 0)

    left, strengths, _ = randomized_svd(unit(counts.tocsr()), WIDTH + 1, n_iter=3, random_state=0)
    vectors = unit_rows((left * np.sqrt(strengths))[:, 1:])  # The first follows frequency alone.
    codes = pack(vectors @ ortho_group.rvs(WIDTH, random_state=0))
    table = pa.table({"word": texts.words.filter(kept), "usage": codes}).sort_by("word")
    pq.write_table(table, BUNDLED_USAGE, compression="zstd", use_dictionary=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the bundled usage vectors.")
    parser.add_argument("corpus", type=Path, nargs="+")
    build(**vars(parser.parse_args()))
