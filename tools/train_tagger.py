"""Train the bundled part-of-speech tagger on GENIA and CRAFT.

    PYTHONPATH=tests python tools/train_tagger.py TREEBANKS results/corpus.parquet

Each part must learn from the mistakes that the lexicon makes on unseen text. So the corpora are
cut into folds, and a fold is laid out by a lexicon that has counted only the others.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from tagger_lexicon import FOLDS, build_lexicons
from tagger_regression import fit

from benchmarks.treebanks import accuracy, as_tokens, read_craft, read_genia
from medsift.text.tagger import ambiguous, lay_out, revise, tag
from medsift.text.tagger_features import FirstPass, SecondPass
from medsift.text.tagger_model import BUNDLED, FLOOR, Model, save_model
from medsift.text.tags import TAGS
from medsift.text.tokeniser import tokenise


def is_prose(sentence):
    """Affiliations are not: they would teach that "Medical" and "National" are nouns."""
    return 3 * sum(tag == "NNP" for _, tag in sentence) < len(sentence)


def cut_into_folds(corpora):
    """Runs of sentences, so that a paper's own words stay within one fold."""
    parts = [np.array_split(np.arange(len(corpus)), FOLDS) for corpus in corpora]
    return [
        as_tokens([corpus[row] for corpus, rows in zip(corpora, fold, strict=True) for row in rows])
        for fold in zip(*parts, strict=True)
    ]


def train_pass(context, laid_out, folds, **settings):
    features, offsets, tags = [], [], []
    for sentences, fold in zip(laid_out, folds, strict=True):
        at = ambiguous(sentences)
        candidates = sentences.forms.candidates.take(sentences.form[at])
        scores = np.full((len(at), len(TAGS)), FLOOR, np.int8)
        scores[np.arange(len(at)), candidates.tags] = candidates.scores
        features.append(np.column_stack(context(sentences).features(at)).astype(np.int32))
        offsets.append(scores)
        tags.append(fold.tag[np.cumsum(sentences.is_token)[at] - 1])
    targets = np.eye(len(TAGS), dtype=np.int8)[np.concatenate(tags)]
    return fit(np.concatenate(features), np.concatenate(offsets), targets, **settings)


def train(corpora, untagged):
    folds = cut_into_folds([list(filter(is_prose, corpus)) for corpus in corpora])
    lexicon, fold_lexicons, guesser = build_lexicons(folds, untagged)
    laid_out = [lay_out(*pair, guesser) for pair in zip(folds, fold_lexicons, strict=True)]
    first_pass = train_pass(FirstPass, laid_out, folds, min_count=4, epochs=3, rate=0.4)
    for sentences in laid_out:
        revise(FirstPass(sentences), first_pass, ambiguous(sentences))
    second_pass = train_pass(SecondPass, laid_out, folds, min_count=3, epochs=4, rate=0.25)
    return Model(lexicon, guesser, first_pass, second_pass)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, help="folder with the GENIA and CRAFT files")
    parser.add_argument("abstracts", type=Path, help="corpus.parquet of a run, on many subjects")
    parser.add_argument("--output", type=Path, default=BUNDLED)
    parser.add_argument("--develop", action="store_true", help="hold some data out and score on it")
    arguments = parser.parse_args()

    genia = read_genia(arguments.treebanks / "GENIAtrain.pos.gz")
    craft = read_craft(arguments.treebanks / "craft-train.conllu.gz")
    craft_dev = read_craft(arguments.treebanks / "craft-dev.conllu.gz")
    cut = len(genia) * 9 // 10
    corpora = [genia[:cut], craft] if arguments.develop else [genia, craft + craft_dev]
    text = pq.read_table(arguments.abstracts, columns=["id", "title", "abstract"])
    model = train(corpora, tokenise(*(column.cast(pa.string()) for column in text.columns)))
    save_model(model, arguments.output)
    if arguments.develop:
        for name, gold in [("GENIA", as_tokens(genia[cut:])), ("CRAFT", as_tokens(craft_dev))]:
            print(f"{name}, held out: {accuracy(gold, tag(gold, model).tag):.2%}")


if __name__ == "__main__":
    main()
