"""Finds a corpus's mentions in two passes, each of which holds one shard at a time.

The first pass finds candidates and counts how the corpus uses each name. The second decides.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.genes.mentions.candidates import find_candidates
from medsift.genes.mentions.evidence import USE, weigh_uses
from medsift.genes.mentions.forms import Judge
from medsift.genes.mentions.spelling import key_of
from medsift.genes.mentions.verdicts import Usage, refusals
from medsift.parallel import map_in_order
from medsift.text.tokens import Tokens

Shard = tuple[Tokens, pa.Table]  # With acronym definitions: document, short and long.


def match_names(
    shards: Iterable[Shard],
    judge: Judge,
    exclude: Iterable[str] = (),
    workers: int = 1,
    scratch: Path | None = None,
) -> Iterator[pd.DataFrame]:
    """Per shard, a row for each candidate: document, sentence, text, key, gene and refusal.

    `refusal` is "" for a mention. `exclude` holds aliases, refused in all their spellings.
    """
    with TemporaryDirectory(prefix=".spill-", dir=scratch) as spill:
        usage, files = None, []
        for candidates, uses in map_in_order(partial(_read_shard, judge), shards, workers):
            usage = Usage.of(uses) if usage is None else usage + Usage.of(uses)
            files.append(
                (Path(spill, f"{len(files)}-candidates"), Path(spill, f"{len(files)}-uses"))
            )
            candidates.to_feather(files[-1][0])
            uses.to_feather(files[-1][1])
        if usage is None:
            return
        own = judge.lexicon.species
        species = [own] if own else usage.main_prefixes()
        excluded = {prefix + key_of(alias) for alias in exclude for prefix in ("", own)}
        usual = pd.Series(usage.usual_genes(judge.lexicon.holders), dtype=str)
        for pair in files:
            candidates, uses = map(pd.read_feather, pair)
            uses["gene"] = uses["gene"].where(uses["gene"] != "", uses["key"].map(usual).fillna(""))
            yield _decide(candidates, uses.assign(refusal=refusals(uses, usage, species, excluded)))


def _read_shard(judge: Judge, shard: Shard) -> tuple[pd.DataFrame, pd.DataFrame]:
    tokens, definitions = shard
    rows = pc.index_in(definitions["document"], tokens.ids)
    here = definitions.append_column("row", rows).filter(rows.is_valid())
    candidates = find_candidates(tokens, judge)
    uses = weigh_uses(candidates, here.select(["row", "short", "long"]).to_pandas(), judge.lexicon)
    ids = pd.Series(tokens.ids.take(candidates["row"].to_numpy()), dtype=str)
    return candidates[[*USE, "sentence", "text", "objection"]].assign(document=ids), uses


def _decide(candidates: pd.DataFrame, uses: pd.DataFrame) -> pd.DataFrame:
    found = candidates.merge(uses[[*USE, "gene", "refusal"]], on=USE, how="left")
    refusal = found["objection"].where(found["objection"] != "", found["refusal"])
    return found[["document", "sentence", "text", "key", "gene"]].assign(refusal=refusal)
