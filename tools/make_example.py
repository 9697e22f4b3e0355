"""Writes the made-up abstracts, genes and ontology in workflow/example/.

Each gene has a topic, and its abstracts draw on that topic's phrases more often than on others.
"""

import gzip
import random
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import yaml

TOOLS = Path(__file__).parent
EXAMPLE = TOOLS.parent / "workflow/example"
PHRASES = yaml.safe_load((TOOLS / "example_phrases.yaml").read_text(encoding="utf-8"))
TOPICS = PHRASES["topics"]
ROOT = ("GO:0008150", "biological_process", "Any process of a living thing.")

GENES, ABSTRACTS = 150, 450
ON_TOPIC = 0.4  # Low enough that the models differ.
FIRST_PMID = 990_000_001  # Far past any real one.
SECTIONS = {"background": 1, "methods": 1, "results": 3, "conclusions": 1}


@dataclass(frozen=True)
class Gene:
    id: str
    symbol: str
    alias: str
    topic: dict


class Blanks(dict):
    """Fills one abstract's templates. An acronym is defined once, then used."""

    def __init__(self, rng, gene, partner):
        super().__init__(gene=gene.symbol, alias=gene.alias, partner=partner.symbol)
        self.rng, self.topic, self.defined = rng, gene.topic, set()

    def __missing__(self, slot):
        if slot == "number":
            return self.rng.randint(12, 80)
        if slot == "strain":  # Words that only one abstract has.
            return f"yx{self.rng.randint(100, 9999)}"
        topic = self.topic if self.rng.random() < ON_TOPIC else self.rng.choice(TOPICS)
        long, _, short = self.rng.choice((PHRASES["shared"] | topic)[slot]).partition(" = ")
        if not short or short in self.defined:
            return short or long
        self.defined.add(short)
        return f"{long} ({short})"

    def sentences(self, section, count):
        return " ".join(form.format_map(self) for form in self.rng.sample(PHRASES[section], count))


def invent_genes(rng):
    stems = rng.sample(["".join(stem) for stem in product("QXZ", "BFJKVW", "DGLMNRTVZ")], GENES)
    return [
        Gene(f"EXG{n:04}", f"{stem}{rng.randint(1, 9)}", f"{stem[::-1]}{n + 10}", topic)
        for n, (stem, topic) in enumerate(zip(stems, rng.choices(TOPICS, k=GENES), strict=True), 1)
    ]


def article(rng, pmid, gene, partner):
    blanks = Blanks(rng, gene, partner)
    title = blanks.sentences("titles", 1)
    parts = {name: blanks.sentences(name, count) for name, count in SECTIONS.items()}
    if rng.random() < 0.3:
        abstract = "".join(
            f'<AbstractText Label="{name.upper()}">{text}</AbstractText>'
            for name, text in parts.items()
        )
    else:
        abstract = f"<AbstractText>{' '.join(parts.values())}</AbstractText>"
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article><Journal>'
        f"<JournalIssue><PubDate><Year>{rng.randint(1995, 2024)}</Year></PubDate></JournalIssue>"
        f"<Title>Journal of Made-up Results</Title></Journal><ArticleTitle>{title}.</ArticleTitle>"
        f"<Abstract>{abstract}</Abstract></Article></MedlineCitation></PubmedArticle>"
    )


def annotation(rng, gene, pmid, text):
    """As a curator would, take a specific term if the paper says it of the gene."""
    sentences = [it for it in re.split(r"[.<]", text) if gene.symbol in it]
    said = (
        term
        for term, name in gene.topic["specific"]
        if any(name.replace(" ion ", " ") in it for it in sentences)
    )
    term = next(said, rng.choice(gene.topic["children"])[0])
    evidence = rng.choice(["IDA", "IMP", "IGI"] * 4 + ["IEA"])
    subject = ["EXAMPLE", gene.id, gene.symbol, "involved_in", term, f"PMID:{pmid}", evidence]
    details = ["", "P", "", gene.alias, "protein", "taxon:32644", "20240101", "EXAMPLE", "", ""]
    return "\t".join(subject + details)


def stanza(term, parent=None):
    lines = ["", "[Term]", f"id: {term[0]}", f"name: {term[1]}", f"namespace: {ROOT[1]}"]
    lines += [f'def: "{definition}" []' for definition in term[2:]]
    return [*lines, *([f"is_a: {parent[0]}"] if parent else [])]


def write(name, lines):
    data = "".join(line + "\n" for line in lines).encode()
    (EXAMPLE / name).write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)


def main():
    rng = random.Random(0)
    genes = invent_genes(rng)
    subjects = genes + rng.choices(genes, k=ABSTRACTS - GENES)
    articles = [
        article(rng, pmid, gene, rng.choice([g for g in genes if g.topic is gene.topic]))
        for pmid, gene in enumerate(subjects, FIRST_PMID)
    ]
    declaration = '<?xml version="1.0" encoding="utf-8"?>'
    write("abstracts.xml.gz", [declaration, "<PubmedArticleSet>", *articles, "</PubmedArticleSet>"])
    names = [f"{gene.id}\t{gene.symbol}\t{gene.alias}" for gene in genes]
    write("genes.tsv", ["gene\tsymbol\taliases", *names])
    # The last genes stay unannotated, so that there is something to suggest.
    labels = [
        annotation(rng, gene, FIRST_PMID + at, articles[at]) for at, gene in enumerate(genes[:-20])
    ]
    write("labels.gaf", ["!gaf-version: 2.2", "!Made up: none of these genes exists.", *labels])
    terms = ["format-version: 1.2", *stanza(ROOT)]
    for topic in TOPICS:
        terms += stanza(topic["class"], ROOT)
        children = topic["children"] + topic["specific"]
        terms += [line for child in children for line in stanza(child, topic["class"])]
    write("ontology.obo", terms)


if __name__ == "__main__":
    main()
