"""Finds a corpus's gene mentions in two passes, each of which holds one shard at a time.

The first pass scores each name by its own abstract, and counts how the corpus uses it. The second
weighs the two together, and decides.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.context import LONGER
from medsift.annotation.genes.decisions import OURS, choose_genes, overlapped
from medsift.annotation.genes.evidence import Evidence, gather_evidence
from medsift.annotation.genes.model import GeneModel, bundled_model, probability
from medsift.annotation.genes.names import GeneNames
from medsift.annotation.genes.organisms import Home, about_a_relative, of_a_microbe
from medsift.annotation.genes.spelling import strings_of
from medsift.annotation.genes.usage import Usage, scored_options
from medsift.annotation.genes.vocabulary import MAMMALS, bundled_vocabulary
from medsift.core.parallel import map_in_order
from medsift.text import spans
from medsift.text.tokens import Tokens

Shard = tuple[Tokens, pa.Table]  # With the acronyms that its documents define.

MENTIONS = pa.schema(
    {"gene": pa.string(), "document": pa.string(), "sentence": pa.int32()}
    | {"text": pa.string(), "alias": pa.string(), "start": pa.int32(), "end": pa.int32()}
    | {"probability": pa.float32()}
)


class Reading(NamedTuple):
    """What the first pass finds in a shard. It waits on disk for the second."""

    places: pd.DataFrame
    options: pd.DataFrame
    organisms: pd.DataFrame

    def write(self, stem: Path) -> None:
        for name, table in self._asdict().items():
            table.to_feather(stem.with_suffix(f".{name}"))

    @classmethod
    def read(cls, stem: Path) -> "Reading":
        return cls(*(pd.read_feather(stem.with_suffix(f".{name}")) for name in cls._fields))


class GeneTagger:
    """`names` is the catalogue's table. The aliases in `exclude` are refused in all their
    spellings, and those in `pins` always mean the gene given for them.
    """

    def __init__(
        self,
        names: pa.Table,
        exclude: Iterable[str] = (),
        pins: Mapping[str, str] | None = None,
        model: GeneModel | None = None,
    ) -> None:
        self.vocabulary = bundled_vocabulary()
        self.names = GeneNames.of(names, self.vocabulary, pins)
        self.excluded = self.names.find_all(exclude)
        self.unfamiliar = bool(self.names.taxon) and self.names.taxon not in MAMMALS
        self.model = model or bundled_model()

    def find(
        self, shards: Iterable[Shard], workers: int = 1, scratch: Path | None = None
    ) -> Iterator[pd.DataFrame]:
        """Per shard, a row for each candidate in text order. A mention's `refusal` is "".

        The other columns are those of `MENTIONS`, and `name`, a number for the alias's key.
        """
        with TemporaryDirectory(prefix=".spill-", dir=scratch) as spill:
            census, files = Census(self), list[Path]()
            for reading in map_in_order(self.read, shards, workers):
                census.add(reading)
                if len(reading.options):
                    files.append(Path(spill, str(len(files))))
                    reading.write(files[-1])
            home = census.home()
            for reading in map(Reading.read, files):
                yield self.decide(reading, census.usage.features(reading.options), home)

    def read(self, shard: Shard) -> Reading:
        """The first pass."""
        return self.score(gather_evidence(*shard, self.names, self.vocabulary))

    def score(self, evidence: Evidence) -> Reading:
        features = self.model.memory.features(evidence, self.names)
        options = scored_options(features, evidence.uses, self.model.abstract.score(features))
        places = evidence.places.join(evidence.uses[["name", "prefix"]], on="use")
        # A listed alias may hold a prefix itself: AtMYB2, hTERT.
        pattern = rf"^(?P<it>(?i:{self.names.prefix or '$'})|[A-Z][a-z]|[a-z])[A-Z]"
        opening = pc.struct_field(pc.extract_regex(strings_of(places["text"]), pattern), "it")
        places["opening"] = pc.ascii_lower(opening).to_pandas()
        as_listed = options["use"][options["identical"] * options["symbol"] > 0]
        places["is_id"] = places["use"].isin(options["use"][options["database_id"] > 0])
        places["as_listed"] = places["use"].isin(as_listed)  # Human SOX2 is the mouse's Sox2.
        return Reading(places, options, evidence.organisms)

    def decide(self, reading: Reading, usage: pd.DataFrame, home: Home) -> pd.DataFrame:
        """The second pass. `usage` has the corpus's features for each option."""
        places, options, organisms = reading
        uses = choose_genes(
            options, usage, probability(self.model.corpus.score(usage)), self.unfamiliar
        )
        found = places.join(uses, on="use")
        genes = self.names.genes  # The "IL-6 receptor" is not IL6, but the "Fas receptor" is FAS.
        is_ligand = (genes["in_mesh"] & genes["has_long_name"] & ~genes["binds"]).to_numpy()
        signs = home.signs(places, organisms)
        alien = self.unfamiliar & about_a_relative(signs)
        alien |= (self.names.taxon in MAMMALS) & of_a_microbe(signs, found["text"])
        found["refusal"] = pd.Series("", found.index, str).case_when(
            [
                (found["pinned"], ""),
                (found["name"].isin(self.excluded), "excluded by the study"),
                (found["objection"] != "", found["objection"].astype(str)),
                (found["doubt"] != "", found["doubt"]),
                (found["before_receptor"] & is_ligand[found["gene"]], LONGER),
                (found["is_id"], ""),  # At2g37770 is ours, whatever the abstract is about.
                (signs["foreign"], "of another species"),
                (
                    (probability(self.model.species.score(signs)) < OURS) | alien,
                    "the abstract is about another species",
                ),
            ]
        )
        found = found.sort_values(["piece", "end", "echo"], ascending=[True, False, True])
        found = found[~overlapped(found) & (~found["echo"] | (found["refusal"] == ""))]
        found = found.sort_values(["piece", "end"], kind="stable", ignore_index=True)
        return found.assign(
            alias=self.names.entries["alias"].array.take(found["entry"]),
            gene=self.names.genes["id"].array.take(found["gene"]),
        )[[*MENTIONS.names, "name", "refusal"]]


class Census:
    """What the first pass counts over the whole corpus."""

    def __init__(self, tagger: GeneTagger) -> None:
        self.tagger = tagger
        self.usage = Usage.empty(tagger.names)
        self.organisms = np.zeros(len(tagger.vocabulary.organisms), np.int64)
        self.prefixes: Counter[str] = Counter()

    def add(self, reading: Reading) -> None:
        self.usage.add(reading.options)
        np.add.at(self.organisms, reading.organisms["word"].to_numpy(), 1)
        likely = reading.options.query("prefixed > 0 and score > 0")["use"]
        self.prefixes.update(reading.places["prefix"][reading.places["use"].isin(likely)].tolist())

    def home(self) -> Home:
        return Home.of(self.tagger.names, self.tagger.vocabulary, self.organisms, self.prefixes)


def mention_table(candidates: pd.DataFrame) -> pa.Table:
    """The candidates that were not refused."""
    found = candidates[candidates["refusal"] == ""]
    table = pa.Table.from_pandas(found.round({"probability": 3}), MENTIONS, preserve_index=False)
    return table.replace_schema_metadata()


def gene_spans(shards: Iterable[Shard], names: pa.Table) -> pa.Table:
    """The genes that these documents mention. `names` is the catalogue's table."""
    found = map(mention_table, GeneTagger(names).find(shards))
    return as_spans(pa.concat_tables([MENTIONS.empty_table(), *found]))


def as_spans(mentions: pa.Table) -> pa.Table:
    """A table of mentions in the columns that all spans have."""
    kind = pa.repeat("gene", len(mentions))
    place = mentions.select(["document", "start", "end", "text"]).columns
    return pa.table([*place, kind, mentions["gene"], kind], spans.SCHEMA.names).cast(spans.SCHEMA)
