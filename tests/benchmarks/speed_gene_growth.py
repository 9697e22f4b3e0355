"""Time and memory of every job up to `curation` and `genes`, on 100,000 and 1,000,000 abstracts.

The corpus is the Arabidopsis one, copied under new ids. Three in four abstracts mention a gene.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.pipeline import load_study, results_of
from medsift.core.arrays import matches, offsets_of

SIZES = (100_000, 1_000_000)
PER_FILE = 25_000
NEW_IDS = 40_000_000
RARE = 2  # A word that occurs no more often is spelt anew in each copy.


def measure(data):
    study = load_study(data, "arabidopsis")
    study["genes"]["phrases"] = ["iron homeostasis"]
    with TemporaryDirectory() as folder:
        files, tables = write_corpus(study, Path(folder)), {}
        for size in SIZES:
            corpus = {"corpus": files[: size // PER_FILE]}
            with results_of(study | corpus, "curation", "genes", "rankings") as results:
                tables[f"{size:,}"] = usage(results)
    table = pd.concat(tables, axis=1)
    table.columns = [f"{figure} at {size}" for size, figure in table.columns]
    return table.reset_index().to_dict("records")


def usage(results):
    """Per rule: its jobs' summed processor time, and the memory of the largest."""
    folder = results / "benchmarks"
    jobs = pd.concat(
        pd.read_csv(path, sep="\t").assign(job=Path(path.relative_to(folder).parts[0]).stem)
        for path in folder.rglob("*.tsv")
    )
    table = jobs.groupby("job").agg(seconds=("cpu_time", "sum"), MB=("max_rss", "max"))
    table.loc["all"] = table.seconds.sum(), table.MB.max()
    return table.round()


def write_corpus(study, folder):
    real = pd.read_csv(study["corpus"][0], sep="\t", dtype=str, keep_default_na=False)
    symbols = pd.read_csv(study["genes"]["names"], sep="\t", encoding="latin-1")["symbol"]
    copies, waiting, files = copies_of(real, pa.array(symbols.dropna().tolist())), [], []
    while len(files) * PER_FILE < SIZES[-1]:
        while sum(map(len, waiting)) < PER_FILE:
            waiting.append(next(copies))
        table = pa.concat_tables(waiting)
        files.append(folder / f"part{len(files):02}.parquet")
        pq.write_table(table[:PER_FILE], files[-1])
        waiting = [table[PER_FILE:]]
    return files


def copies_of(real, symbols):
    """The abstracts, then copies in which genes' literatures and the vocabulary keep growing.

    In each copy a numbered symbol stands in for another that is about as common, so a gene meets
    new abstracts, and a famous gene stays famous.
    """
    pieces = [re.split(r"([A-Za-z][A-Za-z0-9]+)", text) for text in real["abstract"]]
    offsets = offsets_of(np.array(list(map(len, pieces))))
    coded = pa.array([piece for text in pieces for piece in text]).dictionary_encode()
    words, counts = coded.dictionary, np.bincount(coded.indices)
    is_symbol = np.asarray(pc.is_in(pc.utf8_upper(words), symbols), bool)
    swapped = np.flatnonzero(is_symbol & matches(words, r"^[A-Za-z]{2,}\d+$"))
    swapped = swapped[np.argsort(-counts[swapped], kind="stable")]
    is_rare = (counts <= RARE) & matches(words, "^[a-z]{5,}$")
    yield pa.table({"pmid": real["pmid"].tolist(), "abstract": real["abstract"].tolist()})
    for copy in range(1, SIZES[-1]):
        place = np.arange(len(words))
        place[swapped] = np.roll(swapped, -copy)
        mark = "".join(chr(ord("a") + it) for it in divmod(copy, 26))
        spelt = pc.if_else(is_rare, pc.binary_join_element_wise(mark, words, ""), words)
        texts = pa.ListArray.from_arrays(offsets, spelt.take(place).take(coded.indices))
        ids = pa.array(NEW_IDS + copy * len(real) + np.arange(len(real))).cast(pa.string())
        yield pa.table({"pmid": ids, "abstract": pc.binary_join(texts, "")})
