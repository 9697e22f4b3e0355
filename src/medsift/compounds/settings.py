"""The `compounds` section of a study."""

from typing import Literal, get_args

from pydantic import Field, PositiveInt

from medsift.core.section import Section

Model = Literal["lexical-lr", "lexical-nn", "mesh2", "mesh3", "mesh4", "mesh5", "mesh6", "best"]


class CompoundSettings(Section):
    labelled: str | None = Field(
        None,
        description="A table of modifier, head, relation and, optionally, split. "
        "Default: the bundled, model-labelled set.",
    )
    predict: str | None = Field(
        None,
        description="A table of modifier and head, or of whole compounds, to give relations to. "
        "Default: the compounds mined from the corpus.",
    )
    models: list[Model] = Field(
        list(get_args(Model)),
        min_length=1,
        description="The models to compare. relations.tsv comes from `best`.",
    )
    encoder: str | None = Field(
        None,
        description="A sentence encoder for `best`: a Hugging Face name or a folder. "
        "Needs the extra `encoder`.",
    )
    hidden_sizes: list[PositiveInt] = Field(
        [10, 30, 100],
        min_length=1,
        description="Hidden-layer sizes that the networks try. The lowest training error wins.",
    )
    iterations: PositiveInt = Field(
        100, description="The most conjugate-gradient steps that a network takes."
    )
