"""Tagging speed on one core, beside NLTK's averaged perceptron."""

from functools import partial
from itertools import pairwise

import pyarrow as pa
from nltk.tag.perceptron import PerceptronTagger

from benchmarks.inputs import abstracts_in, plant_files
from benchmarks.timing import seconds
from benchmarks.treebanks import read_genia
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise

SIZES = (200, 10_000)
PEER_SENTENCES = 2000  # The peer's time per token does not depend on the size of its input.


def measure(data):
    # NLTK's own model is a download. One trained on less text has fewer weights, so is no slower.
    peer = PerceptronTagger(load=False)
    peer.train(read_genia(data / "pos/GENIAtrain.pos.gz")[:2000], nr_iter=1)
    abstracts = pa.array(abstracts_in(plant_files(data)[:1]))
    return [_measure(abstracts[:size], peer) for size in SIZES]


def _measure(abstracts, peer):
    blanks = pa.repeat("", len(abstracts))
    cut = partial(tokenise, ids=blanks, titles=blanks, abstracts=abstracts)
    tokens = cut()
    bounds = tokens.sentence_offsets[: PEER_SENTENCES + 1]
    words = tokens.words.take(tokens.word[: bounds[-1]]).to_pylist()
    sentences = [words[start:stop] for start, stop in pairwise(bounds)]
    return {
        "abstracts": len(abstracts),
        "tokenised tokens/s": len(tokens) / seconds(cut),
        "tagged tokens/s": len(tokens) / seconds(partial(tag, tokens)),
        "NLTK's tagged tokens/s": len(words) / seconds(partial(peer.tag_sents, sentences)),
    }
