"""A small invented gene study, as the tables that the gene experiment reads."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.core.bundled import DATA
from medsift.genes.abstracts import Mentions
from medsift.genes.catalogue.classes import SCHEMA as CLASSES
from medsift.genes.catalogue.tables import ANNOTATIONS
from medsift.genes.classes import find_members
from medsift.genes.index import Index
from medsift.genes.sparse import sorted_distinct
from medsift.jobs.gene_curation import write_queue
from medsift.jobs.gene_index import write_index
from medsift.jobs.token_store import write_tokens
from medsift.ontology import graph as ontology
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise
from support.corpus import write_survivors

# Each subject's GO id, and what its abstracts say.
SUBJECTS = {
    "GO:11": ["sugar transport", "carrier", "uptake", "phloem", "efflux"],
    "GO:21": ["spindle assembly", "kinetochore", "anaphase", "cohesin", "centromere"],
    "GO:31": ["response to cold", "freezing", "acclimation", "frost", "chilling"],
}
TERMS = {
    "GO:1": ("transport", []),
    "GO:2": ("cell cycle", []),
    "GO:3": ("response to stress", []),
    "GO:11": ("sugar transport", ["GO:1"]),
    "GO:21": ("spindle assembly", ["GO:2"]),
    "GO:31": ("response to cold", ["GO:3"]),
    "GO:4": ("photosynthesis", []),
}
NETWORK = DATA / "curation_network.zip"
FILLER = [f"filler{number}" for number in range(150)]


@dataclass(frozen=True)
class Study:
    abstracts: dict
    mentions: list
    annotations: list
    terms: dict
    classes: tuple = ("GO:1", "GO:2")
    aspect: str = "P"
    regulates: dict = field(default_factory=dict)

    @property
    def genes(self):
        return sorted_distinct(pa.array([row["gene"] for row in self.mentions]))

    def tables(self):
        genes = self.genes
        terms = [
            {"term": term, "name": name, "aspect": self.aspect, "synonyms": [], "parents": parents}
            | {"regulates": self.regulates.get(term, [])}
            for term, (name, parents) in self.terms.items()
        ]
        classes = [
            {"class": term, "term": term, "name": term, "aspect": self.aspect, "problem": ""}
            for term in self.classes
        ]
        names = {"gene": genes, "symbol": genes, "alias": genes, "kind": ["symbol"] * len(genes)}
        rows = [{"aspect": self.aspect} | row for row in self.annotations]
        return {
            "mentions": pa.Table.from_pylist([row | {"probability": 1.0} for row in self.mentions]),
            "names": pa.table(names),
            "annotations": pa.Table.from_pylist(rows, ANNOTATIONS),
            "ontology": pa.Table.from_pylist(terms, ontology.SCHEMA),
            "classes": pa.Table.from_pylist(classes, CLASSES),
        }

    def shards(self, size=10_000):
        texts = {"id": list(self.abstracts), "title": [""] * len(self.abstracts)}
        table = pa.table(texts | {"abstract": list(self.abstracts.values())})
        return [tag(tokenise(*batch.columns)) for batch in table.to_batches(size)]

    def gene_classes(self):
        tables = self.tables()
        hierarchy = ontology.Ontology(tables["ontology"])
        rows = tables["classes"].to_pylist()
        return [find_members(row, self.genes, tables["annotations"], hierarchy, 4) for row in rows]

    def index(self, shard_size=10_000):
        tables = self.tables()
        catalogue = tables["names"], tables["ontology"], tables["classes"]
        return Index.build(self.shards(shard_size), Mentions.of(tables["mentions"]), *catalogue)

    def write(self, folder):
        """The path of each file, by the name of the argument that takes it."""
        tables = self.tables() | {"corpus": pa.table({"id": list(self.abstracts)})}
        paths = {name: folder / f"{name}.parquet" for name in tables}
        for name, table in tables.items():
            pq.write_table(table, paths[name])
        write_tokens(self.shards(), folder / "batch.parquet")
        survivors = write_survivors(folder / "survivors.parquet", {"batch": list(self.abstracts)})
        return paths | {"tokens": [folder / "batch.parquet"], "survivors": survivors}

    def with_shuffled_labels(self, seed):
        genes = [row["gene"] for row in self.annotations]
        dealt = zip(self.annotations, np.random.default_rng(seed).permutation(genes), strict=True)
        return replace(self, annotations=[row | {"gene": str(gene)} for row, gene in dealt])


def annotation(gene, term, evidence="IMP", negated=False, pmids=(), indirect=False):
    accepted = evidence != "IEA" and not negated and not indirect
    flags = {"negated": negated, "accepted": accepted, "indirect": indirect}
    blank = dict.fromkeys(ANNOTATIONS.names[-5:], "")
    qualifier = "acts_upstream_of" if indirect else ""
    row = {"gene": gene, "term": term, "evidence": evidence, "pmids": list(pmids)}
    return row | flags | blank | {"qualifier": qualifier}


def invent_study(genes=150, abstracts_each=4):
    """Gene n is about subject n % 3. Every fifth gene has no annotation."""
    random = np.random.default_rng(0)
    abstracts, mentions, annotations = {}, [], []
    for number in range(genes):
        gene, term = f"XG{number:03}", list(SUBJECTS)[number % 3]
        for _ in range(abstracts_each):
            document = str(1000 + len(abstracts))
            first, second = random.choice(SUBJECTS[term], 2)
            filler = " ".join(random.choice(FILLER, 8))
            abstracts[document] = (
                f"We studied {filler} and {first}. Loss of {gene} alters {second}."
            )
            place = {"gene": gene, "document": document, "sentence": 1}
            mentions.append(place | {"text": gene, "alias": gene})
        if number % 5:
            annotations.append(annotation(gene, term, pmids=[document]))
    return Study(abstracts, mentions, annotations, TERMS)


def write_study_index(study, folder):
    """The paths that `Study.write` gives, and those of the index, as in a results folder."""
    (folder / "genes").mkdir(exist_ok=True)
    files = study.write(folder)
    made = {"index_file": folder / "genes/index.zip", "space": folder / "genes/space.zip"}
    read = ("tokens", "survivors", "mentions", "names", "ontology", "classes")
    write_index(**{name: files[name] for name in read}, **made, tally=folder / "tally")
    return files | made


def run_curation(study, folder, decisions_file=None, earlier_file=None):
    files = write_study_index(study, folder)
    read = ("index_file", "space", "annotations")
    write_queue(
        **{name: files[name] for name in read},
        network=NETWORK,
        decisions_file=decisions_file,
        earlier_file=earlier_file,
        suggestions=[folder / f"genes/go_suggestions.{kind}" for kind in ("parquet", "xlsx")],
        accepted=[folder / "genes/accepted.gaf"],
        decisions=folder / "decisions.parquet",
        tally=folder / "tally",
        min_probability=0.05,
    )
    return pd.read_parquet(folder / "genes/go_suggestions.parquet")
