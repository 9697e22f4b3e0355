"""The table of matched and refused aliases, in which a user can spot one to exclude or to pin."""

import pandas as pd
import pyarrow as pa

from medsift.annotation.genes.names import GeneNames

GENES_SHOWN = 10
SCHEMA = pa.schema(
    dict.fromkeys(("alias", "status", "reason", "gene", "symbol"), pa.string())
    | dict.fromkeys(("count", "documents"), pa.int64())
    | dict.fromkeys(("example", "example_document"), pa.string())
)

_OUTCOME = ["name", "gene", "reason"]
_SUMS = {"count": "sum", "documents": "sum"} | dict.fromkeys(
    ("alias", "example", "example_document"), "first"
)


def count_aliases(candidates: pd.DataFrame, earlier: pd.DataFrame | None) -> pd.DataFrame:
    """One shard's counts by alias and outcome, added to those of the shards before it."""
    gene = candidates["gene"].where(candidates["refusal"] == "", "")
    counts = (
        candidates.assign(gene=gene, reason=candidates["refusal"])
        .groupby(_OUTCOME)
        .agg(
            count=("text", "size"),
            documents=("document", "nunique"),
            alias=("alias", "first"),
            example=("text", "first"),
            example_document=("document", "first"),
        )
    )
    return pd.concat([earlier, counts]).groupby(_OUTCOME).agg(_SUMS)


def alias_table(counts: pd.DataFrame, names: GeneNames) -> pa.Table:
    """The matched aliases and then the refused ones, each with the most frequent first.

    A refused alias shows all the genes that have it.
    """
    rows = counts.reset_index()
    holders = names.entries[["name", "gene"]].drop_duplicates()
    holders = holders[holders["name"].isin(rows["name"][rows["reason"] != ""])]
    holders = holders.groupby("name").head(GENES_SHOWN).join(names.genes, on="gene")
    lists = (holders[["id", "symbol"]].astype(object) + "|").groupby(holders["name"]).sum()
    ids, symbols = (rows["name"].map(lists[it].astype(str).str[:-1]) for it in ("id", "symbol"))
    matched = rows["reason"] == ""
    rows = rows.assign(
        status=matched.map({True: "matched", False: "refused"}),
        symbol=rows["gene"].map(names.genes.set_index("id")["symbol"]).where(matched, symbols),
        gene=rows["gene"].where(matched, ids),
    ).sort_values(["status", "count", "alias"], ascending=[True, False, True], kind="stable")
    return pa.Table.from_pandas(rows, SCHEMA, preserve_index=False).replace_schema_metadata()
