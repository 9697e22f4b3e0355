"""What stands around each occurrence of a candidate: the evidence that `score` weighs."""

import numpy as np

from medsift.arrays import Bools, among, offsets_of
from medsift.terms.candidates import Spans
from medsift.terms.roles import Role
from medsift.terms.runs import Runs
from medsift.text.tags import has_tag

CONTEXTS = (
    "opens",  # Nothing of its phrase comes before it.
    "closes",  # Nothing comes after it.
    "alone",  # Both.
    "qualified",  # It closes its phrase, and an adjective comes before it.
    "before_of",  # A preposition follows, as after "role" and "effect".
    "in_title",  # Or in the first sentence, where there is no title.
    "determined",  # It is a whole phrase after an article.
    "initial",  # It opens a sentence, so a capital says nothing.
)
_PREPOSITIONS = ("of", "in", "on", "between", "with", "to", "for")


def find_contexts(runs: Runs, spans: Spans) -> dict[str, Bools]:
    """For each of `CONTEXTS`, which occurrences are in it."""
    tokens = runs.tokens
    first, last = runs.position[spans.starts], runs.position[spans.stops - 1]
    initial = tokens.opens_sentence[first]
    ends = np.append(tokens.opens_sentence, True)[last + 1]
    following = np.append(tokens.word, 0)[last + 1]
    # In "interleukin 2 (IL-2) gene", the phrase began before the bracket.
    after_bracket = among(tokens.words, [")", "]"])[tokens.word[first - 1]] & ~initial
    opens = ~runs.linked[spans.starts] & ~after_bracket
    closes = ~runs.linked[spans.stops]
    after_adjective = runs.linked[spans.starts] & (runs.role[spans.starts - 1] == Role.ADJECTIVE)
    document_start = offsets_of(tokens.lengths)[tokens.document[first]]
    return {
        "opens": opens,
        "closes": closes,
        "alone": opens & closes,
        "qualified": after_adjective & closes,
        "before_of": among(tokens.words, _PREPOSITIONS)[following] & ~ends,
        "in_title": tokens.sentence[first] == tokens.sentence[document_start],
        "determined": has_tag(tokens.tag[first - 1], "DT") & ~initial & closes,
        "initial": initial,
    }
