"""The experiment's job: every model on every split, and on parts of it for a learning curve."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from medsift.accounting import Tally
from medsift.compounds.coverage import load_mapper, write_nouns
from medsift.compounds.features import describer
from medsift.compounds.labelled import Labelled, Split, collect, make_splits, shrink, unseen_cases
from medsift.compounds.models import UNSEEDED, Outcome, Trainer
from medsift.compounds.names import curve_models
from medsift.errors import InputError
from medsift.parallel import map_in_order
from medsift.progress import progress
from medsift.readers.compounds import read_examples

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
    trainer = Trainer(data, tree_numbers, features, hidden_sizes, iterations)

    whole = [(model, split) for model in dict.fromkeys(models) for split in splits]
    smaller = [part for split in splits if split.name != "5-95" for part in shrink(split, data)]
    partial = [(model, split) for model in curve_models(models) for split in smaller]
    outcomes = _train_all(trainer, whole + partial, workers)
    for tasks, path in ((whole, predictions), (partial, curve)):
        frames = (_rows(data, *task, outcomes[_key(task)]) for task in tasks)
        pd.concat(frames).to_parquet(path, index=False)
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


def _rows(data: Labelled, model: str, split: Split, outcome: Outcome) -> pd.DataFrame:
    scores = np.pad(outcome.scores, ((0, 0), (0, 2)), constant_values=-np.inf)
    ranking = np.argsort(-scores, axis=1, kind="stable")[:, :3]
    offered = np.isfinite(np.take_along_axis(scores, ranking, axis=1))
    top = np.where(offered, data.relations.take(ranking, mode="clip"), None)  # type: ignore[call-overload]
    frame = pd.DataFrame(
        {
            "model": model,
            "split": split.name,
            "seed": split.seed,
            "modifier": data.written[split.test, 0],
            "head": data.written[split.test, 1],
            "relation": data.labels[split.test],
            **{f"top{rank + 1}": pd.array(top[:, rank], "str") for rank in range(3)},
            "unseen": unseen_cases(data.nouns, split),
            "probability": outcome.probability,
            "training_rows": len(split.train),
            "inputs": outcome.inputs,
            "hidden_units": outcome.hidden_units,
        }
    )
    return frame.astype(dict.fromkeys(("probability", "inputs", "hidden_units"), "float32"))
