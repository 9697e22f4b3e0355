"""Abstracts with marked genes, and the tagger's input made from them."""

import gzip

import pandas as pd
import pyarrow as pa

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.io.readers.abstracts import read_abstracts
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise

TRAINING = ("gnormplus-train", "nlm-gene-train")
SHARD = 5_000


def read_marked(path):
    """The abstracts of a PubTator file, and a row per mark: document, start, end, kind and ids.

    An id that the file gives to another species is kept as it is written, so it matches no gene.
    """
    texts, marks = {}, []
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for line in filter(str.strip, lines):
            cells = line.rstrip("\n").split("\t")
            if len(cells) < 5:
                document, _, text = line.rstrip("\n").split("|", 2)
                texts.setdefault(document, []).append(text)
            else:
                ids = "".join(cells[5:6]).lower().replace("(tax:9606)", "").replace(";", ",")
                ids = [it.strip() for it in ids.split(",") if it.strip()]
                marks.append((cells[0], int(cells[1]), int(cells[2]), cells[3], cells[4], ids))
    rows = [(document, *parts) for document, parts in texts.items()]
    columns = ["document", "start", "end", "text", "kind", "ids"]
    return _corpus(rows), pd.DataFrame(marks, columns=columns)


def read_corpus(path):
    return _corpus([(record.id, record.title, record.abstract) for record in read_abstracts(path)])


def _corpus(rows):
    return pa.table(list(zip(*rows, strict=True)), ["id", "title", "abstract"])


def shards_of(corpus, size=SHARD):
    for batch in corpus.combine_chunks().to_batches(size):
        defined = find_definitions(batch["title"], batch["abstract"])
        yield (
            tag(tokenise(*batch.columns)),
            defined.append_column("document", batch["id"].take(defined["row"])),
        )


def gold_pairs(marks, genes):
    """Each abstract's genes, of those in `genes`."""
    pairs = marks[marks["kind"] == "Gene"].explode("ids")
    pairs = pairs[pairs["ids"].isin(genes)]
    return set(zip(pairs["document"], pairs["ids"], strict=True))


def score_pairs(candidates, gold):
    found = candidates[candidates["refusal"] == ""]
    pairs = set(zip(found["document"], found["gene"], strict=True))
    right = len(pairs & gold)
    return {
        "items": len(gold),
        "precision": right / len(pairs),
        "recall": right / len(gold),
        "f1": 2 * right / (len(pairs) + len(gold)),
    }
