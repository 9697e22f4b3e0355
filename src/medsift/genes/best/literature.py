"""Everything that `best` may read: the abstracts, the genes' names and the ontology's wording."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.annotation.terms.stop_list import NOT_IN_TERMS
from medsift.core.arrays import Bools, Ints, among, find, offsets_of
from medsift.genes.best.matching import match_phrases
from medsift.genes.best.phrases import Texts, Vocabulary
from medsift.genes.experiment.membership import GeneClass
from medsift.genes.features.counts import Counts, link_genes
from medsift.genes.features.sparse import (
    Matrix,
    binary,
    count_pairs,
    grouping,
    sorted_distinct,
)
from medsift.genes.features.words import split_words
from medsift.jobs.token_store import read_tokens
from medsift.ontology.graph import Ontology
from medsift.text.tokens import Tokens


@dataclass(frozen=True)
class Literature:
    """A passage is a sentence that mentions a gene. Features are those of `vocabulary`."""

    links: Counts  # Genes by documents.
    vocabulary: Vocabulary
    documents: Matrix  # Documents by features; empty where no gene is mentioned.
    passages: Matrix  # Passages by features.
    passage_text: pa.Array
    passage_document: Ints
    gene_passages: Matrix  # Genes by passages.
    gene_names: Matrix  # Genes by the features of their full names.
    gene_families: Matrix  # Genes by the letters that their symbols start with.
    topics: pa.Table  # The names and synonyms of the ontology's terms: term, phrase.
    topic_features: Matrix  # Topics by features.
    document_topics: Matrix  # Documents by topics: how many sentences are about each.
    name_topics: Matrix  # Genes by topics: how far their full names are about each.
    ontology: Ontology

    def topics_under(self, term: str) -> Bools:
        return among(self.topics["term"].combine_chunks(), self.ontology.descendants(term))


def read_literature(
    tokens: list[Path],
    survivors: Path,
    mentions: Path,
    names: Path,
    ontology: Path,
    classes: list[GeneClass],
) -> Literature:
    tables = pq.read_table(mentions), pq.read_table(names)
    return index_literature(
        read_tokens(tokens, survivors), *tables, Ontology.read(ontology), classes
    )


def index_literature(
    shards: Iterable[Tokens],
    mentions: pa.Table,
    names: pa.Table,
    ontology: Ontology,
    classes: list[GeneClass],
) -> Literature:
    ids, sentences = _read_sentences(shards, mentions)
    links = link_genes(mentions, ids)
    document = find(sentences["document"], ids)
    is_passage = np.asarray(sentences["text"].is_valid())
    mentioning = _sentence_of(mentions, sentences["document"])
    passage = offsets_of(is_passage)[mentioning]
    shape = (len(links.rows), int(is_passage.sum()))

    names = names.filter(find(names["gene"], links.rows) >= 0)
    full_names = names.filter(pc.equal(names["kind"], "name"))
    topics = _topics(ontology, classes)
    texts = [
        Texts.of(sentences["words"].combine_chunks()),
        Texts.of(_words(full_names["alias"].combine_chunks())),
        Texts.of(_words(topics["phrase"].combine_chunks())),
    ]
    vocabulary = Vocabulary(*texts)
    by_sentence, by_name, by_topic = map(vocabulary.encode, texts)
    stems = slice(vocabulary.stems)
    into_documents = grouping(document, len(ids))
    into_genes = grouping(find(full_names["gene"], links.rows), len(links.rows))
    gene_names = binary(into_genes @ by_name)
    return Literature(
        links=links,
        vocabulary=vocabulary,
        documents=binary(into_documents @ by_sentence),
        passages=by_sentence[is_passage],
        passage_text=sentences["text"].drop_null().combine_chunks(),
        passage_document=document[is_passage],
        gene_passages=binary(count_pairs(find(mentions["gene"], links.rows), passage, shape)),
        gene_names=gene_names,
        gene_families=_families(names, links.rows),
        topics=topics,
        topic_features=by_topic,
        document_topics=into_documents @ match_phrases(by_sentence[:, stems], by_topic[:, stems]),
        name_topics=match_phrases(gene_names[:, stems], by_topic[:, stems]),
        ontology=ontology,
    )


def _read_sentences(shards: Iterable[Tokens], mentions: pa.Table) -> tuple[pa.Array, pa.Table]:
    """All sorted ids, and the sentences of the documents with a mention, in that order."""
    ids, tables = [], []
    wanted = pc.unique(mentions["document"])
    for tokens in shards:
        ids.append(tokens.ids)
        tables.append(_sentences(tokens.select(find(tokens.ids, wanted) >= 0), mentions))
    return sorted_distinct(pa.chunked_array(ids)), pa.concat_tables(tables).sort_by("document")


def _sentences(tokens: Tokens, mentions: pa.Table) -> pa.Table:
    """Each sentence's document and words, and its text if it mentions a gene."""
    parts = _words(tokens.words)
    coded = pa.ListArray.from_arrays(parts.offsets, parts.values.dictionary_encode())
    words = coded.take(tokens.word)
    bounds = tokens.sentence_offsets
    document = tokens.ids.take(tokens.document[bounds[:-1]])
    here = mentions.filter(find(mentions["document"], tokens.ids) >= 0)
    passages = np.unique(_sentence_of(here, document))
    place = find(np.arange(len(document)), passages)
    text = tokens.text(bounds[passages], bounds[passages + 1]).take(pa.array(place, mask=place < 0))
    by_sentence = pa.ListArray.from_arrays(words.offsets.take(bounds), words.values)
    return pa.table({"document": document, "words": by_sentence, "text": text})


def _words(texts: pa.Array) -> pa.ListArray:
    """Words of comment go too: they make poor evidence, and "important" stems to "import"."""
    return split_words(texts, NOT_IN_TERMS)


def _sentence_of(mentions: pa.Table, document_of_sentence: pa.Array) -> Ints:
    sentence: Ints = mentions["sentence"].to_numpy()
    return find(mentions["document"], document_of_sentence) + sentence


def _topics(ontology: Ontology, classes: list[GeneClass]) -> pa.Table:
    """The wording of the classes' aspects. A plain label is its own wording."""
    terms = [gene_class.term for gene_class in classes]
    table = ontology.table
    aspects = table.filter(pc.is_in(table["term"], pa.array(terms)))["aspect"].unique()
    table = table.filter(pc.is_in(table["aspect"], aspects))
    plain = sorted(set(terms) - set(table["term"].to_pylist()))
    synonyms = table["synonyms"]
    columns = {
        "term": [table["term"], table["term"].take(pc.list_parent_indices(synonyms))],
        "phrase": [table["name"], pc.list_flatten(synonyms)],
    }
    return pa.table(
        {
            name: [*first.to_pylist(), *second.to_pylist(), *plain]
            for name, (first, second) in columns.items()
        }
    )


def _families(names: pa.Table, genes: pa.Array) -> Matrix:
    """Symbols that differ only from their number on, such as PIN1 and PIN3, are a family."""
    symbols = names.filter(pc.equal(names["kind"], "symbol"))
    family = pc.replace_substring_regex(
        pc.utf8_upper(symbols["alias"]), r"^(..\D*?)[-.]?\d.*", r"\1"
    )
    families = sorted_distinct(family)
    gene = find(symbols["gene"], genes)
    return binary(count_pairs(gene, find(family, families), (len(genes), len(families))))
