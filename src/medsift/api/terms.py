"""Terms, acronyms and tokens for notebooks. The workflow runs the same code."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.terms.candidates import Shard, find_candidates
from medsift.annotation.terms.settings import TermSettings
from medsift.api.abstracts import Documents, Texts
from medsift.api.vocabularies import Files, load_mesh
from medsift.settings import load_settings
from medsift.terminology.extractor import Mesh, TermExtractor
from medsift.text.lemmas import lemmatise
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens


def extract_terms(texts: Texts, mesh: Files = None, **settings: Any) -> pd.DataFrame:
    """The ranked terms, with the columns of terms.tsv. `settings` are a study's `terms`."""
    documents, options = Documents.of(texts), load_settings({"terms": settings}).terms
    extractor = TermExtractor(options).fit(find_shards(documents, options), load_mesh(mesh))
    return documents.frame(extractor.terms_, "example_document")


def find_acronyms(texts: Texts) -> pd.DataFrame:
    """One row per definition: `document`, `short` and `long`."""
    documents, tables = Documents.of(texts), []
    for shard in documents.shards():
        found = find_definitions(shard["title"], shard["abstract"])
        ids = shard["id"].take(found["row"].combine_chunks())
        tables.append(found.select(["short", "long"]).add_column(0, "document", ids))
    return documents.frame(pa.concat_tables(tables), "document")


def tag_tokens(texts: Texts) -> pd.DataFrame:
    """One row per token: `document`, `sentence` within it, `token`, Penn `tag` and `lemma`."""
    documents = Documents.of(texts)
    return documents.frame(pa.concat_tables(map(_token_table, documents.tokens())), "document")


def find_shards(texts: Texts | Documents, settings: TermSettings | None = None) -> list[Shard]:
    """Texts with their candidates, as `TermExtractor` takes them."""
    documents = texts if isinstance(texts, Documents) else Documents.of(texts)
    shards = zip(documents.shards(), documents.tokens(), strict=True)
    return [Shard.of(shard, tokens, settings or TermSettings()) for shard, tokens in shards]


def term_spans(
    shards: Iterable[tuple[Tokens, pa.Table, pa.Table]], mesh: Mesh | None = None
) -> pa.Table:
    """The outermost terms of shards that are given as tokens, definitions and species."""
    extractor, found = TermExtractor(), []
    for tokens, definitions, species in shards:
        candidates = find_candidates(tokens, definitions, species, extractor.settings)
        found.append(Shard.of_all(tokens, candidates))
    extractor.fit(found, mesh)
    return pa.concat_tables(map(extractor.spans, found))


def _token_table(tokens: Tokens) -> pa.Table:
    columns = {
        "document": tokens.ids.take(tokens.document),
        "sentence": tokens.sentence_in_document(np.arange(len(tokens))),
        "token": tokens.words.take(tokens.word),
        "tag": pa.array(TAGS).take(tokens.tag),
        "lemma": lemmatise(tokens).dictionary_decode(),
    }
    return pa.table(columns)
