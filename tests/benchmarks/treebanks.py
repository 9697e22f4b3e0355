"""Reads the tagged corpora that train and test the tagger, and scores it on them."""

import gzip
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Ints, matches, offsets_of
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens

Sentence = list[tuple[str, str]]  # Words with their tags.

_NUMBERS = {name: number for number, name in enumerate(TAGS)}
_NUMBERS |= {"NNP": _NUMBERS["NN"], "NNPS": _NUMBERS["NNS"]}
# GENIA reads these aloud, as adjectives or conjunctions.
_SYMBOLS = {"=", "<", ">", "+", "+/-", "±"}
_MERGED = np.array([_NUMBERS[name[:2] if name[:2] in ("NN", "JJ") else name] for name in TAGS])


def read_genia(path: Path) -> list[Sentence]:
    """Lines of word/TAG, without Medline's field names. Of two tags, the first counts."""
    sentences = []
    for line in _lines(path):
        pairs = [item.rpartition("/") for item in line.split()]
        sentence = [(word, tags.split("|")[0]) for word, _, tags in pairs if word]
        if line.startswith(("TI/LS", "AB/LS")):
            sentence = sentence[2:]
        if sentence and not line.startswith("UI/LS"):
            sentences.append(sentence)
    return sentences


def read_craft(path: Path) -> list[Sentence]:
    """The words and Penn tags of a CoNLL-U file."""
    rows = (line.split("\t") for line in _lines(path))
    blocks = groupby(rows, key=lambda row: row[0].isdigit())
    return [[(row[1], row[4]) for row in block] for is_token, block in blocks if is_token]


def as_tokens(sentences: Sequence[Sentence]) -> Tokens:
    """A document per sentence, with the corpus's own tokens and tags."""
    words, tags = zip(*(pair for sentence in sentences for pair in sentence), strict=True)
    encoded = pc.dictionary_encode(pa.array(words))
    lengths = np.array([len(sentence) for sentence in sentences])
    opens_sentence = np.zeros(len(words), bool)
    opens_sentence[offsets_of(lengths)[:-1]] = True
    return Tokens(
        ids=pa.array(np.arange(len(sentences))).cast(pa.string()),
        lengths=lengths,
        words=encoded.dictionary,
        word=encoded.indices.to_numpy(),
        start=np.zeros(len(words), np.int32),
        spaced=np.ones(len(words), bool),
        opens_sentence=opens_sentence,
        tag=np.array(list(map(_tag_number, words, tags)), np.uint8),
    )


def accuracy(gold: Tokens, predicted: Ints) -> float:
    """Over tokens that hold a letter, with the noun tags merged and the adjective tags merged."""
    is_word = matches(gold.words, r"\pL")
    return float(np.mean((_MERGED[gold.tag] == _MERGED[predicted])[is_word[gold.word]]))


def _tag_number(word: str, tag: str) -> int:
    return _NUMBERS.get("SYM" if word in _SYMBOLS else tag, _NUMBERS["PUNCT"])


def _lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(file)
