"""What the scorer knows about a candidate from the text around it."""

import numpy as np

from medsift.acronyms.candidates import Candidate, Layout
from medsift.acronyms.features import Features
from medsift.arrays import Ints

LOOK_AHEAD = 5_000  # Characters in which to look for a second use. Few abstracts are longer.


class Context:
    """The facts that all the proposals of a candidate share. `texts` has one per candidate."""

    def __init__(self, candidates: list[Candidate], texts: list[str]) -> None:
        facts = list(map(_facts, candidates, texts))
        self.facts = np.array(facts, bool).reshape(-1, 6)
        self.layout = np.array([candidate.layout for candidate in candidates], int)

    def features(self, candidate: Ints, aligned: Features) -> Features:
        """For each proposal, given its candidate and the features of its alignment."""
        used_again, several_words, hanging, glued, conjunct, goes_on = self.facts[candidate].T
        layout = self.layout[candidate]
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
