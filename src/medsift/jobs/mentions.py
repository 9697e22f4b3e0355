"""From tagged documents and the catalogue's names to the tables of mentions and of aliases."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from medsift.annotation.genes.aliases import alias_table, count_aliases
from medsift.annotation.genes.tagger import MENTIONS, GeneTagger, mention_table
from medsift.core.accounting import Tally
from medsift.core.errors import InputError, examples
from medsift.core.progress import progress
from medsift.io.tsv import write_tsv
from medsift.jobs.survivors import read_by_shard
from medsift.jobs.token_store import read_tokens


def write_mentions(
    *,
    tokens: list[Path],
    definitions: list[Path],
    survivors: Path,
    names: Path,
    exclude: Sequence[str],
    pins: Mapping[str, str],
    mentions: Path,
    aliases: Path,
    aliases_parquet: Path,
    tally: Path,
    workers: int = 1,
) -> None:
    """`tokens` and `definitions` hold the same batches, in corpus order."""
    tagger = GeneTagger(pq.ParquetFile(names).read(), exclude, pins)
    shards = zip(read_tokens(tokens, survivors), read_by_shard(definitions, survivors), strict=True)
    shown = progress(shards, "gene mentions", unit="shard")
    counts = None
    with pq.ParquetWriter(mentions, MENTIONS) as writer:
        for candidates in tagger.find(shown, workers, mentions.parent):
            writer.write_table(mention_table(candidates))
            counts = count_aliases(candidates, counts)
    if counts is None or "" not in counts.index.get_level_values("reason"):
        mentions.unlink()
        raise _no_mention(tagger.names.genes, tokens, survivors)
    table = alias_table(counts, tagger.names)
    write_tsv(table, aliases)
    pq.write_table(table, aliases_parquet)
    _account(counts.reset_index(), len(tagger.names.genes)).write(tally)


def _account(counts: pd.DataFrame, genes: int) -> Tally:
    tally = Tally("mentions")
    for refusal, count in counts.groupby("reason")["count"].sum().items():
        if refusal:
            tally.drop("candidate mentions", count, str(refusal))
        else:
            tally.keep("candidate mentions", count)
    mentioned = counts.loc[counts["reason"] == "", "gene"].nunique()
    tally.keep("genes", mentioned)
    tally.drop("genes", genes - mentioned, "never mentioned")
    return tally


def _no_mention(listed: pd.DataFrame, tokens: list[Path], survivors: Path) -> InputError:
    if not tokens:
        return InputError("genes", "the study names no corpus", "List abstracts under `corpus`")
    shard = next((shard for shard in read_tokens(tokens, survivors) if len(shard)), None)
    words = shard.words.take(shard.word[:100_000]).to_pylist() if shard else []
    like_names = [word for word in words if word[0].isalpha() and word[1:] != word[1:].lower()]
    symbols = zip(listed["id"], listed["symbol"], strict=True)
    genes = examples(f"{gene} ({name})" if name != gene else gene for gene, name in symbols)
    problem = (
        f"no gene is mentioned in the corpus. The genes include {genes}; "
        f"the abstracts hold words such as {examples(like_names or words)}"
    )
    fix = "Give names, with symbols, of the species that the abstracts are about"
    return InputError("genes.names", problem, fix)
