"""From tagged documents and the catalogue's names to the tables of mentions and of aliases."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from medsift.annotation.genes.aliases import alias_table, count_aliases
from medsift.annotation.genes.forms import Judge
from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.matcher import Shard, match_names
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.progress import progress
from medsift.genes.catalogue.examples import examples
from medsift.io.tsv import write_tsv
from medsift.jobs.survivors import read_by_shard
from medsift.jobs.token_store import read_tokens

SCHEMA = pa.schema(
    [("gene", pa.string()), ("document", pa.string()), ("sentence", pa.int32())]
    + [(name, pa.string()) for name in ("text", "alias")]
    + [(name, pa.int32()) for name in ("start", "end")]
)


def write_mentions(
    *,
    tokens: list[Path],
    definitions: list[Path],
    survivors: Path,
    names: Path,
    mesh: Path,
    exclude: Sequence[str],
    mentions: Path,
    aliases: Path,
    aliases_parquet: Path,
    tally: Path,
    workers: int = 1,
) -> None:
    """`tokens` and `definitions` hold the same batches, in corpus order."""
    listed = pq.read_table(names)
    symbols = dict(zip(listed["gene"].to_pylist(), listed["symbol"].to_pylist(), strict=True))
    judge = Judge(Lexicon.of(listed), Vocabulary.of(pq.read_table(mesh)))
    shards = progress(_shards(tokens, definitions, survivors), "gene mentions", unit="shard")
    counts = None
    with pq.ParquetWriter(mentions, SCHEMA) as writer:
        for candidates in match_names(shards, judge, exclude, workers, mentions.parent):
            writer.write_table(_mentions(candidates, judge.lexicon))
            counts = count_aliases(candidates, counts)
    if counts is None or "" not in counts.index.get_level_values("refusal"):
        mentions.unlink()
        raise _no_mention(symbols, tokens, survivors)
    table = alias_table(counts, judge.lexicon, symbols)
    write_tsv(table, aliases)
    pq.write_table(table, aliases_parquet)
    _account(counts.reset_index(), len(symbols)).write(tally)


def _shards(tokens: list[Path], definitions: list[Path], survivors: Path) -> Iterator[Shard]:
    return zip(read_tokens(tokens, survivors), read_by_shard(definitions, survivors), strict=True)


def _mentions(candidates: pd.DataFrame, lexicon: Lexicon) -> pa.Table:
    found = candidates[candidates["refusal"] == ""]
    pairs = zip(found["key"].tolist(), found["gene"].tolist(), strict=True)
    aliases = pd.array([lexicon.aliases[key][gene] for key, gene in pairs], str)
    return pa.Table.from_pandas(found.assign(alias=aliases), SCHEMA, preserve_index=False)


def _account(counts: pd.DataFrame, genes: int) -> Tally:
    tally = Tally("mentions")
    for refusal, count in counts.groupby("refusal")["count"].sum().items():
        if refusal:
            tally.drop("candidate mentions", count, str(refusal))
        else:
            tally.keep("candidate mentions", count)
    mentioned = counts.loc[counts["refusal"] == "", "gene"].nunique()
    tally.keep("genes", mentioned)
    tally.drop("genes", genes - mentioned, "never mentioned")
    return tally


def _no_mention(symbols: dict[str, str], tokens: list[Path], survivors: Path) -> InputError:
    if not tokens:
        return InputError("genes", "the study names no corpus", "List abstracts under `corpus`")
    shard = next((shard for shard in read_tokens(tokens, survivors) if len(shard)), None)
    words = shard.words.take(shard.word[:100_000]).to_pylist() if shard else []
    like_names = [word for word in words if word[0].isalpha() and word[1:] != word[1:].lower()]
    genes = examples(f"{gene} ({name})" if name != gene else gene for gene, name in symbols.items())
    problem = (
        f"no gene is mentioned in the corpus. The genes include {genes}; "
        f"the abstracts hold words such as {examples(like_names or words)}"
    )
    fix = "Give names, with symbols, of the species that the abstracts are about"
    return InputError("genes.names", problem, fix)
