"""The gene index: the sentences about each gene, its names, and the ontology's wording in both.

It holds no annotation, so one index serves every model and every split of the labels.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import vstack

from medsift.core.arrays import Bools, Ints, among, find, offsets_of
from medsift.core.saving import SavedModel, save_model
from medsift.genes.abstracts import Abstracts, Mentions, Sentences
from medsift.genes.parts import Parts
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    grouping,
    hide_columns,
    pack,
    sorted_distinct,
    unpack,
)
from medsift.genes.vocabulary import Texts, Vocabulary, cover_phrases, word_shares
from medsift.ontology.graph import Ontology
from medsift.text.atoms import symbol_spellings
from medsift.text.tokens import Tokens

SAMPLE_PARTS = 4  # A pair of words is a feature if it recurs in these. Every single word is one.
KIND, FORMAT = "gene index", 2


@dataclass(frozen=True)
class Index:
    """A topic is a name or a synonym of a term. Features are those of `vocabulary`."""

    genes: pa.Table  # The mentioned ones, by id: gene, symbol, abstracts.
    names: pa.Table  # Of every known gene: gene, alias, kind, and the key to look the alias up by.
    vocabulary: Vocabulary
    documents: pa.Array  # The ids of the abstracts that mention a gene, part after part.
    named_in: Matrix  # Genes by documents: the number of sentences that name the gene.
    parts: Parts[Abstracts]
    gene_names: Matrix  # Genes by the features of their full names.
    name_coverage: Matrix  # Genes by topics, in their full names.
    terms: pa.Table  # The ontology's table.
    topics: pa.Table  # Term, phrase, aspect; sorted by aspect.
    topic_features: Matrix

    @classmethod
    def build(
        cls,
        shards: Iterable[Tokens],
        mentions: Mentions,
        names: pa.Table,
        terms: pa.Table,
        classes: pa.Table,
        scratch: Path | None = None,
    ) -> "Index":
        """A class that the ontology lacks is a topic of its own.

        The sentences wait on disk under `scratch`, for as long as this index is in use.
        """
        dealt = mentions.deal()
        read = Sentences(shards, mentions, dealt, scratch)
        gene = find(names["gene"], mentions.genes)
        is_full_name = (gene >= 0) & among(names["kind"], {"name"})
        topics = _topics(terms, classes)
        texts = [
            Texts.of(names["alias"].filter(is_full_name).combine_chunks()),
            Texts.of(topics["phrase"].combine_chunks()),
        ]
        vocabulary = Vocabulary.fit(read.words_of(range(len(dealt))[:SAMPLE_PARTS]), *texts)
        by_name, by_topic = map(vocabulary.encode, texts)
        gene_names = binary(grouping(gene[is_full_name], len(mentions.genes)) @ by_name)
        shares = _shares(topics, by_topic, vocabulary)
        keys = symbol_spellings(names["alias"].combine_chunks())
        genes = {
            "gene": mentions.genes,
            "symbol": names["symbol"].take(find(mentions.genes, names["gene"])),
            "abstracts": np.diff(mentions.links.indptr),
        }
        return cls(
            genes=pa.table(genes),
            names=names.select(["gene", "alias", "kind"]).append_column("key", keys),
            vocabulary=vocabulary,
            documents=mentions.documents.take(np.concatenate(dealt)),
            named_in=mentions.links[:, np.concatenate(dealt)].sorted_indices(),
            parts=Parts(len(dealt), lambda number: read.abstracts(number, vocabulary, shares)),
            gene_names=gene_names,
            name_coverage=cover_phrases(gene_names, shares),
            terms=terms,
            topics=topics,
            topic_features=by_topic,
        )

    def by_part(self, values: NDArray[Any]) -> Iterator[tuple[Abstracts, NDArray[Any]]]:
        """Each part, with its share of these values, of which there is one per document."""
        return zip(self.parts, np.array_split(values, self.parts.count), strict=True)

    @cached_property
    def spread(self) -> Ints:
        """Per feature: the number of documents that have it."""
        return np.asarray(sum(cells_per_column(it.documents) for it in self.parts))

    @cached_property
    def ids(self) -> pa.Array:
        return self.genes["gene"].combine_chunks()

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology(self.terms)

    @cached_property
    def topic_terms(self) -> Matrix:
        """Topics by terms. A class that the ontology lacks has an empty row."""
        term = find(self.topics["term"], self.terms["term"].combine_chunks())
        return count_pairs(np.flatnonzero(term >= 0), term[term >= 0], (len(term), len(self.terms)))

    @cached_property
    def topic_shares(self) -> Matrix:
        """Topics by features: each stem's share of the topic."""
        return _shares(self.topics, self.topic_features, self.vocabulary)

    @cached_property
    def families(self) -> tuple[pa.Array, Matrix]:
        """Names, and genes by them. Symbols alike up to a number, as PIN1 and PIN3, share one."""
        symbols = self.names.filter(pc.equal(self.names["kind"], "symbol"))
        symbols = symbols.filter(find(symbols["gene"], self.ids) >= 0)
        upper = pc.utf8_upper(symbols["alias"])
        family = pc.replace_substring_regex(upper, r"^(..\D*?)[-.]?\d.*", r"\1")
        names = sorted_distinct(family)
        cells = find(symbols["gene"], self.ids), find(family, names)
        return names, binary(count_pairs(*cells, (len(self.ids), len(names))))

    def genes_named(self, names: Sequence[str]) -> list[list[str]]:
        """The ids that each name may mean. An id comes before a symbol, and that before an alias.

        Case and hyphens do not count, nor do a database's prefix and an isoform's suffix.
        """
        bare = [re.sub(r"^[A-Za-z_]+:|(?<=\d{5})\.\d+$", "", name) for name in names]
        keys = symbol_spellings(pa.array([*names, *bare], pa.string()))
        senses: dict[str, dict[int, set[str]]] = {}
        for row in self.names.filter(pc.is_in(self.names["key"], keys)).to_pylist():
            rank = {"id": 0, "symbol": 1}.get(row["kind"], 2)
            senses.setdefault(row["key"], {}).setdefault(rank, set()).add(row["gene"])
        senses.pop("", None)
        found = [senses.get(key) for key in keys.to_pylist()]
        ranked = (found[at] or found[at + len(names)] or {0: set()} for at in range(len(names)))
        return [sorted(genes[min(genes)]) for genes in ranked]

    def topics_under(self, term: str) -> Bools:
        return among(self.topics["term"], self.ontology.descendants(term))

    def about(self, terms: Iterable[str], held: int = 1) -> "Index":
        """With only the topics in the aspects of these terms. `held` parts stay in memory."""
        aspects = self.topics["aspect"].filter(among(self.topics["term"], set(terms)))
        kept = np.flatnonzero(find(self.topics["aspect"], aspects.unique()) >= 0)
        return replace(
            self,
            parts=self.parts.map(lambda it: replace(it, coverage=it.coverage[:, kept]), held),
            name_coverage=self.name_coverage[:, kept],
            topics=self.topics.take(kept),
            topic_features=self.topic_features[kept],
        )

    def save(self, path: str | Path) -> None:
        own = pack(self, without="parts") | {"parts": self.parts.count}
        parts = (pack(part, f"part{number}-").items() for number, part in enumerate(self.parts))
        save_model(path, KIND, FORMAT, chain(own.items(), chain.from_iterable(parts)))

    @classmethod
    def load(cls, path: str | Path) -> "Index":
        saved = SavedModel(path, KIND, FORMAT)
        parts = Parts(saved["parts"], lambda number: unpack(Abstracts, saved, f"part{number}-"))
        return unpack(cls, saved, parts=parts)


def _topics(terms: pa.Table, classes: pa.Table) -> pa.Table:
    columns = ["term", "name", "aspect"]
    own = classes.filter(find(classes["term"], terms["term"].combine_chunks()) < 0)
    synonyms = terms.select(columns).take(pc.list_parent_indices(terms["synonyms"]))
    synonyms = synonyms.set_column(1, "name", pc.list_flatten(terms["synonyms"]))
    topics = pa.concat_tables([terms.select(columns), synonyms, own.select(columns)])
    return topics.rename_columns({"name": "phrase"}).sort_by("aspect")


def _shares(topics: pa.Table, features: Matrix, vocabulary: Vocabulary) -> Matrix:
    """A word's rarity is judged within each aspect: "activity" says nothing of a function."""
    stems = hide_columns(features, np.arange(len(vocabulary)) < len(vocabulary.stems))
    sizes = pc.value_counts(topics["aspect"]).field("counts").to_numpy()
    parts = [word_shares(stems[first:stop]) for first, stop in pairwise(offsets_of(sizes))]
    return vstack([stems[:0], *parts], format="csr")
