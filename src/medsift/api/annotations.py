"""Everything found in the text, for notebooks. The workflow runs the same code."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
import pyarrow as pa

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.acronyms.spans import acronym_spans
from medsift.annotation.acronyms.species import find_species
from medsift.annotation.concepts.linker import ConceptLinker
from medsift.api.abstracts import Documents, Texts
from medsift.api.terms import term_spans
from medsift.api.vocabularies import Files, as_paths, load_mesh
from medsift.core.errors import InputError
from medsift.io.readers.obo import read_obo
from medsift.ontology.thesaurus import Thesaurus
from medsift.text.spans import KINDS, SCHEMA, merge_spans
from medsift.text.tokens import Tokens


def annotate(
    texts: Texts,
    genes: str | Path | None = None,
    mesh: Files = None,
    ontologies: Files = None,
    kinds: str | Collection[str] = KINDS,
) -> pd.DataFrame:
    """A row per term, acronym, concept and gene in the text, as in annotations.parquet.

    `genes` is a file of gene names; without it no genes are looked for. `mesh` and `ontologies`
    are as in a study. Offsets count `title + " " + abstract`, or for strings the string itself,
    after markup and extra spaces are removed.
    """
    kinds = {kinds} if isinstance(kinds, str) else set(kinds)
    if unknown := kinds - set(KINDS):
        raise InputError("kinds", f"holds {min(unknown)!r}", f"Choose from {', '.join(KINDS)}")
    edition = load_mesh(mesh)
    thesauri = [edition.thesaurus]
    if files := as_paths(ontologies):
        thesauri.append(Thesaurus.of_obo(term for path in files for term in read_obo(path)))

    documents = Documents.of(texts)
    shards = list(documents.shards())
    definitions, species = (
        [find(shard["title"], shard["abstract"]) for shard in shards]
        for find in (find_definitions, find_species)
    )
    tagged = list(zip(documents.tokens(), definitions, species, strict=True))
    found = [SCHEMA.empty_table()]
    if "term" in kinds:
        found.append(term_spans(tagged, edition))
    if "acronym" in kinds:
        found += map(acronym_spans, shards, definitions)
    if "concept" in kinds:
        linker = ConceptLinker(*thesauri)
        found += (linker.annotate(*shard) for shard in tagged)
    if "gene" in kinds and genes:
        found.append(_gene_spans(tagged, Path(genes).expanduser()))

    spans = documents.frame(merge_spans(documents.table["id"].combine_chunks(), found), "document")
    if documents.from_strings:
        spans[["start", "end"]] -= 1
    return spans


def _gene_spans(tagged: list[tuple[Tokens, pa.Table, pa.Table]], names: Path) -> pa.Table:
    from medsift.annotation.genes.tagger import gene_spans
    from medsift.jobs.catalogue import read_gene_names

    shards = [
        (tokens, defined.append_column("document", tokens.ids.take(defined["row"])))
        for tokens, defined, _ in tagged
    ]
    return gene_spans(shards, read_gene_names(names))
