"""Mean AP of the rankings for gene lists and for phrases on the human study, beside two peers."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import average_precision_score

from benchmarks.pipeline import load_study, results_of
from medsift.core.arrays import find
from medsift.genes.classes import find_classes
from medsift.genes.counts import link_genes
from medsift.genes.index import Index
from medsift.genes.search import GeneSpace, Search

LIST_SIZE, DRAWS = 20, 10
# The constants were chosen on these processes, none of which is a class of the study.
DEVELOPMENT = """44281 6996 36211 42592 30154 3008 6412 6351 5975 6520 7010 6325 16567 6468 6457
    7399 7600 1525 6954 7283 6091 7005 6936 42254 7596 16477"""


def measure(data):
    targets = "results/genes/index.zip", "corpus"
    with results_of(load_study(data, "human"), *targets) as results:
        return [row for name in ("study", "development") for row in measure_on(results, name)]


def measure_on(results, name, draws=DRAWS):
    index = Index.load(results / "genes/index.zip")
    search = Search(index, GeneSpace.load(results / "genes/space.zip"))
    classes = classes_of(results, index, name)
    centroid, bm25 = peers(results)
    random = np.random.default_rng(0)
    lists = [
        (it, random.choice(np.flatnonzero(it.member), LIST_SIZE, replace=False))
        for it in classes
        for _ in range(draws)
    ]

    def scores(table):
        return np.append(table["score"], -np.inf)[find(index.ids, table["gene"])]

    for method, rank in [
        ("medsift", lambda genes: scores(search.rank_like("", genes))),
        ("tf-idf centroid", centroid),
    ]:
        value = np.mean([precision(it, rank(genes), genes) for it, genes in lists])
        yield {"set": name, "query": "list", "method": method, "mean AP": value}
    for method, rank in [("medsift", lambda it: scores(search.rank_phrase(it)[0])), ("BM25", bm25)]:
        value = np.mean([precision(it, rank(it.name), []) for it in classes])
        yield {"set": name, "query": "phrase", "method": method, "mean AP": value}


def classes_of(results, index, name):
    table = pq.read_table(results / "work/genes/classes.parquet")
    if name == "development":
        terms = [f"GO:{number:0>7}" for number in DEVELOPMENT.split()]
        rows = index.terms.take(find(pa.array(terms), index.terms["term"])).to_pylist()
        table = pa.Table.from_pylist([it | {"class": it["term"], "problem": ""} for it in rows])
    annotations = pq.read_table(results / "work/genes/annotations.parquet")
    return find_classes(table, index.ids, annotations, index.ontology, LIST_SIZE)


def precision(gene_class, scores, listed):
    tested = gene_class.known.copy()
    tested[listed] = False
    return average_precision_score(gene_class.member[tested], scores[tested])


def peers(results, k1=1.2, b=0.75):
    """Both take all the abstracts that mention a gene as one document."""
    corpus = pq.read_table(results / "corpus.parquet")
    links = link_genes(pq.read_table(results / "genes/mentions.parquet"), corpus["id"])
    counter = CountVectorizer(stop_words="english")
    texts = (f"{row['title']} {row['abstract']}" for row in corpus.to_pylist())
    counts = (links.matrix @ counter.fit_transform(texts)).tocsc()
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    lengths = counts.sum(axis=1)[:, None]

    def centroid(genes):
        return vectors @ np.ravel(vectors[genes].mean(axis=0))

    def bm25(phrase):
        found = counts[:, counter.transform([phrase]).indices].toarray()
        spread = (found > 0).sum(axis=0)
        idf = np.log(1 + (len(found) - spread + 0.5) / (spread + 0.5))
        return found * (k1 + 1) / (found + k1 * (1 - b + b * lengths / lengths.mean())) @ idf

    return centroid, bm25
