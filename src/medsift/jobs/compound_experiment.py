"""The jobs that repeat the experiment of Rosario and Hearst (2001)."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.compounds.claims import judge_claims
from medsift.compounds.experiment import Trainer, run_experiment
from medsift.compounds.labelled import collect, make_splits
from medsift.compounds.mapping import UNKNOWN, NounMapper
from medsift.compounds.metrics import Bootstrap, metrics_table
from medsift.compounds.pretrained import PretrainedEncoder
from medsift.core.accounting import Tally
from medsift.core.database import connect
from medsift.core.errors import InputError
from medsift.io.tsv import write_tsv
from medsift.jobs.mining import load_examples
from medsift.ontology.thesaurus import Thesaurus

# A compound of two units has one level. Those are the ones that the paper maps.
_SPELLINGS = """
    SELECT noun, sum(count)::BIGINT AS count
    FROM (SELECT unnest([modifier, head]) AS noun, count FROM mined WHERE len(levels) = 1)
    GROUP BY noun
"""
# The models ignore case, so a short form counts only where it is the word's usual spelling:
# "PCR" does, but "PCr" and "STEP" do not.
_ACRONYMS = """
    SELECT lower(short) AS short, long FROM lexicon JOIN (
        SELECT noun AS short FROM spellings
        QUALIFY row_number() OVER (PARTITION BY lower(noun) ORDER BY count DESC, noun DESC) = 1
    ) USING (short)
    ORDER BY ALL
"""


def map_mined_nouns(
    mined: Path,
    lexicon: Path,
    mesh: Path,
    mesh_index: Path,
    acronyms: Path,
    nouns: Path,
    tally: Path,
) -> None:
    """Map every noun of the mined compounds. Also writes the acronyms used, for the models."""
    with connect(1, scratch=acronyms.parent) as database:
        database.read_parquet(str(mined)).create_view("mined")
        database.read_parquet(str(lexicon)).create_view("lexicon")
        database.sql(_SPELLINGS).create("spellings")
        database.sql(_ACRONYMS).write_parquet(str(acronyms))
        mapper = _mapper(mesh, mesh_index, acronyms)
        uses: Counter[str] = Counter()
        database.execute("FROM spellings")
        for noun, count in iter(database.fetchone, None):
            uses[mapper.normalise(noun)] += count
    table = mapper.table(uses)
    write_tsv(table, nouns)
    counts = Tally("noun mapping")
    for method, count in table.to_pandas().groupby("method")["count"].sum().items():
        counts.keep("noun occurrences", count, "no category" if method == UNKNOWN.method else "")
    counts.write(tally)


def compare_models(
    labelled: Path | list[Path],
    mesh: Path,
    mesh_index: Path,
    acronyms: Path | list[Path],
    predictions: Path,
    curve: Path,
    nouns: Path,
    tally: Path,
    models: list[str],
    seeds: int,
    encoder: str | None,
    hidden_sizes: list[int],
    iterations: int,
    workers: int = 1,
) -> None:
    """Write each model's top three relations for each test compound."""
    counts = Tally("compound experiment")
    examples = load_examples(labelled, counts, "random")
    mapper = _mapper(mesh, mesh_index, acronyms)
    data = collect(examples, mapper.normalise, counts)
    splits = list(make_splits(data, seeds))
    if not len(splits[0].test):
        fix = "Label at least two compounds with the same relation"
        raise InputError(str(labelled), "leaves nothing to test on: no relation occurs twice", fix)

    mapped = mapper.table(Counter(data.nouns.ravel()))
    write_tsv(mapped, nouns)
    numbers = dict(zip(*mapped.select(["noun", "tree_number"]).to_pydict().values(), strict=True))
    encode = PretrainedEncoder(encoder, workers) if encoder and "best" in models else None
    trainer = Trainer.of(data, models, numbers, encode, hidden_sizes, iterations)
    tables = run_experiment(trainer, models, splits, workers)
    for table, path in zip(tables, (predictions, curve), strict=True):
        pq.write_table(table, path)
    counts.write(tally)


def score_models(
    predictions: Path,
    curve: Path,
    labelled_nouns: Path,
    mined_nouns: Path | list[Path],
    metrics: Path,
    claims: Path,
    is_bundled: bool,
) -> None:
    """Write every figure and verdict that the report shows for the compounds."""
    whole, smaller = (Bootstrap(pd.read_parquet(path)) for path in (predictions, curve))
    nouns = {
        name: pd.read_csv(path, sep="\t", usecols=["method", "count"])
        for name, path in {"labelled": labelled_nouns, "mined": mined_nouns}.items()
        if isinstance(path, Path)
    }
    data = "model-labelled" if is_bundled else "study"
    frames = (metrics_table(whole, smaller, nouns, data), judge_claims(whole).assign(data=data))
    for frame, path in zip(frames, (metrics, claims), strict=True):
        write_tsv(pa.Table.from_pandas(frame, preserve_index=False), path)


def _mapper(mesh: Path, mesh_index: Path, acronyms: Path | list[Path]) -> NounMapper:
    """`acronyms` is an empty list where there is no corpus to take them from."""
    rows = pq.read_table(acronyms).to_pylist() if acronyms else []
    long_forms = {row["short"]: row["long"] for row in rows}
    return NounMapper(pq.read_table(mesh), Thesaurus.load(mesh_index), long_forms)
