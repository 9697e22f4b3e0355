"""Precision and recall of gene mentions.

Three views, since no one data set gives both a real list of names and marked mentions:
a model-labelled sample of our own output, the papers that curators cite for a gene, and NLM-Gene.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.genes.forms import Judge
from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.matcher import match_names
from medsift.annotation.genes.spelling import key_of
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.abstracts import read_abstracts
from medsift.jobs.catalogue import write_catalogue
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise

JUDGED = Path(__file__).with_name("mention_judgements.tsv")
MOST_GENES = 5  # A paper that is cited for more genes is a screen, whose abstract names few.


def measure(data: Path) -> list[dict]:
    folder = data / "arabidopsis"
    names, annotations = catalogue(
        folder / "gene_aliases_20220930.txt.gz", folder / "goa_arabidopsis.gaf.gz"
    )
    corpus = read_corpus(folder / "abstracts.tsv.gz")
    found = find_mentions(corpus, names)
    pubtator = data / "medline/NLMgene_Test.PubTator"
    return [
        judged_precision(found),
        cited_recall(found, annotations, corpus),
        marked_scores(pubtator, marked_names(pubtator), "NLM-Gene, with its own marked names"),
    ]


def catalogue(names, labels):
    with TemporaryDirectory() as folder:
        outputs = ("names", "annotations", "ontology", "classes", "tally")
        paths = {name: Path(folder, name) for name in outputs}
        unset = {"ontology_file": None, "wanted": [], "evidence": None, "taxon": None}
        write_catalogue(names_file=names, labels_file=labels, **unset, **paths)
        return pq.read_table(paths["names"]), pd.read_parquet(paths["annotations"])


def read_corpus(path):
    rows = [(record.id, record.title, record.abstract) for record in read_abstracts(path)]
    return pa.table(list(zip(*rows, strict=True)), ["id", "title", "abstract"])


def find_mentions(corpus, names):
    def shard(batch):
        defined = find_definitions(batch["title"], batch["abstract"])
        defined = defined.append_column("document", batch["id"].take(defined["row"]))
        return tag(tokenise(*batch.columns)), defined.drop_columns("row")

    mesh = pq.read_table(BUNDLED_MESH)
    judge = Judge(Lexicon.of(names), Vocabulary.of(mesh))
    found = pd.concat(match_names(map(shard, corpus.to_batches(10_000)), judge))
    return found[found["refusal"] == ""]


def judged_precision(found):
    """Of the judged mentions that are still found. After a change of rules, judge a new sample."""
    judged = pd.read_csv(JUDGED, sep="\t", dtype={"document": str}, keep_default_na=False)
    place = ["document", "gene", "text"]
    still = judged.merge(found[place].drop_duplicates())
    precision = (still["model_labelled_fault"] == "").mean()
    return {
        "set": "Arabidopsis, model-labelled sample",
        "items": len(still),
        "precision": precision,
    }


def cited_recall(found, annotations, corpus):
    """A floor on recall: an abstract need not name the gene that its paper is cited for."""
    cited = annotations.explode("pmids")[["gene", "pmids"]].drop_duplicates()
    cited = cited[cited["pmids"].isin(corpus["id"].to_pylist())]
    cited = cited[cited.groupby("pmids")["gene"].transform("size") <= MOST_GENES]
    pairs = set(zip(cited["gene"], cited["pmids"], strict=True))
    hits = pairs & set(zip(found["gene"], found["document"], strict=True))
    name = "Arabidopsis, papers cited for a gene"
    return {"set": name, "items": len(pairs), "recall": len(hits) / len(pairs)}


def marked_genes(path):
    """The document and text of each gene that NLM's indexers marked. Families are marked apart."""
    lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return {(cells[0], cells[3]) for cells in lines if cells[4:5] == ["Gene"]}


def marked_names(path):
    """Each marked text as a gene of its own, since the set mixes species and brings no names."""
    texts = sorted({text for _, text in marked_genes(path)})
    keys = [key_of(text) for text in texts]
    return pa.table({"gene": keys, "symbol": keys, "alias": texts, "kind": ["symbol"] * len(texts)})


def marked_scores(path, names, name):
    """Over each abstract's distinct names. Recall is of the marked names that are in `names`."""
    marked = {(document, key_of(text)) for document, text in marked_genes(path)}
    known = set(map(key_of, names["alias"].to_pylist()))
    listed = {(document, key) for document, key in marked if key in known}
    found = find_mentions(read_corpus(path), names).drop_duplicates(["document", "key"])
    right = [
        any(document == it.document and key_of(it.text) in key for document, key in marked)
        for it in found.itertuples()
    ]
    hits = listed & set(zip(found["document"], found["key"], strict=True))
    scores = {"precision": sum(right) / len(right), "recall": len(hits) / len(listed)}
    return {"set": name, "items": len(listed), **scores}
