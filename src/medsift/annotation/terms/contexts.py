"""What stands around each occurrence of a candidate: the evidence that `score` weighs."""

import numpy as np

from medsift.annotation.terms.candidates import Spans
from medsift.annotation.terms.roles import Role
from medsift.annotation.terms.runs import Runs
from medsift.core.arrays import Bools, among, offsets_of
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
    tokens, position, linked = runs.tokens, runs.position, runs.linked
    initial = tokens.opens_sentence.take(position)
    continues = ~np.append(tokens.opens_sentence, True).take(position + 1)
    following = tokens.word.take(position + 1, mode="clip")
    # In "interleukin 2 (IL-2) gene", the phrase began before the bracket.
    after_bracket = among(tokens.words, [")", "]"]).take(tokens.word.take(position - 1)) & ~initial
    first_sentence = tokens.sentence[offsets_of(tokens.lengths)[:-1][tokens.lengths > 0]]

    def before(member: Bools) -> Bools:
        return member.take(spans.starts)

    def after(member: Bools) -> Bools:
        return member.take(spans.stops - 1)

    opens, closes = before(~linked[:-1] & ~after_bracket), after(~linked[1:])
    return {
        "opens": opens,
        "closes": closes,
        "alone": opens & closes,
        "qualified": before(linked[:-1] & (np.roll(runs.role, 1) == Role.ADJECTIVE.value)) & closes,
        "before_of": after(among(tokens.words, _PREPOSITIONS).take(following) & continues),
        "in_title": before(np.isin(tokens.sentence.take(position), first_sentence, kind="table")),
        "determined": before(has_tag(tokens.tag.take(position - 1), "DT") & ~initial) & closes,
        "initial": before(initial),
    }
