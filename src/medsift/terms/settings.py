"""The `terms` section of a study."""

from typing import Literal

from pydantic import Field

from medsift.settings_base import Section


class TermSettings(Section):
    pattern: Literal["nouns", "adjectives", "prepositions"] = Field(
        "adjectives",
        description="Which phrases are candidates: `nouns` is Noun+ Noun, `adjectives` is "
        "(Adj|Noun)+ Noun, and `prepositions` also allows one inner preposition.",
    )
    max_words: int = Field(6, ge=2, le=12, description="The longest candidate, in words.")
    min_frequency: int = Field(
        2, ge=1, description="Terms seen fewer times are left out of terms.tsv."
    )
    acronyms: bool = Field(True, description="Count an acronym as its long form.")
    variants: bool = Field(
        True, description="Count variants of spelling, inflection and word order as one term."
    )
    stop_words: list[str] = Field([], description="Further words that no term may contain.")
