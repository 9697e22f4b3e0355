"""Questions to the gene index of a finished study."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.core.errors import InputError
from medsift.genes.index import Index
from medsift.genes.search import GeneSpace, Search


@dataclass(frozen=True, repr=False)
class GeneIndex:
    """Ranks a study's genes for a phrase or a list, and shows a gene's GO suggestions."""

    search: Search
    suggestions: pa.Table | None

    @classmethod
    def load(cls, results: str | Path = "results") -> "GeneIndex":
        """From the results folder of a study that names `genes.names` or `genes.labels`."""
        folder = Path(results).expanduser() / "genes"
        if not (folder / "index.zip").exists():
            fix = "Name the results folder of a study with `genes.names`, once it has run"
            raise InputError(results, "holds no gene index", fix)
        search = Search(Index.load(folder / "index.zip"), GeneSpace.load(folder / "space.zip"))
        queue = folder / "go_suggestions.parquet"
        return cls(search, pq.ParquetFile(queue).read() if queue.exists() else None)

    def rank(self, phrase: str | None = None, genes: Iterable[str] | None = None) -> pd.DataFrame:
        """Every mentioned gene, best first, with the columns of rankings.tsv.

        Give either a phrase, or `genes`: symbols, aliases or ids, which are then left out.
        """
        if genes is None and isinstance(phrase, str):
            table, problem = self.search.rank_phrase(phrase)
        elif genes is not None and phrase is None:
            names = [genes] if isinstance(genes, str) else list(map(str, genes))
            table, problem = self.search.rank_list("genes", names)
        else:
            raise InputError("rank", "needs one question", "Give it either a phrase or genes=[...]")
        if problem:
            warnings.warn(problem, stacklevel=2)
        frame: pd.DataFrame = table.to_pandas()
        return frame

    def suggest(self, gene: str) -> pd.DataFrame:
        """The rows of go_suggestions.tsv for one gene, by its symbol, an alias or its id."""
        if self.suggestions is None:
            fix = "Set `genes.labels` and `genes.ontology`, and run the target `curation`"
            raise InputError("suggest", "this study has no GO suggestions", fix)
        [ids] = self.search.index.genes_named([str(gene)])
        if len(ids) != 1:
            problem = f"is a name of {', '.join(ids)}" if ids else "is not a known gene"
            raise InputError(str(gene), problem, "Give the gene's id or its symbol")
        frame: pd.DataFrame = self.suggestions.filter(pc.field("gene") == ids[0]).to_pandas()
        return frame
