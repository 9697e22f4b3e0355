"""Finding acronym definitions on one core, beside Ab3P."""

import pyarrow as pa

from benchmarks.acronym_peers import ab3p_definitions
from benchmarks.inputs import nlm_files
from benchmarks.timing import seconds
from medsift.annotation.acronyms.definitions import find_definitions, join_parts
from medsift.annotation.acronyms.short_forms import letters_of
from medsift.io.readers.abstracts import read_abstracts


def _row(name, documents):
    titles, abstracts = map(pa.array, zip(*documents, strict=True))
    texts = join_parts(titles, abstracts)

    def ours():
        letters_of.cache_clear()  # A repeat must not profit from the run before it.
        find_definitions(titles, abstracts)

    rate = len(texts) / seconds(ours)
    peer_rate = len(texts) / seconds(lambda: ab3p_definitions(texts))
    return {
        "input": name,
        "abstracts": len(texts),
        "medsift per second": round(rate),
        "Ab3P per second": round(peer_rate),
        "ratio": round(rate / peer_rate, 1),
    }


def measure(data):
    rows = []
    for path in nlm_files():
        documents = [(each.title, each.abstract) for each in read_abstracts(path) if each.abstract]
        rows += [_row(path.name, documents[:1000]), _row(path.name, documents)]
    return rows
