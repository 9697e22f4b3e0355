"""Finds a corpus's mentions in two passes, each of which holds one shard at a time.

The first pass finds candidates and counts how the corpus uses each name. The second decides.
"""

from collections import Counter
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
from medsift.genes.mentions.organisms import count_organisms, is_foreign
from medsift.genes.mentions.spelling import key_of
from medsift.genes.mentions.verdicts import Usage, refusals
from medsift.parallel import map_in_order
from medsift.text.tokens import Tokens

Shard = tuple[Tokens, pa.Table]  # With acronym definitions: document, short and meaning.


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
        usage, files = None, list[Path]()
        organisms: Counter[str] = Counter()
        for candidates, uses, named in map_in_order(partial(_read_shard, judge), shards, workers):
            organisms += named
            if len(uses):
                usage = Usage.of(uses) if usage is None else usage + Usage.of(uses)
                files.append(Path(spill, str(len(files))))
                candidates.to_feather(files[-1].with_suffix(".candidates"))
                uses.to_feather(files[-1].with_suffix(".uses"))
        if usage is None:
            return
        own = judge.lexicon.species
        species = [own] if own else usage.own_prefixes(judge.lexicon.keys_of)
        excluded = {prefix + key_of(alias) for alias in exclude for prefix in ("", own)}
        usual = usage.usual_genes(judge.lexicon.holders)
        for file in files:
            uses = pd.read_feather(file.with_suffix(".uses"))
            unsettled = uses["gene"] == ""
            uses.loc[unsettled, "gene"] = [usual.get(key, "") for key in uses["key"][unsettled]]
            uses["refusal"] = refusals(uses, usage, species, excluded)
            yield _decide(pd.read_feather(file.with_suffix(".candidates")), uses, organisms)


def _read_shard(judge: Judge, shard: Shard) -> tuple[pd.DataFrame, pd.DataFrame, Counter[str]]:
    tokens, definitions = shard
    rows = pc.index_in(definitions["document"], tokens.ids)
    here = definitions.append_column("row", rows).filter(rows.is_valid())
    candidates = find_candidates(tokens, judge)
    uses = weigh_uses(
        candidates, here.select(["row", "short", "meaning"]).to_pandas(), judge.lexicon
    )
    ids = pd.Series(tokens.ids.take(candidates["row"].to_numpy()), dtype=str)
    places = candidates[[*USE, "sentence", "text", "objection", "owner"]].assign(document=ids)
    return places, uses, count_organisms(tokens, judge.vocabulary.organisms)


def _decide(candidates: pd.DataFrame, uses: pd.DataFrame, organisms: Counter[str]) -> pd.DataFrame:
    found = candidates.merge(uses[[*USE, "gene", "confirmed", "refusal"]], on=USE, how="left")
    refusal = found["objection"].where(found["objection"] != "", found["refusal"])
    refusal = refusal.mask((refusal == "") & is_foreign(found, organisms), "of another organism")
    return found[["document", "sentence", "text", "key", "gene"]].assign(refusal=refusal)
