"""The jobs that score `best` and write its suggestions. `sources` are `read_literature`'s files."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from medsift.core.arrays import find
from medsift.genes.best.literature import read_literature
from medsift.genes.best.model import BestModel, Learner
from medsift.genes.best.suggestions import suggest
from medsift.genes.experiment.membership import read_classes
from medsift.genes.experiment.trials import Experiment, write_scores
from medsift.io.tsv import write_tsv
from medsift.io.workbook import write_workbook


def score_best(
    members: Path, cited: Path, scores: Path, seeds: int, protocols: list[str], **sources: Any
) -> None:
    literature = read_literature(classes=read_classes(members), **sources)
    experiment = Experiment.read(literature.links, members, cited, seeds, protocols)
    write_scores(experiment.run("best", BestModel(literature)), scores)


def write_suggestions(
    members: Path,
    suggestions: Path,
    workbook: Path,
    telling_terms: Path,
    min_probability: float,
    **sources: Any,
) -> None:
    classes = read_classes(members)
    literature = read_literature(classes=classes, **sources)
    names = pq.read_table(sources["names"], columns=["gene", "symbol"])
    symbols = names["symbol"].take(find(literature.links.rows, names["gene"]))
    learner = Learner(literature, np.ones(len(literature.links.columns), bool))
    usable = [gene_class for gene_class in classes if not gene_class.problem]
    pairs, telling = suggest(learner, usable, symbols, min_probability)
    write_tsv(pairs, suggestions)
    write_workbook(pairs, workbook)
    write_tsv(telling, telling_terms)
