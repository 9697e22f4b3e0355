"""Time and memory of `terms` and compound mining, from 100,000 to 1,000,000 abstracts."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmarks.inputs import abstracts_in, nlm_files, plant_files
from benchmarks.pipeline import run_cold

SIZES = (100_000, 1_000_000)
PER_FILE = 25_000  # About as many as in one of NLM's files.


def measure(data):
    real = [text for text in abstracts_in([*plant_files(data), *nlm_files()]) if text]
    with TemporaryDirectory() as folder:
        files = write_corpus(pa.array(real[: SIZES[0]]), Path(folder))
        targets = ("terms", "results/compounds/mined.parquet")
        return [
            {"abstracts": size, **run_cold({"corpus": files[: size // PER_FILE]}, *targets)}
            for size in SIZES
        ]


def write_corpus(real, folder):
    files = []
    for first in range(0, SIZES[-1], PER_FILE):
        copy, start = divmod(first, len(real))
        ids = pa.array(map(str, range(first, first + PER_FILE)))
        table = pa.table({"pmid": ids, "abstract": renamed(real.slice(start, PER_FILE), copy)})
        files.append(folder / f"{first}.parquet")
        pq.write_table(table, files[-1])
    return files


def renamed(texts, copy):
    """Give each copy its own symbols and long words, so that the vocabulary keeps growing."""
    if not copy:
        return texts
    letter = chr(ord("a") + copy)
    texts = pc.replace_substring_regex(texts, r"\b([A-Z][A-Za-z]+-?\d+)", rf"\1{letter}")
    return pc.replace_substring_regex(texts, r"\b([a-z]{5})([a-z]{6,})", rf"\1{letter}\2")
