"""The table of matched and refused aliases, in which a user can spot one to exclude."""

import pandas as pd
import pyarrow as pa

from medsift.annotation.genes.lexicon import Lexicon

GENES_SHOWN = 10

_OUTCOME = ["key", "gene", "refusal"]
_SUMS = {"count": "sum", "documents": "sum", "example": "first", "example_document": "first"}


def count_aliases(candidates: pd.DataFrame, earlier: pd.DataFrame | None) -> pd.DataFrame:
    """One shard's counts by alias and outcome, added to those of the shards before it."""
    gene = candidates["gene"].where(candidates["refusal"] == "", "")
    counts = (
        candidates.assign(gene=gene)
        .groupby(_OUTCOME)
        .agg(
            count=("text", "size"),
            documents=("document", "nunique"),
            example=("text", "first"),
            example_document=("document", "first"),
        )
    )
    return pd.concat([earlier, counts]).groupby(_OUTCOME).agg(_SUMS)


def alias_table(counts: pd.DataFrame, lexicon: Lexicon, symbols: dict[str, str]) -> pa.Table:
    """The matched aliases and then the refused ones, each with the most frequent first."""
    rows = counts.reset_index()
    keys = rows["key"].tolist()
    genes = [
        [gene] if gene else sorted(lexicon.aliases[key])[:GENES_SHOWN]
        for key, gene in zip(keys, rows["gene"].tolist(), strict=True)
    ]
    rows = rows.assign(
        alias=[lexicon.aliases[key][some[0]] for key, some in zip(keys, genes, strict=True)],
        status=rows["refusal"].eq("").map({True: "matched", False: "refused"}),
        gene=["|".join(some) for some in genes],
        symbol=["|".join(symbols[gene] for gene in some) for some in genes],
        reason=rows["refusal"],
    ).sort_values(["status", "count"], ascending=[True, False], kind="stable")
    columns = ["alias", "status", "reason", "gene", "symbol", *_SUMS]
    return pa.Table.from_pandas(rows[columns], preserve_index=False)
