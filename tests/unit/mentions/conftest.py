import pandas as pd
import pyarrow as pa
import pytest

from benchmarks.gene_gold import shards_of
from medsift.annotation.genes.tagger import GeneTagger
from medsift.core.gene_records import GeneList, Name
from medsift.genes.catalogue.register import name_table


@pytest.fixture(scope="session")
def match():
    """Every candidate in some abstracts.

    A gene's first name is its symbol, and its first name with a space is its full name.
    """

    def run(genes, abstracts, shard_size=1000, workers=1, taxon=None, **options):
        names = [
            Name(gene, alias, "name" if " " in alias else "synonym" if place else "symbol")
            for gene, aliases in genes.items()
            for place, alias in enumerate(aliases.split("|"))
        ]
        names += [Name(gene, gene, "id") for gene in genes if gene.isupper()]
        tagger = GeneTagger(name_table(GeneList(names, {}, taxon), {}), **options)
        ids = list(map(str, range(len(abstracts))))
        corpus = pa.table({"id": ids, "title": [""] * len(ids), "abstract": abstracts})
        return pd.concat(tagger.find(shards_of(corpus, shard_size), workers), ignore_index=True)

    return run
