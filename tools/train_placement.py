"""Trains the bundled model that places terms in MeSH.

    PYTHONPATH=tests python tools/train_placement.py pubmed21n1298.xml.gz other-abstracts.tsv ...

The descriptors from D000080000 up are removed first, since they are the test. The older of the
rest teach the projections. The newer are removed a block at a time and placed again, with and
without what the abstracts say of them, and that teaches the network.
"""

import argparse
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional

from benchmarks.placement_protocol import newest_first, tagged
from medsift.terminology.placement.features import SIZE_BONUS, Proposer
from medsift.terminology.placement.index import TreeIndex
from medsift.terminology.placement.names import Names
from medsift.terminology.placement.patterns import corpus_evidence
from medsift.terminology.placement.placer import BUNDLED, PARENTS, Model, in_blocks
from medsift.terminology.placement.projection import Projections
from medsift.text.atoms import uninverted
from medsift.text.vectors import unit_rows

BLOCK, BLOCKS = 700, 14
WIDTH, HIDDEN = 128, 64
PROJECTION_EPOCHS, NETWORK_EPOCHS = 2, 6
PARTS = 6  # Each in turn is placed among the others, so no parent is known by the child to place.
TEMPERATURE = 16
DROPOUT = 0.1


def descend(parameters, losses, steps, rate, decay=0.0):
    optimiser = torch.optim.AdamW(parameters, weight_decay=decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.15)
    for loss in losses:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def fit_projections(mesh: pa.Table) -> Projections:
    """A softmax over all parents, starting from the vectors' principal components."""
    index = TreeIndex.of(mesh)
    vectors = index.vectors()
    terms = index.describe(Names.of(uninverted(mesh["heading"].combine_chunks())))
    inner = np.flatnonzero(index.traits["children"])
    parents, own = index.parents[:, inner], torch.tensor(vectors[inner])
    start = torch.tensor(np.linalg.eigh(vectors.T @ vectors)[1][:, -WIDTH:].copy())
    maps = Projections(*(nn.Parameter(start * share) for share in (1, 0.3, 0.5, 1)))

    def losses():
        for _ in range(PROJECTION_EPOCHS):
            for part in torch.randperm(len(index)).chunk(PARTS):
                others = np.setdiff1d(np.arange(len(index)), part)
                centres = torch.tensor(unit_rows(parents[others].T @ vectors[others]))
                bonus = SIZE_BONUS * torch.tensor(parents[others].sum(axis=0)).log1p()
                for rows in np.array_split(part.numpy(), 4):
                    term, head = (
                        functional.dropout(torch.tensor(each[rows]), 0.2)
                        for each in (terms.vectors, terms.head_vectors)
                    )
                    asked = functional.normalize(term @ maps.term + head @ maps.head)
                    offered = functional.normalize(own @ maps.parent + centres @ maps.child)
                    scores = TEMPERATURE * (asked @ offered.T + bonus)
                    yield -scores.log_softmax(1)[parents[rows].nonzero()].mean()

    descend(maps, losses(), PROJECTION_EPOCHS * PARTS * 4, 2.5e-3)
    return Projections(*(each.detach().half().float().numpy() for each in maps))


def examples(mesh, start, projections, kinds, contexts):
    """Features, links and answers for one block, from its names alone and then with the corpus."""
    block, contexts = mesh[start : start + BLOCK], contexts[start : start + BLOCK]
    proposer = Proposer(
        TreeIndex.of(pa.concat_tables([mesh[:start], mesh[start + BLOCK :]])), projections
    )
    headings, ids = (
        block["heading"].combine_chunks(),
        np.array(proposer.index.descriptors["id"].to_pylist()),
    )
    parents = block["parents"].to_pylist()
    for rows, terms in [
        *in_blocks(headings, np.arange(BLOCK), None, None),
        *in_blocks(headings, np.flatnonzero(contexts.to_pylist()), kinds, contexts),
    ]:
        found = proposer.propose(terms, proposer.make_room(len(rows)))
        right = [
            np.isin(ids[each], parents[row])
            for row, each in zip(rows, found.descriptor, strict=True)
        ]
        yield found.matrix(), found.is_child, np.array(right)


class Network(nn.Module):
    """`Model.probabilities`, as log odds."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.input, self.own = nn.Linear(features, HIDDEN), nn.Linear(HIDDEN, HIDDEN)
        self.around = nn.ModuleList(nn.Linear(HIDDEN, HIDDEN, bias=False) for _ in range(3))
        self.output = nn.Linear(HIDDEN, 1)
        nn.init.constant_(self.output.bias, -4)

    def forward(self, features, is_child):
        if self.training:
            features = features * functional.dropout(torch.ones_like(features[:, :1]), DROPOUT)
        own, up = self.input(features).relu(), is_child.float()
        around = (
            own.amax(1, keepdim=True),
            up @ own / up.sum(2, keepdim=True).clamp(min=1),
            up.mT @ own / up.mT.sum(2, keepdim=True).clamp(min=1).sqrt(),
        )
        mixed = self.own(own) + sum(f(x) for f, x in zip(self.around, around, strict=True))
        return self.output(mixed.relu())[..., 0]


def fit_network(features, is_child, right) -> dict[str, np.ndarray]:
    """One loss ranks each term's candidates, and one judges each. Platt scaling then calibrates."""
    mean, spread = features.mean((0, 1)), features.std((0, 1)) + 1e-6
    features, right = (features - mean) / spread, right.float()
    network = Network(len(mean))
    batches = [rows for _ in range(NETWORK_EPOCHS) for rows in torch.randperm(len(right)).split(64)]

    def loss(rows):
        scores, truth = network(features[rows], is_child[rows]), right[rows]
        ranking = scores.log_softmax(1) * truth / truth.sum(1, keepdim=True).clamp(min=1)
        each = functional.binary_cross_entropy_with_logits(scores, truth, reduction="none")
        return (each - ranking).sum(1).mean()

    descend(network.parameters(), map(loss, batches), len(batches), 6e-3, decay=0.1)
    with torch.no_grad():
        network.eval()
        scores = torch.cat(
            [network(*some) for some in zip(features.split(500), is_child.split(500), strict=True)]
        )
    shown, places = scores.topk(PARENTS)
    platt = LogisticRegression().fit(shown.reshape(-1, 1), right.gather(1, places).ravel())
    slope, shift = platt.coef_.item(), platt.intercept_.item()
    rivals, parents, children = (layer.weight.T for layer in network.around)
    layers = {
        "input": (network.input.weight / spread).T,
        "input_bias": network.input.bias - network.input.weight @ (mean / spread),
        "own": network.own.weight.T,
        "rivals": rivals,
        "parents": parents,
        "children": children,
        "bias": network.own.bias,
        "output": network.output.weight[0] * slope,
        "output_bias": network.output.bias * slope + shift,
    }
    return {name: each.detach().numpy().copy() for name, each in layers.items()}


def train(corpus: list[Path]) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    _, mesh = newest_first()
    projections = fit_projections(mesh[BLOCK * BLOCKS :])
    evidence = corpus_evidence(mesh["heading"][: BLOCK * BLOCKS].combine_chunks(), tagged(corpus))
    blocks = (examples(mesh, BLOCK * at, projections, *evidence) for at in range(BLOCKS))
    columns = zip(*(example for block in blocks for example in block), strict=True)
    layers = fit_network(*(torch.tensor(np.concatenate(each)) for each in columns))
    Model(projections, layers).save(BUNDLED)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train the bundled model that places terms.")
    parser.add_argument("corpus", type=Path, nargs="+")
    train(**vars(parser.parse_args()))
