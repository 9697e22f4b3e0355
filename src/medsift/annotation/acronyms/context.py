"""What the scorer knows about a candidate from the text around it."""

import numpy as np

from medsift.annotation.acronyms.candidates import Candidate, Layout
from medsift.annotation.acronyms.features import Features
from medsift.core.arrays import Ints

LOOK_AHEAD = 5_000  # Characters in which to look for a second use. Few abstracts are longer.


def context_features(
    candidates: list[Candidate], texts: list[str], candidate: Ints, aligned: Features
) -> Features:
    """For each proposal, given its candidate and alignment. `texts` has one per candidate."""
    facts = np.array(list(map(_facts, candidates, texts)), bool).reshape(-1, 6)
    used_again, several_words, hanging, glued, conjunct, goes_on = facts[candidate].T
    layout = np.array([each.layout for each in candidates], int)[candidate]
    enclosed = layout >= Layout.REVERSED
    loose = ~aligned["all initials or adjacent"]
    unfinished = aligned["last capital is no initial"]
    return {
        "short: used again": used_again,
        "short: several words": several_words,
        "ends with a hyphen": hanging,
        "bracket glued to the next word": glued,
        "unfinished, before a conjunction": unfinished & conjunct,
        "unfinished, before the last letter's word": unfinished & goes_on,
        "loose, and never used again": loose & ~used_again,
        "loose, and like a word": loose & aligned["short: like a word"],
        "loose, and enclosed": loose & enclosed,
        "enclosed, but starts late": enclosed & ~aligned["starts the phrase"],
        **{f"layout: {each.name.lower()}": layout == each for each in Layout if each},
        "bias": np.ones(len(layout), bool),
    }


def _facts(candidate: Candidate, text: str) -> tuple[bool, ...]:
    _, site, short, phrase, _ = candidate
    singular, end = short.removesuffix("s"), site + len(short)
    after = text[end + 1 : end + 6]
    return (
        len(singular) > 1 and text.find(singular, end, end + LOOK_AHEAD) > 0,
        " " in short,
        phrase.endswith("-"),
        after[:1].isalpha() and text[end] in ")]",
        after.startswith((" and ", " or ")),
        after[1:2].upper() == singular[-1:],
    )
