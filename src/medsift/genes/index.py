"""The gene index: the sentences about each gene, its names, and the ontology's wording in both.

It holds no annotation, so one index serves every model and every split of the labels.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import eye_array, vstack

from medsift.core.arrays import Bools, Floats, Ints, among, find, offsets_of, ranges
from medsift.core.saving import load_model, save_model
from medsift.genes.counts import MAX_GENES
from medsift.genes.sparse import (
    Matrix,
    binary,
    count_pairs,
    grouping,
    hide_columns,
    pack,
    place_in_group,
    scale_rows,
    sorted_distinct,
    stable_hash,
    unpack,
)
from medsift.genes.vocabulary import Texts, Vocabulary, content_words, cover_phrases, word_shares
from medsift.ontology.graph import Ontology
from medsift.text.atoms import symbol_spellings
from medsift.text.tokens import Tokens

MAX_ABSTRACTS = 100_000  # Of a larger corpus the index keeps those most central to each gene.
KIND, FORMAT = "gene index", 1


@dataclass(frozen=True)
class Mentions:
    """A row per gene and sentence that names it, sorted by document, sentence and gene."""

    genes: pa.Array  # Sorted ids, as are `documents`.
    documents: pa.Array
    gene: Ints
    document: Ints
    sentence: Ints  # Within its document.
    alias: pa.Array  # As written.
    certainty: Floats  # The probability that the name is this gene.

    @classmethod
    def of(cls, table: pa.Table) -> "Mentions":
        genes, documents = sorted_distinct(table["gene"]), sorted_distinct(table["document"])
        within = (find(table["gene"], genes), table["sentence"].to_numpy())
        keys = np.array([*within, find(table["document"], documents)], np.int32)
        order = np.lexsort(keys)
        order = order[np.diff(keys[:, order], prepend=-1).any(axis=0)]
        gene, sentence, document = keys[:, order]
        alias = table["text"].take(order).combine_chunks()
        certainty = table["probability"].to_numpy()[order].astype(np.float32)
        return cls(genes, documents, gene, document, sentence, alias, certainty)

    @cached_property
    def links(self) -> Matrix:
        """Genes by documents: the sentences that name the gene, but not in mere lists of genes."""
        counts = count_pairs(self.document, self.gene, (len(self.documents), len(self.genes)))
        counts = scale_rows(counts, np.diff(counts.indptr) <= MAX_GENES)
        counts.eliminate_zeros()
        return counts.T.tocsr()

    def parts(self) -> tuple[Bools, Bools]:
        """The documents to index, and the rest. Each gene in turn picks its best one left."""
        cells = self.links.tocoo()
        gene, document = cells.coords
        share = cells.data / np.bincount(document, cells.data)[document]
        chance = stable_hash(self.documents)
        turn = np.full(len(chance), np.inf)
        np.minimum.at(turn, document, place_in_group(gene, chance[document], -share))
        chosen = np.zeros(len(turn), bool)
        chosen[np.lexsort((chance, turn))[:MAX_ABSTRACTS]] = True
        return chosen & (turn < np.inf), ~chosen & (turn < np.inf)

    def rows_of(self, documents: Ints) -> Ints:
        first = np.searchsorted(self.document, documents)
        return ranges(first, np.searchsorted(self.document, documents, "right") - first)


@dataclass(frozen=True)
class Abstracts:
    """Some abstracts as the index reads them. A passage is a sentence that names a gene."""

    ids: pa.Array  # Sorted.
    document: Ints  # Per sentence.
    text: pa.Array  # Per sentence: null unless it is a passage.
    sentences: Matrix  # Sentences by features.
    coverage: Matrix  # Sentences by topics: the share of the topic's words that are there.
    mentions: Matrix  # Genes by sentences.
    alias: pa.Array  # Per cell of `mentions`, as is `certainty`.
    certainty: Floats

    @cached_property
    def into_documents(self) -> Matrix:
        return grouping(self.document, len(self.ids))

    @cached_property
    def documents(self) -> Matrix:
        """Documents by features."""
        return binary(self.into_documents @ self.sentences)


@dataclass(frozen=True)
class Index:
    """A topic is a name or a synonym of a term. Features are those of `vocabulary`."""

    genes: pa.Table  # The mentioned ones, by id: gene, symbol, abstracts.
    names: pa.Table  # Of every known gene: gene, alias, kind, and the key to look the alias up by.
    vocabulary: Vocabulary
    abstracts: Abstracts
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
    ) -> "Index":
        """A class that the ontology lacks is a topic of its own."""
        wanted = mentions.parts()[0]
        read = _joined([_sentences(tokens, mentions, wanted) for tokens in shards])
        gene = find(names["gene"], mentions.genes)
        is_full_name = (gene >= 0) & among(names["kind"], {"name"})
        topics = _topics(terms, classes)
        texts = [
            Texts.of_words(read["words"].combine_chunks()),
            Texts.of(names["alias"].filter(is_full_name).combine_chunks()),
            Texts.of(topics["phrase"].combine_chunks()),
        ]
        vocabulary = Vocabulary.fit(*texts)
        by_sentence, by_name, by_topic = map(vocabulary.encode, texts)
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
            abstracts=_abstracts(read, by_sentence, shares, mentions),
            gene_names=gene_names,
            name_coverage=cover_phrases(gene_names, shares),
            terms=terms,
            topics=topics,
            topic_features=by_topic,
        )

    def read_rest(self, shards: Iterable[Tokens], mentions: Mentions) -> Iterator[Abstracts]:
        """The abstracts that did not fit in the index, a shard at a time."""
        if (wanted := mentions.parts()[1]).any():
            for tokens in shards:
                read = _joined([_sentences(tokens, mentions, wanted)])
                sentences = self.vocabulary.encode(Texts.of_words(read["words"].combine_chunks()))
                yield _abstracts(read, sentences, self.topic_shares, mentions)

    @cached_property
    def ids(self) -> pa.Array:
        return self.genes["gene"].combine_chunks()

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology(self.terms)

    @cached_property
    def ancestors(self) -> Matrix:
        """Terms by terms: each term's ancestors, and itself."""
        reach = self.links("parents") + eye_array(len(self.terms), dtype=np.float32, format="csr")
        while (further := binary(reach @ reach)).nnz > reach.nnz:
            reach = further
        return further.sorted_indices()

    def links(self, relation: str) -> Matrix:
        """Terms by terms: each term's `parents`, or those that it `regulates`."""
        targets = self.terms[relation].combine_chunks()
        target = find(targets.flatten(), self.terms["term"])
        source = np.asarray(targets.value_parent_indices())[target >= 0]
        return count_pairs(source, target[target >= 0], (len(targets), len(targets)))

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

    def about(self, terms: Iterable[str]) -> "Index":
        """With only the topics in the aspects of these terms."""
        aspects = self.topics["aspect"].filter(among(self.topics["term"], set(terms)))
        kept = np.flatnonzero(find(self.topics["aspect"], aspects.unique()) >= 0)
        return replace(
            self,
            abstracts=replace(self.abstracts, coverage=self.abstracts.coverage[:, kept]),
            name_coverage=self.name_coverage[:, kept],
            topics=self.topics.take(kept),
            topic_features=self.topic_features[kept],
        )

    def save(self, path: str | Path) -> None:
        save_model(path, KIND, FORMAT, pack(self))

    @classmethod
    def load(cls, path: str | Path) -> "Index":
        return unpack(cls, load_model(path, KIND, FORMAT))


def _sentences(tokens: Tokens, mentions: Mentions, wanted: Bools) -> pa.Table:
    """Each sentence of the wanted documents: its document, its words and any passage's text."""
    number = find(tokens.ids, mentions.documents)
    kept = np.append(wanted, False)[number]
    tokens, number = tokens.select(kept), number[kept]
    parts = content_words(tokens.words)
    words = pa.ListArray.from_arrays(parts.offsets, parts.values.dictionary_encode())
    words = words.take(tokens.word)
    bounds = tokens.sentence_offsets
    document = number[tokens.document[bounds[:-1]]]
    rows = mentions.rows_of(number)
    passages = np.unique(find(mentions.document[rows], document) + mentions.sentence[rows])
    place = find(np.arange(len(document)), passages)
    text = tokens.text(bounds[passages], bounds[passages + 1]).take(pa.array(place, mask=place < 0))
    by_sentence = pa.ListArray.from_arrays(words.offsets.take(bounds), words.values)
    return pa.table({"document": document, "words": by_sentence, "text": text})


def _joined(tables: list[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables).sort_by("document")


def _abstracts(read: pa.Table, sentences: Matrix, shares: Matrix, mentions: Mentions) -> Abstracts:
    number = read["document"].to_numpy()
    documents, document = np.unique(number, return_inverse=True)
    rows = mentions.rows_of(documents)
    rows = rows[np.argsort(mentions.gene[rows], kind="stable")]
    sentence = np.searchsorted(number, mentions.document[rows]) + mentions.sentence[rows]
    return Abstracts(
        ids=mentions.documents.take(documents),
        document=document.astype(np.int32),
        text=read["text"].combine_chunks(),
        sentences=sentences,
        coverage=cover_phrases(sentences, shares),
        mentions=count_pairs(mentions.gene[rows], sentence, (len(mentions.genes), len(read))),
        alias=mentions.alias.take(rows),
        certainty=mentions.certainty[rows],
    )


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
