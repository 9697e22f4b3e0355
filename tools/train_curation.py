"""Fits the network that scores GO suggestions: python tools/train_curation.py ARABIDOPSIS HUMAN

The arguments are the results folders of the two studies. Of Arabidopsis only papers below LAST_PMID
are read, and only the annotations that cite them, so that the later ones remain a test. At several
earlier dates the network learns which candidates the following papers turned into annotations.
Many files of labels cite no papers, so it also learns to restore hidden human annotations.
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import torch
from scipy.linalg import block_diag
from torch.nn import functional

from medsift.core.arrays import find, ranges
from medsift.core.bundled import DATA
from medsift.genes.abstracts import Mentions
from medsift.genes.curation.candidates import Proposer
from medsift.genes.curation.dated_test import citations, split_at
from medsift.genes.curation.precedents import Precedents, numbered, pmid_numbers
from medsift.genes.curation.scoring import Network
from medsift.genes.index import Index
from medsift.genes.search import GeneSpace
from medsift.genes.sparse import stable_hash
from medsift.jobs.token_store import read_tokens

LAST_PMID = 25_000_000
DATES = [(16_500_000, True), (18_500_000, True), (21_500_000, True), (19_500_000, False)]
MEMBERS = 3
HIDDEN_SHARE, HUMAN_GENES = 0.2, 2500
WIDTHS, EPOCHS, GENES_AT_ONCE = (48, 16), 4, 24


def early_index(results):
    work = results / "work"
    mentions = pq.read_table(results / "genes/mentions.parquet")
    mentions = Mentions.of(mentions.filter(pmid_numbers(mentions["document"]) < LAST_PMID))
    tokens = read_tokens(sorted(work.glob("tokens/*.parquet")), work / "survivors.parquet")
    tables = (
        pq.read_table(work / f"genes/{it}.parquet") for it in ("names", "ontology", "classes")
    )
    index = Index.build(tokens, mentions, *tables)
    return index, GeneSpace.fit(index).embedding


def examples_at(index, embedding, results, cut, with_citations):
    cited = citations(pq.read_table(results / "work/genes/annotations.parquet"))
    corpus = pq.read_table(results / "corpus.parquet", columns=["id"])["id"].combine_chunks()
    earlier, later = split_at(
        index, cited.filter(cited["number"].to_numpy() < LAST_PMID), corpus, cut
    )
    if not with_citations:
        none = pa.array([[]] * len(earlier), earlier["pmids"].type)
        earlier = earlier.drop_columns("pmids").append_column("pmids", none)
    return examples(index, embedding, earlier, later.filter(later["gene"].to_numpy() >= 0))


def hidden_examples(results):
    """Some genes lose a share of their terms, under every evidence code."""
    index = Index.load(results / "genes/index.zip")
    labels = pq.read_table(results / "work/genes/annotations.parquet")
    labels = labels.filter(labels["accepted"])
    pair = stable_hash(pc.binary_join_element_wise(labels["gene"], labels["term"], " "))
    chosen = np.random.default_rng(0).choice(len(index.ids), HUMAN_GENES, replace=False)
    hidden = (pair % 100 < 100 * HIDDEN_SHARE) & np.isin(find(labels["gene"], index.ids), chosen)
    later = numbered(index, labels.filter(hidden))
    later = later.append_column("pmid", pa.repeat("", len(later)))
    embedding = GeneSpace.load(results / "genes/space.zip").embedding
    return examples(index, embedding, labels.filter(~hidden), later)


def examples(index, embedding, earlier, later):
    """The candidates of the genes that gain an annotation, sorted by gene and term."""
    [abstracts] = index.parts
    gold = [
        later["gene"].to_numpy(),
        later["term"].to_numpy(),
        find(later["pmid"], abstracts.ids),
    ]
    proposer = Proposer(index, Precedents.fit(index, embedding, earlier))
    batches = list(proposer.propose(abstracts, np.isin(np.arange(len(index.ids)), gold[0])))
    found = [
        np.concatenate([getattr(it, name) for it in batches])
        for name in ("gene", "term", "document")
    ]
    values = np.vstack([np.array(list(it.features.values()), np.float16).T for it in batches])

    def is_gold(*columns):
        keys = [sum(it[at].astype(np.int64) << 20 * at for at in columns) for it in (found, gold)]
        return np.isin(*keys)

    rows = {"values": values, "gene": found[0], "term": found[1]}
    rows |= {"added": is_gold(0, 1), "read": is_gold(0, 2), "added from it": is_gold(0, 1, 2)}
    order = np.lexsort((found[1], found[0]))
    return list(batches[0].features), {name: column[order] for name, column in rows.items()}


def train(features, sets, seed):
    """Two losses: whether the gene gained the term, and whether a paper that was read gave it."""
    rows = {name: np.concatenate([it[name] for it in sets]) for name in sets[0]}
    sample = rows["values"][::20].astype(np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.01
    opens_gene = np.diff(rows["gene"], prepend=-1) != 0
    opens_term = opens_gene | (np.diff(rows["term"], prepend=-1) != 0)
    starts = np.flatnonzero(opens_gene)
    lengths, steps = np.diff(starts, append=len(opens_gene)), len(starts) // GENES_AT_ONCE

    torch.manual_seed(seed)
    sizes = [len(features), *WIDTHS, 2]
    layers = torch.nn.ModuleList(map(torch.nn.Linear, sizes[:-1], sizes[1:]))
    layers[-1].bias.data[:] = torch.tensor([-4.0, -1.0])
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=EPOCHS * steps)
    random = np.random.default_rng(seed)
    for _ in range(EPOCHS):
        for genes in np.array_split(random.permutation(len(starts)), steps):
            chosen = ranges(starts[genes], lengths[genes])
            batch = {name: torch.tensor(column[chosen]) for name, column in rows.items()}
            values = (batch["values"].float() - torch.tensor(mean)) / torch.tensor(spread)
            for layer in layers[:-1]:
                values = layer(values).relu()
            optimiser.zero_grad()
            loss(*layers[-1](values).T, batch, torch.tensor(opens_term[chosen])).backward()
            optimiser.step()
            schedule.step()
    weights = [torch.vstack([it.weight.T, it.bias]).detach().numpy() for it in layers]
    weights[0][:-1] /= spread[:, None]
    weights[0][-1] -= mean @ weights[0][:-1]
    return weights


def ensemble(features, sets):
    """Several networks side by side as one, whose output is their mean."""
    first, middle, last = zip(
        *(train(features, sets, seed) for seed in range(MEMBERS)), strict=True
    )
    layers = [
        np.hstack(first),
        np.vstack([block_diag(*(it[:-1] for it in middle)), np.hstack([it[-1] for it in middle])]),
        np.vstack([*(it[:-1] for it in last), sum(it[-1] for it in last)]) / MEMBERS,
    ]
    return Network(features, layers)


def loss(support, attention, batch, opens_term):
    rates = (functional.logsigmoid(support) + attention).exp()
    rates = torch.zeros(int(opens_term.sum())).index_add(0, opens_term.cumsum(0) - 1, rates) + 1e-9
    pooled = torch.where(batch["added"][opens_term], -torch.log(-torch.expm1(-rates)), rates)
    read, given = batch["read"], batch["added from it"].float()
    single = functional.binary_cross_entropy_with_logits(
        support[read], given[read], reduction="sum"
    )
    return (pooled.sum() + single) / GENES_AT_ONCE


def main(arabidopsis, human):
    index, embedding = early_index(arabidopsis)
    dated = [examples_at(index, embedding, arabidopsis, *it) for it in DATES]
    names, sets = zip(*dated, hidden_examples(human), strict=True)
    ensemble(names[0], sets).save(DATA / "curation_network.zip")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
