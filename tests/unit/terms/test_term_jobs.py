"""The jobs give the API's table, whatever the files and their duplicates."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

import medsift
from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.acronyms.species import find_species
from medsift.api.abstracts import Documents
from medsift.core.bundled import BUNDLED_MESH
from medsift.jobs.term_candidates import write_candidates
from medsift.jobs.terms import write_features, write_spans, write_terms
from medsift.jobs.token_store import write_tokens
from medsift.ontology.thesaurus import BUNDLED_INDEX
from support.corpus import write_survivors
from support.running import EXAMPLE

SHARD = 40


def store(documents, name, folder):
    """One batch's tokens and candidates, as the jobs before `rank_terms` leave them."""
    paths = {
        part: folder / part / f"{name}.parquet" for part in ("tokens", "definitions", "species")
    }
    for path in paths.values():
        path.parent.mkdir(exist_ok=True)
    documents = Documents.of(documents)
    texts = [documents.table[part].combine_chunks() for part in ("title", "abstract")]
    write_tokens(documents.tokens(), paths["tokens"])
    pq.write_table(find_definitions(*texts), paths["definitions"])
    pq.write_table(find_species(*texts), paths["species"])
    write_candidates(**paths, candidates=folder / f"{name}.arrows", settings={})
    return paths["tokens"], folder / f"{name}.arrows"


def test_the_jobs_and_the_api_agree(tmp_path, monkeypatch):
    documents = medsift.read_abstracts(EXAMPLE / "abstracts.xml.gz")[:150].assign(year=2020)
    is_kept = documents.index % 7 != 3
    expected = medsift.extract_terms(documents[is_kept])
    monkeypatch.setattr("medsift.api.abstracts.SHARD", SHARD)
    batches = {"first": slice(100), "none": slice(0), "second": slice(100, None)}
    tokens, candidates = zip(
        *(store(documents[rows], name, tmp_path) for name, rows in batches.items()), strict=True
    )
    write_tokens([], tokens[1])
    ids = [each if kept else None for each, kept in zip(documents.id, is_kept, strict=True)]
    survivors = {name: ids[rows] for name, rows in batches.items()}
    survivors = write_survivors(tmp_path / "survivors.parquet", survivors, SHARD, 2020)
    made = {name: tmp_path / name for name in ("terms", "lexicon", "keys_of_terms")}
    others = {name: tmp_path / name for name in ("tsv", "tally")}
    write_terms(
        tokens,
        candidates,
        survivors,
        BUNDLED_INDEX,
        BUNDLED_MESH,
        **made,
        **others,
        settings={},
        workers=2,
    )

    pd.testing.assert_frame_equal(pd.read_parquet(made["terms"]), expected, check_dtype=False)
    assert pq.read_schema(made["terms"]).metadata[b"min_frequency"] == b"1"

    spans = [tmp_path / f"spans-{name}" for name in batches]
    for *batch, path in zip(tokens, candidates, spans, strict=True):
        write_spans(*batch, survivors, **made, spans=path, settings={})
    found = pa.concat_tables(map(pq.read_table, spans)).to_pandas()
    assert found.groupby("id").document.nunique()[expected.term].tolist() == list(
        expected.documents
    )

    outputs = {"features": tmp_path / "features", "occurrences": spans}
    write_features(tokens, candidates, survivors, lexicon=made["lexicon"], **outputs, settings={})
    features = pd.read_parquet(outputs["features"]).set_index("key")
    counts = pd.concat(map(pd.read_parquet, spans)).groupby("key")["count"].sum()
    assert counts[features.index].tolist() == features.frequency.tolist()
    assert set(features.term) - set(expected.term), "the paper keeps nested terms"
