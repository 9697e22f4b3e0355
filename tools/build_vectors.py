"""Builds the bundled word vectors from a pretrained sentence encoder.

    python tools/build_vectors.py --cache encoded/ pubmed21n1298.xml.gz other-abstracts.tsv ...

The vocabulary is general English (the whole words of the encoder's and GPT-2's tokenisers), the
words of MeSH's names, and the words that several of the given abstracts use. The encoder reads
each word alone, after "the". That takes three minutes, so its output is kept in `--cache`.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from scipy.stats import ortho_group
from transformers import AutoModel, AutoTokenizer

from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.abstracts import read_abstracts
from medsift.text.vectors import BUNDLED, pack, unit_rows

ENCODER = "sentence-transformers/all-mpnet-base-v2"
NEWEST = "D000080000"  # Descriptors from here up test the placing of terms, so they add no words.
MIN_ABSTRACTS = 8
BATCH = 256
VIEWS = {"lexical": (["layer4", "layer8"], 320), "topic": (["sentence"], 192)}  # Sources, width.
WORD = re.compile(r"[a-z][a-z0-9]*")


def vocabulary(corpus: list[Path]) -> list[str]:
    own = {word for word in AutoTokenizer.from_pretrained(ENCODER).vocab if WORD.fullmatch(word)}
    pieces = AutoTokenizer.from_pretrained("openai-community/gpt2").vocab
    words = {piece[1:].lower() for piece in pieces if re.fullmatch("Ġ[A-Za-z]{4,}", piece)}
    records = Counter()
    for row in pq.read_table(BUNDLED_MESH).to_pylist():
        if len(row["id"]) < len(NEWEST) or row["id"] < NEWEST:
            words.update(WORD.findall(row["heading"].lower()))
            records.update(set(WORD.findall(" ".join(row["entry_terms"]).lower())))
    words.update(word for word, count in records.items() if count > 1)
    for path in corpus:
        texts = (f"{record.title} {record.abstract}".lower() for record in read_abstracts(path))
        counts = Counter(word for text in texts for word in set(WORD.findall(text)))
        words.update(word for word, count in counts.items() if count >= MIN_ABSTRACTS)
    words |= own
    plurals = {
        word for word in words - own if re.search("...[^sui]s$", word) and word[:-1] in words
    }
    return sorted(words - plurals)


def encode(words: list[str]) -> dict[str, np.ndarray]:
    """Each word's mean state at layers 4 and 8, and the encoder's vector for the whole phrase."""
    model = AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16).requires_grad_(False)
    pieces = AutoTokenizer.from_pretrained(ENCODER)([f"the {word}" for word in words])["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    shape = (len(words), model.config.hidden_size)
    views = {name: np.empty(shape, np.float16) for name in ("layer4", "layer8", "sentence")}
    for length in np.unique(lengths):  # Equal lengths need no padding.
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(BATCH, len(alike), BATCH)):
            batch = torch.tensor([pieces[row] for row in rows])
            layers = model(batch, output_hidden_states=True).hidden_states
            states = layers[4][:, 2:-1], layers[8][:, 2:-1], layers[-1]
            for view, state in zip(views.values(), states, strict=True):
                view[rows] = state.float().mean(dim=1).numpy()
    return views


def reduce(sources: list[np.ndarray], width: int) -> np.ndarray:
    """The main components, turned at random so that all vary alike and can share their levels."""
    joined = np.hstack([unit_rows(each - each.mean(axis=0, dtype="f4")) for each in sources])
    components = np.linalg.eigh(joined.T @ joined)[1][:, -width:]
    return unit_rows(joined @ (components @ ortho_group.rvs(width, random_state=0)).astype("f4"))


def build(corpus: list[Path], cache: Path) -> None:
    if not (cache / "words.txt").exists():
        cache.mkdir(parents=True, exist_ok=True)
        words = vocabulary(corpus)
        for name, states in encode(words).items():
            np.save(cache / f"{name}.npy", states)
        (cache / "words.txt").write_text("\n".join(words))
    columns = {"word": (cache / "words.txt").read_text().split()}
    for view, (sources, width) in VIEWS.items():
        columns[view] = pack(reduce([np.load(cache / f"{name}.npy") for name in sources], width))
    pq.write_table(pa.table(columns), BUNDLED, compression="zstd", use_dictionary=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the bundled word vectors.")
    parser.add_argument("corpus", type=Path, nargs="*", help="abstracts, to choose words from")
    parser.add_argument("--cache", type=Path, required=True, help="keeps the encoder's output")
    build(**vars(parser.parse_args()))
