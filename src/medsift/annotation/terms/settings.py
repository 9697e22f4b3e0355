"""The `terms` section of a study."""

from typing import Annotated, Literal

from pydantic import Field

from medsift.core.section import Section


class TermSettings(Section):
    pattern: Literal["nouns", "adjectives", "prepositions"] = Field(
        default="adjectives",
        description="Which phrases are candidates. `nouns` is Noun+ Noun. `adjectives` is "
        "(Adj|Noun)+ Noun, and units such as quality of life. `prepositions` allows every phrase "
        "with one inner preposition.",
    )
    max_words: int = Field(default=6, ge=2, le=12, description="The longest candidate, in words.")
    min_frequency: int | None = Field(
        default=None,
        ge=1,
        description="Terms seen fewer times are left out of terms.tsv. By default 1 below 5,000 "
        "documents, 2 below 50,000, 3 below 500,000 and so on.",
    )
    acronyms: bool = Field(default=True, description="Count an acronym as its long form.")
    variants: bool = Field(
        default=True,
        description="Count variants of spelling, inflection and word order as one term.",
    )
    stop_words: list[Annotated[str, Field(pattern=r"^\S+$")]] = Field(
        default=[], description="Further single words that no term may contain."
    )
    placed: int = Field(
        default=200,
        ge=0,
        description="How many of the best terms that MeSH lacks are placed in its tree by the "
        "placement model. The others go under the heading of their last words.",
    )
