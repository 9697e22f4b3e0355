"""What stands around each occurrence of a candidate: the evidence that `score` weighs."""

import numpy as np

from medsift.arrays import Bools, among, offsets_of
from medsift.terms.candidates import Spans
from medsift.terms.roles import Role
from medsift.terms.runs import Runs
from medsift.text.tags import has_tag

CONTEXTS = (
    "opens",
    "closes",
    "alone",
    "qualified",
    "before_of",
    "in_title",
    "determined",
    "initial",
)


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
        "before_of": among(tokens.words, ["of", "in", "on", "between", "with", "to", "for"])[
            following
        ]
        & ~ends,
        "in_title": tokens.sentence[first] == tokens.sentence[document_start],
        "determined": has_tag(tokens.tag[first - 1], "DT") & ~initial & closes,
        "initial": initial,
    }
