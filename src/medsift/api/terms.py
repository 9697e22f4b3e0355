"""For notebooks: a list of strings in, a DataFrame out. The workflow runs the same code."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.acronyms.species import find_species
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.lexicon import build_lexicon
from medsift.annotation.terms.runs import Runs
from medsift.annotation.terms.settings import TermSettings
from medsift.core.accounting import Tally
from medsift.core.bundled import BUNDLED_MESH
from medsift.core.database import connect
from medsift.io.readers.mesh import read_mesh
from medsift.io.readers.record import make_record
from medsift.jobs.records import SHARD
from medsift.settings import load_settings
from medsift.terminology import forms
from medsift.terminology.mesh_link import MeshIndex
from medsift.terminology.ranking import rank_terms
from medsift.text.lemmas import lemmatise
from medsift.text.tagger import tag
from medsift.text.tags import TAGS
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens


def extract_terms(
    texts: Iterable[str | None], mesh: str | Path | None = None, **settings: Any
) -> pd.DataFrame:
    """The ranked terms, with the columns of terms.tsv. `settings` are a study's `terms`."""
    options = load_settings({"terms": settings}).terms
    index = MeshIndex.of(read_mesh(Path(mesh).expanduser())) if mesh else bundled_mesh()
    with connect() as database:
        documents = load_forms(database, texts, options)
        return _frame(
            rank_terms(database, index, documents, options.min_frequency).to_arrow_table()
        )


def find_acronyms(texts: Iterable[str | None]) -> pd.DataFrame:
    """One row per definition: `document` (a place in `texts`), `short` and `long`."""
    tables = (_definitions(shard).select(["row", "short", "long"]) for shard in _shards(texts))
    found = [_frame(table.rename_columns({"row": "document"})) for table in tables]
    return _joined(found)


def tag_tokens(texts: Iterable[str | None]) -> pd.DataFrame:
    """One row per token: `document`, `sentence` within it, `token`, Penn `tag` and `lemma`."""
    return _joined([_token_frame(_tagged(shard)) for shard in _shards(texts)])


def load_forms(
    database: DuckDBPyConnection, texts: Iterable[str | None], settings: TermSettings
) -> int:
    """Count the texts' candidates into the table `forms`, and return the number of texts."""
    shards = list(_shards(texts))
    definitions = [_definitions(shard) for shard in shards]
    species = [find_species(_blanks(shard), shard) for shard in shards]
    database.register("definitions", pa.concat_tables(definitions + species))
    glossary = Glossary.of(build_lexicon(database, settings.variants, Tally("")))
    counted = (
        forms.count_forms(Runs.of(_tagged(shard), own, glossary, settings), settings)
        for shard, own in zip(shards, definitions, strict=True)
    )
    database.register("forms", pa.concat_tables(counted))
    return sum(map(len, shards))


def _shards(texts: Iterable[str | None]) -> Iterator[pa.StringArray]:
    if isinstance(texts, str | Mapping | pd.DataFrame):
        raise TypeError(f"texts is a {type(texts).__name__}; pass a list or a column of strings")
    strings = texts.to_pylist() if isinstance(texts, pa.Array | pa.ChunkedArray) else list(texts)
    for start in range(0, max(len(strings), 1), SHARD):
        yield pa.array(map(_cleaned, strings[start : start + SHARD]), pa.string())


def _cleaned(text: object) -> str:
    """As the workflow reads an abstract: without markup, section labels or the copyright line."""
    if isinstance(text, str):
        return make_record("", "", text).abstract
    if text is None or text is pd.NA or (isinstance(text, float) and np.isnan(text)):
        return ""
    raise TypeError(f"texts holds {text!r:.60}, which is not a string")


def _definitions(texts: pa.StringArray) -> pa.Table:
    return find_definitions(_blanks(texts), texts)


def _tagged(texts: pa.StringArray) -> Tokens:
    return tag(tokenise(_blanks(texts), _blanks(texts), texts))


def _blanks(texts: pa.StringArray) -> pa.StringArray:
    """In place of ids and titles."""
    return pa.repeat("", len(texts))


def _token_frame(tokens: Tokens) -> pd.DataFrame:
    columns = {
        "document": tokens.document,
        "sentence": tokens.sentence_in_document(np.arange(len(tokens))),
        "token": tokens.words.take(tokens.word),
        "tag": pa.array(TAGS).take(tokens.tag),
        "lemma": lemmatise(tokens).dictionary_decode(),
    }
    return _frame(pa.table(columns))


def _joined(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """One frame from one per shard, with documents numbered over all the texts."""
    for number, frame in enumerate(frames):
        frame["document"] += number * SHARD
    return pd.concat(frames, ignore_index=True)


def _frame(table: pa.Table) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas()
    return frame


@cache
def bundled_mesh() -> MeshIndex:
    return MeshIndex.of(pq.ParquetFile(BUNDLED_MESH).read())
