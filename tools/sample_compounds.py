"""Draws mined compounds to be labelled, each with a sentence that holds it.

    python tools/sample_compounds.py DESIGN results/compounds/relations.parquet out.tsv

It assigns no relation. docs/compound-labels.md describes the designs and how to label a sample.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from medsift.compounds.labelled import bundled_examples
from medsift.core.bundled import BUNDLED_MESH
from medsift.io.tsv import write_tsv
from medsift.text.plurals import singular

FREQUENCY_BANDS = [0, 1, 3, 9, np.inf]  # In documents: 1, 2 to 3, 4 to 9, and more.
SHARE_IN_MESH = 0.7


def mesh_branches() -> dict[str, str]:
    """The top-level branch of each one-word heading or entry term, in the lower-case singular."""
    mesh = pd.read_parquet(BUNDLED_MESH)
    return {
        singular(name.lower()): min(row.tree_numbers)[0]
        for row in mesh.itertuples()
        for name in (row.heading, *row.entry_terms)
        if " " not in name and len(row.tree_numbers)
    }


def draw_random(mined: pd.DataFrame, size: int, generator: np.random.Generator) -> pd.DataFrame:
    """Equally many compounds per frequency band, as far as the caps on each noun allow."""
    mined, branches = two_nouns(mined), mesh_branches()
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
    return within_caps(queue.sort_values(["turn", "arrival"]), per_modifier=15, per_head=25)[:size]


def draw_uncertain(mined: pd.DataFrame, size: int, generator: np.random.Generator) -> pd.DataFrame:
    """Compounds that the model is unsure of: the more so, and the commoner, the likelier."""
    unsure = two_nouns(unlabelled(mined)).query("probability < 0.7")
    weight = unsure["documents"] ** 1.3 * (0.85 - unsure["probability"])
    queue = unsure.assign(arrival=generator.exponential(1 / weight)).sort_values("arrival")
    return within_caps(queue, per_modifier=20, per_head=9)[:size]


def draw_common(mined: pd.DataFrame, size: int, _: np.random.Generator) -> pd.DataFrame:
    """The compounds expected to be wrong in the most documents: half of two words, half longer."""
    unsure = unlabelled(mined).query("probability < 0.75")
    queue = unsure.assign(wrong=unsure["documents"] * (1 - unsure["probability"]))
    queue = queue.sort_values("wrong", ascending=False)
    halves = (two_nouns(queue), queue[queue["compound"].str.count(" ").between(2, 3)])
    return pd.concat(within_caps(half, size, per_head=6)[: size // 2] for half in halves)


def draw_occurrences(
    mined: pd.DataFrame, size: int, generator: np.random.Generator
) -> pd.DataFrame:
    """As a reader meets them, for a test."""
    return mined.sample(size, weights="count", replace=True, random_state=generator)


DESIGNS = {
    "random": draw_random,
    "uncertain": draw_uncertain,
    "common": draw_common,
    "occurrences": draw_occurrences,
}


def two_nouns(mined: pd.DataFrame) -> pd.DataFrame:
    return mined[mined["compound"].str.count(" ") == 1]


def unlabelled(mined: pd.DataFrame) -> pd.DataFrame:
    known = {f"{example.modifier} {example.head}".lower() for example in bundled_examples()}
    return mined[~mined["compound"].str.lower().isin(known)]


def within_caps(queue: pd.DataFrame, per_modifier: int, per_head: int) -> pd.DataFrame:
    """The rows in order, skipping any whose modifier or head has been taken often enough."""
    modifiers: Counter[str] = Counter()
    heads: Counter[str] = Counter()
    taken = []
    for row in queue.itertuples():
        if modifiers[row.modifier] < per_modifier and heads[row.head] < per_head:
            modifiers[row.modifier] += 1
            heads[row.head] += 1
            taken.append(row.Index)
    return queue.loc[taken]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("design", choices=DESIGNS)
    for name in ("relations", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--size", type=int, default=2600)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--heads", nargs="+", help="draw only compounds with these heads")
    arguments = parser.parse_args()

    mined = pd.read_parquet(arguments.relations)
    if arguments.heads:
        mined = mined[mined["head"].isin(arguments.heads)]
    generator = np.random.default_rng(arguments.seed)
    sample = DESIGNS[arguments.design](mined, arguments.size, generator)
    shown = sample.sample(frac=1, random_state=generator)
    columns = ["bracketing", "modifier", "head", "document", "example"]
    write_tsv(pa.table({name: list(shown[name]) for name in columns}), arguments.output)


if __name__ == "__main__":
    main()
