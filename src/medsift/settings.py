"""A study: what to read, and how to analyse it. config.yaml is generated from these models."""

import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, PositiveInt, ValidationError, field_validator
from pydantic_core import ErrorDetails

from medsift.annotation.terms.settings import TermSettings
from medsift.compounds.settings import CompoundSettings
from medsift.core.errors import InputError
from medsift.core.section import Section
from medsift.genes.settings import GeneSettings
from medsift.io.fetch.settings import FetchSettings

GENE_FILES = ("names", "labels", "ontology")


class Settings(Section):
    corpus: list[str] = Field(
        [],
        description='Abstracts: files, globs, folders, URLs or "pubmed:QUERY". Later records '
        "replace earlier ones. With no corpus, genes or compounds, the bundled example runs.",
    )
    keep_retracted: bool = Field(False, description="Keep papers that PubMed marks as retracted.")
    mesh: list[str] = Field(
        [],
        description="MeSH as descriptor or supplementary XML, a tree file or a table: one file or "
        "several. Naming any replaces all of the bundled MeSH 2024.",
    )
    ontologies: list[str] = Field(
        [], description="OBO files whose terms are linked in the text, as well as MeSH's."
    )
    seeds: PositiveInt = Field(5, description="Repeats of each random split.")
    terms: TermSettings = Field(TermSettings(), description="Terminology.")
    genes: GeneSettings | None = Field(
        None, description="Gene mentions, classes, rankings and GO suggestions. Needs a corpus."
    )
    compounds: CompoundSettings = Field(
        CompoundSettings(), description="Relations in noun compounds."
    )
    fetch: FetchSettings = Field(FetchSettings(), description="Downloads and PubMed searches.")

    @field_validator("genes")
    @classmethod
    def _off_unless_set(cls, genes: GeneSettings | None) -> GeneSettings | None:
        return None if genes == GeneSettings() else genes

    @property
    def names_no_data(self) -> bool:
        return not self.corpus and not self.genes and self.compounds == CompoundSettings()

    def other_sources(self) -> list[tuple[str, str]]:
        """Each file named beside the corpus, after its setting."""
        genes = self.genes or GeneSettings()
        sources = [
            *(("mesh", source) for source in self.mesh),
            *(("ontologies", source) for source in self.ontologies),
            *((f"genes.{key}", getattr(genes, key)) for key in (*GENE_FILES, "decisions")),
            *(("genes.lists", source) for source in genes.lists),
            ("compounds.labelled", self.compounds.labelled),
            ("compounds.predict", self.compounds.predict),
        ]
        return [(key, source) for key, source in sources if source]


def load_settings(config: Mapping[str, Any]) -> Settings:
    """Validate a study, and explain the first thing wrong with it."""
    try:
        settings = Settings.model_validate(dict(config))
    except ValidationError as error:
        raise _explain(error.errors()[0]) from None
    if settings.genes and settings.genes.classes and not settings.genes.labels:
        fix = "Name a GAF or a table of genes and classes"
        raise InputError("setting `genes.labels`", "the gene experiment needs it", fix)
    if settings.genes and not (settings.genes.names or settings.genes.labels):
        fix = "Name a file of gene symbols and aliases, or set `genes.labels` to a GAF"
        raise InputError("setting `genes.names`", "genes cannot be found without it", fix)
    if settings.genes and not settings.corpus:
        fix = 'Name files of abstracts, or a search such as "pubmed:yeast[MH]"'
        raise InputError("setting `corpus`", "the gene stages need it", fix)
    return settings


def with_example(settings: Settings, folder: Path) -> Settings:
    """The same settings on the example's abstracts and genes."""
    study = yaml.safe_load((folder / "study.yaml").read_text(encoding="utf-8"))
    study["corpus"] = [str(folder / name) for name in study["corpus"]]
    for key in GENE_FILES:
        study["genes"][key] = str(folder / study["genes"][key])
    return load_settings(settings.model_dump() | study)


def _explain(error: ErrorDetails) -> InputError:
    path = [part for part in error["loc"] if isinstance(part, str)] or [str(error["loc"][0])]
    setting = f"setting `{'.'.join(path)}`"
    if error["type"] == "extra_forbidden":
        nearest = Settings.nearest_key(".".join(path).split("."))
        fix = f"The nearest is `{nearest}`"
        if "." in path[-1] and "." in nearest:
            fix = "Indent `{1}:` on a line under `{0}:`".format(*nearest.split("."))
        return InputError(setting, "there is no such setting", fix)
    fix = error["msg"].replace("Input should", "It should")
    if error["type"] == "model_type":
        fix = "It is a section: put indented `key: value` lines under it"
    elif error["type"] == "string_pattern_mismatch":
        fix = "It should be one word"
    elif error["type"] == "string_type":
        fix = "It should be text: put it in quotes"
    return InputError(setting, f"{error['input']!r} cannot be used", fix)


def commented_defaults(section: type[Section] = Settings, indent: str = "") -> Iterator[str]:
    """YAML lines that give every setting its default, under its description."""
    nested = section.sections()
    for name, field in section.model_fields.items():
        if not indent:
            yield ""
        comment = indent + "# "
        yield from textwrap.wrap(
            field.description or "", 100, initial_indent=comment, subsequent_indent=comment
        )
        if name in nested:
            yield f"{indent}{name}:"
            yield from commented_defaults(nested[name], indent + "  ")
        else:
            flow = yaml.safe_dump([field.default], default_flow_style=True, width=1000)
            yield f"{indent}{name}: {flow.strip()[1:-1]}"
