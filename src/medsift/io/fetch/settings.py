"""The `fetch` section of a study."""

from pydantic import Field, NonNegativeFloat, PositiveInt

from medsift.core.section import Section


class FetchSettings(Section):
    eutils: str = Field(
        "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/",
        description="Where `pubmed:` searches go. An API key is read from the environment "
        "variable NCBI_API_KEY, never from a study.",
    )
    email: str | None = Field(
        None, description="Sent with each search, so that NCBI can write before it blocks you."
    )
    attempts: PositiveInt = Field(6, description="How often a request is tried.")
    pause: NonNegativeFloat = Field(
        1.0, description="Seconds before the first retry. Each later wait is twice the last."
    )
