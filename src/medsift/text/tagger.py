"""A part-of-speech tagger that spends its time on the few tokens that are hard.

Every distinct word is scored once, by a lexicon or by its spelling, which settles most tokens.
A small linear model over the neighbouring words revisits the rest. A larger one, which also sees
the neighbours' tags, revisits those still in doubt. No step looks beyond the sentence.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from medsift.arrays import Ints
from medsift.text.context import FirstPass, SecondPass, Sentences
from medsift.text.forms import look_up, normalise, top_two
from medsift.text.tagger_model import SCALE, Lexicon, Linear, Model, load_model
from medsift.text.tokens import Tokens

BLANK = "<no word>"  # In the lexicon; no token holds a space.
SURE_OF_WORD = 5 * SCALE  # A tag that leads by this much out of context is final,
SURE_IN_CONTEXT = 3 * SCALE  # and so is one that leads by this much after the first pass.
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
    return np.flatnonzero((sentences.forms.margin < SURE_OF_WORD).take(sentences.form))


def revise(context: FirstPass | SecondPass, classifier: Linear, positions: Ints) -> Ints:
    """Tag these positions afresh, and return those whose tag is still in doubt."""
    sentences = context.sentences
    margins = np.empty(len(positions), np.int16)
    for start in range(0, len(positions), _BLOCK):
        at = positions[start : start + _BLOCK]
        scores = classifier.add_to(sentences.scores(at), context.features(at))
        sentences.tag[at], _, margins[start : start + _BLOCK] = top_two(scores)
    return positions[margins < SURE_IN_CONTEXT]
