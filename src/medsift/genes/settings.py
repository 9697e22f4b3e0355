"""The `genes` section of a study."""

from typing import Literal, get_args

from pydantic import Field

from medsift.core.section import Section

Model = Literal["words", "lemmas", "stems", "terms", "words+terms", "pmids", "best"]
Protocol = Literal["paper", "disjoint", "halved", "uncited"]


class GeneSettings(Section):
    names: str | None = Field(
        None,
        description="Gene symbols and aliases: SGD_features.tab, NCBI gene_info or a table. "
        "Optional when the labels carry names and synonyms.",
    )
    labels: str | None = Field(
        None,
        description="Which genes belong to which class: a GAF, go_slim_mapping.tab, gene2go or "
        "a table. Naming it turns the gene experiment on.",
    )
    ontology: str | None = Field(
        None, description="GO as an OBO file. Optional for a plain table of labels."
    )
    classes: list[str] = Field(
        [], description="The GO ids or labels to predict. Empty means every label of a plain table."
    )
    evidence: list[str] | None = Field(
        None, description="The evidence codes that count. By default, every code but IEA."
    )
    taxon: int | None = Field(
        None, description="The NCBI taxon to keep, for files that hold several species."
    )
    exclude_aliases: list[str] = Field([], description="Aliases that never count as a mention.")
    pin_aliases: dict[str, str] = Field(
        {}, description="Aliases that always mean one gene, such as {Akt: AKT1}."
    )
    phrases: list[str] = Field([], description="Every mentioned gene is ranked for each phrase.")
    lists: list[str] = Field(
        [],
        description="Files of gene symbols, aliases or ids. Every other mentioned gene is ranked "
        "by its similarity to each list.",
    )
    decisions: str | None = Field(
        None,
        description="A table of gene, term and decision (accept or reject) on earlier GO "
        "suggestions. The explorer writes one.",
    )
    since: str | None = Field(
        None,
        description="An earlier run's results folder. GO suggestions that it lacks are marked.",
    )
    models: list[Model] = Field(
        list(get_args(Model)),
        min_length=1,
        description="The paper's six feature sets, and `best`, which also makes the suggestions.",
    )
    min_docs: list[Literal[1, 2]] = Field(
        [1, 2],
        min_length=1,
        description="The paper's models run with all features (1), and with those found in two "
        "or more documents (2).",
    )
    protocols: list[Protocol] = Field(
        list(get_args(Protocol)),
        min_length=1,
        description="`paper` is the published protocol. In `disjoint` no abstract feeds both "
        "training and test genes, and `halved` is its control. `uncited` hides the abstracts that "
        "the annotations cite.",
    )
    min_positives: int = Field(
        4, ge=2, description="A class with fewer genes in it, or outside it, is not scored."
    )
    min_probability: float = Field(
        0.05,
        ge=0,
        le=1,
        description="Suggestions list each gene's likeliest class, and every other class with at "
        "least this probability.",
    )
