"""A part-of-speech tagger that spends its time on the few tokens that are hard.

Every distinct word is scored once, by a lexicon or by its spelling, which settles most tokens.
A small linear model over the neighbouring words revisits the rest. A larger one, which also sees
the neighbours' tags, revisits those still in doubt. No step looks beyond the sentence.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Ints
from medsift.text.tagger_features import FirstPass, SecondPass, Sentences, look_up, normalise
from medsift.text.tagger_model import SCALE, Lexicon, Linear, Model, load_model
from medsift.text.tokens import Tokens

BLANK = "<no word>"  # In the lexicon; no token holds a space.
SURE_OF_WORD = 4 * SCALE  # A tag that leads by this much out of context is final,
SURE_IN_CONTEXT = 2 * SCALE  # and so is one that leads by this much after the first pass.
_BLOCK = 8192  # Tokens scored together: few enough for the processor's cache.


def tag(tokens: Tokens, model: Model | None = None) -> Tokens:
    """The same tokens, tagged by the bundled model unless another is given."""
    model = model or load_model()
    sentences = lay_out(tokens, model.lexicon, model.guesser)
    in_doubt = revise(FirstPass(sentences), model.first_pass, ambiguous(sentences))
    revise(SecondPass(sentences), model.second_pass, in_doubt)
    return replace(tokens, tag=sentences.tag[sentences.is_token])


def lay_out(tokens: Tokens, lexicon: Lexicon, guesser: Linear) -> Sentences:
    """The tokens, each with its word's likeliest tag."""
    forms, form = normalise(tokens)
    forms = pa.concat_arrays([forms, pa.array([BLANK])])
    return Sentences(look_up(forms, lexicon, guesser), form, tokens.opens_sentence)


def ambiguous(sentences: Sentences) -> Ints:
    """The positions of the words that need their context."""
    has_rival = sentences.forms.candidates.scores[1] > -SURE_OF_WORD
    return np.flatnonzero(has_rival.take(sentences.form))


def revise(context: FirstPass | SecondPass, classifier: Linear, positions: Ints) -> Ints:
    """Tag these positions afresh, and return those whose tag is still in doubt."""
    sentences = context.sentences
    in_doubt = np.empty(len(positions), bool)
    for start in range(0, len(positions), _BLOCK):
        at = positions[start : start + _BLOCK]
        candidates = sentences.forms.candidates.take(sentences.form.take(at), context.candidates)
        scores = classifier.rescore(candidates, context.features(at))
        # With its tag in the low bits, the highest score names the winner.
        best = (scores.astype(np.int32) * 64 + candidates.tags).max(axis=0)
        sentences.tag[at] = best & 63
        contenders = (scores > (best >> 6) - SURE_IN_CONTEXT).sum(axis=0, dtype=np.uint8)
        in_doubt[start : start + _BLOCK] = contenders > 1
    return positions[in_doubt]
