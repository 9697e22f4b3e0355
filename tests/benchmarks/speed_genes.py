"""`words`, `stems` and `pmids` from text to scores, beside a plain scikit-learn script.

Both sides are given the same mentions and splits, and run on one core.
"""

import re
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from nltk.stem.porter import PorterStemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import SVC, LinearSVC
from threadpoolctl import threadpool_limits

from benchmarks.inputs import abstracts_in, plant_files
from benchmarks.pipeline import load_study, results_of, run_cold
from benchmarks.quality_genes import experiment_of
from benchmarks.timing import seconds
from medsift.genes.classes import Task
from medsift.genes.counts import in_blocks
from medsift.genes.experiment.features import count_pmids, count_words, merge_stems
from medsift.genes.experiment.protocols import has_text, plan_rounds
from medsift.genes.experiment.svm import PaperModel
from medsift.genes.parts import Parts
from medsift.text.stop_words import STOP_WORDS
from medsift.text.tokeniser import tokenise

MANY_GENES = 20_000
# SVC is the paper's classifier. LinearSVC is much faster, but penalises the bias.
PEERS = {"SVC": partial(SVC, kernel="linear"), "LinearSVC": partial(LinearSVC, loss="hinge")}


def measure(data):
    with results_of(load_study(data, "arabidopsis"), "mentions", "corpus") as results:
        rows = list(beside_peer(results))
    return [*rows, {"input": f"{MANY_GENES:,} genes, workflow", **many_genes(data)}]


def beside_peer(results):
    corpus = pq.read_table(results / "corpus.parquet", columns=["id", "title", "abstract"])
    corpus = corpus.sort_by("id").combine_chunks()
    experiment = experiment_of(results)
    links, classes = experiment.links, experiment.classes
    for size in (3000, len(corpus)):
        readable = has_text(links, np.arange(len(corpus)) < size)
        [planned] = plan_rounds(classes, 5, ["paper"], {"all": readable})
        tasks = [Task("", split.train, split.train_labels) for split in planned.splits]
        inputs = corpus[:size], links.matrix[:, :size], tasks
        with threadpool_limits(1):
            ours = seconds(partial(medsift, *inputs))
            for name, svm in PEERS.items():
                plain = seconds(partial(plain_script, svm, *inputs))
                row = {"input": f"{size:,} abstracts", "seconds": ours, "peer": name}
                yield row | {"peer seconds": plain, "ratio": plain / ours}


def medsift(corpus, links, tasks):
    ids = corpus["id"].combine_chunks()
    shards = (count_words(tokenise(*it.columns)) for it in corpus.to_batches(10_000))
    words = list(in_blocks(shards, ids))
    stems = list(in_blocks(map(merge_stems, words), ids))
    models = [
        PaperModel(matrices(words), links, [1, 2]),
        PaperModel(matrices(stems), links, [1, 2]),
        PaperModel(matrices([count_pmids(ids)]), links, [1], binary=True),
    ]
    everything = np.ones(len(corpus), bool)
    return [run[1][0] for model in models for run in model(tasks, everything, [everything])]


def matrices(blocks):
    return Parts(len(blocks), lambda number: blocks[number].matrix)


def plain_script(svm, corpus, links, tasks):
    texts = [f"{row['title']} {row['abstract']}" for row in corpus.to_pylist()]
    stem = cache(PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem)

    def words(text):
        runs = re.findall(r"[^\W_]+", text.lower())
        return [word for word in runs if word not in STOP_WORDS and not word.isdigit()]

    vectors = [links]
    for analyser in (words, lambda text: [stem(word) for word in words(text)]):
        counts = CountVectorizer(analyzer=analyser).fit_transform(texts)
        for min_docs in (1, 2):
            kept = counts[:, counts.getnnz(axis=0) >= min_docs]
            pooled = (links @ kept).tocoo()
            expected = kept.sum(axis=0).A1[pooled.col] * (1 + links.sum(axis=1)[pooled.row])
            pooled.data = np.log((1 + pooled.data) / expected)
            vectors.append(pooled.tocsr())
    return [
        np.column_stack([plain_scores(svm, matrix, task) for task in tasks]) for matrix in vectors
    ]


def plain_scores(svm, matrix, task):
    vectors = matrix[task.genes]
    fitted = svm(C=1 / vectors.multiply(vectors).sum(axis=1).mean()).fit(vectors, task.labels)
    # SVC's own decision_function would go through every support vector.
    return matrix @ csr_array(fitted.coef_).toarray()[0] + fitted.intercept_


def many_genes(data):
    """Real abstracts, each given three invented genes. All are labelled, and half in one class."""
    random = np.random.default_rng(0)
    genes = np.array([f"XQG{number}" for number in range(MANY_GENES)])
    texts = abstracts_in(plant_files(data))
    named = genes[random.permutation(3 * len(texts)).reshape(-1, 3) % MANY_GENES]
    texts = [f"{text} We link {', '.join(it)}." for text, it in zip(texts, named, strict=True)]
    labels = random.choice(["half", "most others", "few"], MANY_GENES, p=[0.5, 0.49, 0.01])
    with TemporaryDirectory() as folder:
        corpus, table = Path(folder, "corpus.parquet"), Path(folder, "labels.csv")
        pq.write_table(
            pa.table({"id": list(map(str, range(1, len(texts) + 1))), "abstract": texts}), corpus
        )
        pd.DataFrame({"gene": genes, "label": labels}).to_csv(table, index=False)
        study = {"labels": table, "classes": ["half", "few"], "models": ["words+terms", "best"]}
        return run_cold({"corpus": [corpus], "genes": study | {"protocols": ["paper"]}}, "genes")
