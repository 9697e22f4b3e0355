"""Draws the mined compounds to be labelled, each with a sentence that holds it.

    python tools/sample_compounds.py results/compounds/mined.parquet results/corpus.parquet out.tsv

It assigns no relation. docs/compound-labels.md describes the sample and how to label it.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from medsift.core.bundled import BUNDLED_MESH
from medsift.io.tsv import write_tsv
from medsift.text.plurals import singular

FREQUENCY_BANDS = [0, 1, 3, 9, np.inf]  # In documents: 1, 2 to 3, 4 to 9, and more.
SHARE_IN_MESH = 0.7
MOST_PER_HEAD = 25
MOST_PER_MODIFIER = 15


def mesh_branches() -> dict[str, str]:
    """The top-level branch of each one-word heading or entry term, in the lower-case singular."""
    mesh = pd.read_parquet(BUNDLED_MESH)
    return {
        singular(name.lower()): min(row.tree_numbers)[0]
        for row in mesh.itertuples()
        for name in (row.heading, *row.entry_terms)
        if " " not in name and len(row.tree_numbers)
    }


def draw(mined: pd.DataFrame, branches: dict[str, str], size: int, seed: int) -> pd.DataFrame:
    """Equally many compounds per frequency band, as far as the caps on each noun allow."""
    generator = np.random.default_rng(seed)
    subject = mined["modifier"].str.lower().map(singular).map(branches).fillna("")
    # Small subjects get more than their share, so that chemicals do not crowd them out.
    weight = subject.map(subject.value_counts()) ** -0.5
    queue = mined.assign(
        band=pd.cut(mined["documents"], FREQUENCY_BANDS, labels=False),
        in_mesh=(subject != "") & mined["head"].str.lower().isin(branches),
        arrival=generator.exponential(1 / weight),
    )
    # Each stratum takes turns at the pace of its share, so that all meet the caps alike.
    place = queue.groupby(["band", "in_mesh"])["arrival"].rank()
    queue["turn"] = place / np.where(queue["in_mesh"], SHARE_IN_MESH, 1 - SHARE_IN_MESH)
    chosen = within_caps(queue.sort_values(["turn", "arrival"])).head(size)
    return chosen.sample(frac=1, random_state=generator)


def within_caps(queue: pd.DataFrame) -> pd.DataFrame:
    """The rows in order, skipping any whose modifier or head has been taken often enough."""
    modifiers: Counter[str] = Counter()
    heads: Counter[str] = Counter()
    taken = []
    for row in queue.itertuples():
        if modifiers[row.modifier] < MOST_PER_MODIFIER and heads[row.head] < MOST_PER_HEAD:
            modifiers[row.modifier] += 1
            heads[row.head] += 1
            taken.append(row.Index)
    return queue.loc[taken]


def source_sentence(modifier: str, head: str, text: str) -> str:
    """The first sentence with the compound. Only stems are sought, as either noun may be plural."""
    stems = [re.escape(noun[: max(len(noun) - 3, 3)]) for noun in (modifier, head)]
    compound = re.compile(r"\b{}\S*\s+{}".format(*stems), re.IGNORECASE)
    return next(filter(compound.search, re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n", text)), "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("mined", "corpus", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--size", type=int, default=2600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--heads", nargs="+", help="draw only compounds with these second nouns")
    arguments = parser.parse_args()

    mined = pd.read_parquet(arguments.mined)
    if arguments.heads:
        mined = mined[mined["head"].isin(arguments.heads)]
    corpus = pd.read_parquet(arguments.corpus, columns=["id", "title", "abstract"]).set_index("id")
    sample = draw(mined, mesh_branches(), arguments.size, arguments.seed)
    texts = sample["document"].map(corpus["title"] + "\n" + corpus["abstract"])
    columns = {
        "modifier": list(sample["modifier"]),
        "head": list(sample["head"]),
        "pmid": list(sample["document"]),
        "sentence": list(map(source_sentence, sample["modifier"], sample["head"], texts)),
    }
    write_tsv(pa.table(columns), arguments.output)


if __name__ == "__main__":
    main()
