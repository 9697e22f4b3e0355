"""Merging by title, year and abstract alone, where PMIDs say which records are the same paper.

NLM's two files are read twice. The second copy loses its PMIDs and DOIs, and is written as another
database might: titles in capitals, and each abstract cut short by a tenth.
"""

import time

import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.inputs import nlm_files
from medsift.core.accounting import Tally
from medsift.io.duplicates import Duplicates
from medsift.io.readers.abstracts import SCHEMA, read_files


def _copy(shard):
    size = len(shard)
    changed = {
        "id": pc.binary_join_element_wise("copy", shard["id"], " "),
        "title": pc.utf8_upper(shard["title"]),
        "abstract": [text[: len(text) * 9 // 10] for text in shard["abstract"].to_pylist()],
        "pmid": [0] * size,
        "doi": [""] * size,
        "from_pubmed": [False] * size,
        "file": ["copy.ris"] * size,
    }
    return pa.table({name: changed.get(name, shard[name]) for name in SCHEMA.names}, SCHEMA)


def measure(data):
    shards = list(read_files(nlm_files(), Tally("")))
    usable = (pc.field("version") == 1) & ~pc.field("deletion") & ~pc.field("retracted")
    originals = [shard.filter(usable) for shard in shards]
    copies = list(map(_copy, originals))
    rows = []
    for name, corpus in {"both copies": originals + copies, "second copy alone": copies}.items():
        start = time.process_time()
        found = Duplicates(lambda names, corpus=corpus: (each.select(names) for each in corpus))
        merges = pa.concat_tables(found.merges()).to_pylist()
        right = sum(row["document"].split()[-1] == row["merged_id"].split()[-1] for row in merges)
        rows.append(
            {
                "corpus": name,
                "papers": sum(map(len, originals)),
                "merged rightly": right,
                "merged with another PMID": len(merges) - right,
                "CPU seconds": round(time.process_time() - start, 1),
            }
        )
    return rows
