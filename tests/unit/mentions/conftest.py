import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.genes.forms import Judge
from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.matcher import match_names
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.bundled import BUNDLED_MESH
from medsift.core.gene_records import GeneList, Name
from medsift.genes.catalogue.register import name_table
from medsift.text.tagger import tag
from medsift.text.tokeniser import tokenise


@pytest.fixture(scope="session")
def match():
    """Every candidate in some abstracts. A gene's first name is its symbol."""
    vocabulary = Vocabulary.of(pq.read_table(BUNDLED_MESH))

    def shard(abstracts, first):
        ids = pa.array([str(first + place) for place in range(len(abstracts))], pa.string())
        texts = pa.array([""] * len(abstracts), pa.string()), pa.array(abstracts, pa.string())
        defined = find_definitions(*texts)
        defined = defined.append_column("document", ids.take(defined["row"])).drop_columns("row")
        return tag(tokenise(ids, *texts)), defined

    def run(genes, abstracts, shard_size=1000, **options):
        names = [
            Name(gene, alias, "synonym" if place else "symbol")
            for gene, aliases in genes.items()
            for place, alias in enumerate([*aliases.split("|"), gene])
        ]
        judge = Judge(Lexicon.of(name_table(GeneList(names, {}, None), {})), vocabulary)
        starts = range(0, len(abstracts), shard_size)
        shards = [shard(abstracts[first : first + shard_size], first) for first in starts]
        return pd.concat(match_names(shards, judge, **options), ignore_index=True)

    return run
