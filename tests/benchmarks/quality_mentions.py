"""Precision and recall of gene mentions, by gene id.

Human genes are scored on two test sets, over each abstract's distinct genes. Arabidopsis has no
such set, so it gets a model-labelled sample of our own output, and the papers that curators cite.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow.parquet as pq

from benchmarks.gene_gold import gold_pairs, read_corpus, read_marked, score_pairs, shards_of
from medsift.annotation.genes.tagger import GeneTagger
from medsift.jobs.catalogue import read_gene_names, write_catalogue

JUDGED = Path(__file__).with_name("mention_judgements.tsv")
MOST_GENES = 5  # A paper that is cited for more genes is a screen, whose abstract names few.
TEST_SETS = {
    "BioCreative II, test": "linking/bc2gn-test.pubtator.gz",
    "NLM-Gene, test, human genes": "medline/NLMgene_Test.PubTator",
}


def measure(data: Path) -> list[dict]:
    human = GeneTagger(read_gene_names(data / "human/Homo_sapiens.gene_info.gz"))
    folder = data / "arabidopsis"
    names, annotations = catalogue(
        folder / "gene_aliases_20220930.txt.gz", folder / "goa_arabidopsis.gaf.gz"
    )
    corpus = read_corpus(folder / "abstracts.tsv.gz")
    found = find_mentions(corpus, GeneTagger(names))
    return [
        *({"set": name, **marked_scores(data / path, human)} for name, path in TEST_SETS.items()),
        judged_precision(found),
        cited_recall(found, annotations, corpus),
    ]


def catalogue(names, labels):
    with TemporaryDirectory() as folder:
        outputs = ("names", "annotations", "ontology", "classes", "tally")
        paths = {name: Path(folder, name) for name in outputs}
        unset = {"ontology_file": None, "wanted": [], "evidence": None, "taxon": None}
        write_catalogue(names_file=names, labels_file=labels, **unset, **paths)
        return pq.read_table(paths["names"]), pd.read_parquet(paths["annotations"])


def find_mentions(corpus, tagger):
    found = pd.concat(tagger.find(shards_of(corpus)))
    return found[found["refusal"] == ""]


def marked_scores(path, tagger):
    corpus, marks = read_marked(path)
    return score_pairs(find_mentions(corpus, tagger), gold_pairs(marks, tagger.names.genes["id"]))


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
