"""Finds a corpus's mentions in two passes, each of which holds one shard at a time.

The first pass finds candidates and counts how the corpus uses each name. The second decides.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.candidates import find_candidates
from medsift.annotation.genes.evidence import USE, weigh_uses
from medsift.annotation.genes.forms import Judge
from medsift.annotation.genes.organisms import Species, find_organisms, initials
from medsift.annotation.genes.spelling import key_of
from medsift.annotation.genes.verdicts import Usage, refusals
from medsift.core.parallel import map_in_order
from medsift.text.tokens import Tokens

Shard = tuple[Tokens, pa.Table]  # With acronym definitions: document, short and meaning.


class Reading(NamedTuple):
    """What the first pass finds in a shard. It waits on disk for the second."""

    candidates: pd.DataFrame
    uses: pd.DataFrame
    organisms: pd.DataFrame

    def write(self, stem: Path) -> None:
        for name, table in self._asdict().items():
            table.to_feather(stem.with_suffix(f".{name}"))

    @classmethod
    def read(cls, stem: Path) -> "Reading":
        return cls(*(pd.read_feather(stem.with_suffix(f".{name}")) for name in cls._fields))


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
        named: Counter[str] = Counter()
        for reading in map_in_order(partial(_read_shard, judge), shards, workers):
            named.update(reading.organisms["organism"].tolist())
            if len(reading.uses):
                usage = Usage.of(reading.uses) if usage is None else usage + Usage.of(reading.uses)
                files.append(Path(spill, str(len(files))))
                reading.write(files[-1])
        if usage is None:
            return
        own = judge.lexicon.species
        prefixes = [own] if own else usage.own_prefixes(judge.lexicon.keys_of, initials(named))
        species = Species.of(own, named, judge.vocabulary.organisms)
        excluded = {prefix + key_of(alias) for alias in exclude for prefix in ("", own)}
        usual = usage.usual_genes(judge.lexicon.holders)
        for candidates, uses, organisms in map(Reading.read, files):
            unsettled = uses["gene"] == ""
            uses.loc[unsettled, "gene"] = [usual.get(key, "") for key in uses["key"][unsettled]]
            uses["refusal"] = refusals(uses, usage, prefixes, excluded)
            yield _decide(candidates, uses, organisms, species)


def _read_shard(judge: Judge, shard: Shard) -> Reading:
    tokens, definitions = shard
    rows = pc.index_in(definitions["document"], tokens.ids)
    here = (
        definitions.select(["short", "meaning"]).append_column("row", rows).filter(rows.is_valid())
    )
    candidates = find_candidates(tokens, judge)
    uses = weigh_uses(
        candidates, here.select(["row", "short", "meaning"]).to_pandas(), judge.lexicon
    )
    ids = pd.Series(tokens.ids.take(candidates["row"].to_numpy()), dtype=str)
    places = candidates[[*USE, "sentence", "start", "end", "text", "objection", "owner"]].assign(
        document=ids
    )
    return Reading(places, uses, find_organisms(tokens, judge.organisms))


def _decide(
    candidates: pd.DataFrame, uses: pd.DataFrame, organisms: pd.DataFrame, species: Species
) -> pd.DataFrame:
    found = candidates.merge(uses[[*USE, "gene", "confirmed", "refusal"]], on=USE, how="left")
    refusal = found["refusal"].case_when(
        [
            (found["objection"] != "", found["objection"]),
            (found["refusal"] != "", found["refusal"]),
            (species.is_foreign(found), "of another organism"),
            (species.is_namesake(found, organisms), "the abstract is about another species"),
        ]
    )
    return found[["document", "sentence", "start", "end", "text", "key", "gene"]].assign(
        refusal=refusal
    )
