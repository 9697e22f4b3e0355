"""Training the network on one core, beside scikit-learn's MLPClassifier of the same size."""

import warnings

import numpy as np
import pyarrow.parquet as pq
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.timing import seconds
from medsift.compounds.encoders import MeshEncoder, lexical_encoder
from medsift.compounds.labelled import collect, make_splits
from medsift.compounds.mapping import NounMapper
from medsift.compounds.network import ConjugateGradientNetwork
from medsift.core.accounting import Tally
from medsift.core.bundled import BUNDLED_MESH
from medsift.jobs.mining import load_examples
from medsift.ontology.thesaurus import bundled_mesh


def _rows(name, data, encoder, hidden):
    split = next(make_splits(data, seeds=1))
    train = encoder.fit_transform(data.nouns[split.train])
    test = encoder.transform(data.nouns[split.test])
    labels = data.labels.astype(str)
    tools = {
        "medsift": ConjugateGradientNetwork([hidden]),
        "MLPClassifier": MLPClassifier([hidden], random_state=0),
        "MLPClassifier, early stopping": MLPClassifier(
            [hidden], early_stopping=True, random_state=0
        ),
    }
    times = {}
    for tool, network in tools.items():
        times[tool] = seconds(lambda network=network: network.fit(train, labels[split.train]))
        yield {
            "input": name,
            "rows": len(split.train),
            "hidden": hidden,
            "tool": tool,
            "seconds": times[tool],
            "times medsift's": times[tool] / times["medsift"],
            "accuracy": network.score(test, labels[split.test]),
        }


def measure(data):
    mapper = NounMapper(pq.read_table(BUNDLED_MESH), bundled_mesh())
    small, large = (
        collect(load_examples(path, Tally(""), "random"), mapper.normalise, Tally(""))
        for path in ([], data / "compounds/tratz-coarse-random.tsv")
    )
    nouns = list(np.unique(small.nouns))
    senses = zip(nouns, mapper.map(nouns), strict=True)
    mesh6 = MeshEncoder({noun: sense.tree_number for noun, sense in senses})
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return [
            *_rows("model-labelled set, mesh6", small, mesh6, 30),
            *_rows("model-labelled set, mesh6", small, mesh6, 100),
            *_rows("model-labelled set, lexical", small, lexical_encoder(), 100),
            *_rows("Tratz coarse random, lexical", large, lexical_encoder(), 30),
        ]
