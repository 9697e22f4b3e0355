"""The experiment's job: every model on every split, and on parts of it for a learning curve."""

from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.compounds.coverage import load_mapper, write_nouns
from medsift.compounds.features import describer
from medsift.compounds.labelled import Labelled, Split, collect, make_splits, shrink, unseen_cases
from medsift.compounds.models import UNSEEDED, Outcome, Trainer, encode
from medsift.compounds.names import curve_models
from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.parallel import map_in_order
from medsift.core.progress import progress
from medsift.io.readers.compounds import read_examples

Task = tuple[str, Split]


def run_experiment(
    labelled: Path,
    mesh: Path,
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
    examples, counts = read_examples(labelled), Tally("compound experiment")
    mapper = load_mapper(mesh, acronyms)
    data = collect(examples, mapper.normalise, counts)
    splits = list(make_splits(data, seeds))
    if not len(splits[0].test):
        fix = "Label at least two compounds with the same relation"
        raise InputError(labelled, "leaves nothing to test on: no relation occurs twice", fix)

    uses = Counter(data.nouns.ravel())
    write_nouns(mapper, uses, nouns)
    senses = zip(uses, mapper.map(list(uses)), strict=True)
    features = describer(mapper, encoder, workers)(data.nouns) if "best" in models else None
    tree_numbers = {noun: sense.tree_number for noun, sense in senses}
    indicators = {name: encode(name, data.nouns, tree_numbers) for name in set(models) - {"best"}}
    trainer = Trainer(data, indicators, features, hidden_sizes, iterations)

    whole = [(model, split) for model in dict.fromkeys(models) for split in splits]
    smaller = [part for split in splits if split.name != "5-95" for part in shrink(split, data)]
    for_curve = [(model, split) for model in curve_models(models) for split in smaller]
    outcomes = _train_all(trainer, whole + for_curve, workers)
    for tasks, path in ((whole, predictions), (for_curve, curve)):
        tables = [_rows(data, *task, outcomes[_key(task)]) for task in tasks]
        pq.write_table(pa.concat_tables(tables), path)
    counts.write(tally)


def _key(task: Task) -> tuple[object, ...]:
    """Equal for tasks that must give the same outcome, as `best` does on a given split."""
    model, split = task
    seed = None if model in UNSEEDED else split.seed
    return model, seed, split.train.tobytes(), split.test.tobytes()


def _train_all(
    trainer: Trainer, tasks: list[Task], workers: int
) -> dict[tuple[object, ...], Outcome]:
    # `best` is the slowest, so it starts first.
    distinct = {_key(task): task for task in sorted(tasks, key=lambda task: task[0] != "best")}
    trained = map_in_order(trainer, distinct.values(), workers)
    outcomes = progress(trained, "compound models", total=len(distinct), unit="models")
    return dict(zip(distinct, outcomes, strict=True))


def _rows(data: Labelled, model: str, split: Split, outcome: Outcome) -> pa.Table:
    scores = np.pad(outcome.scores, ((0, 0), (0, 2)), constant_values=-np.inf)
    ranking = np.argsort(-scores, axis=1, kind="stable")[:, :3]
    untaught = np.isinf(np.take_along_axis(scores, ranking, axis=1))
    relations = pa.array(data.relations)
    top = [relations.take(pa.array(ranking[:, rank], mask=untaught[:, rank])) for rank in range(3)]
    same = partial(np.full, len(split.test))
    columns = {
        "model": pa.repeat(model, len(split.test)),
        "split": pa.repeat(split.name, len(split.test)),
        "seed": same(split.seed),
        "modifier": data.written[split.test, 0],
        "head": data.written[split.test, 1],
        "relation": data.labels[split.test],
        **{f"top{rank}": names for rank, names in enumerate(top, 1)},
        "unseen": unseen_cases(data.nouns, split),
        "probability": same(outcome.probability, np.float32),
        "training_rows": same(len(split.train)),
        "inputs": same(outcome.inputs, np.float32),
        "hidden_units": same(outcome.hidden_units, np.float32),
    }
    return pa.table(columns)
