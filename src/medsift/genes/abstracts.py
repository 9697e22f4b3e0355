"""The abstracts that mention a gene, dealt into parts that are each small enough to work on.

The parts follow from the abstracts' ids alone, so no result depends on how the corpus was split.
"""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Floats, Ints, find, owners, ranges
from medsift.genes.counts import MAX_GENES
from medsift.genes.parts import Numbering, find_few
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    grouping,
    scale_rows,
    sorted_distinct,
    stable_hash,
)
from medsift.genes.vocabulary import Texts, Vocabulary, content_words, cover_phrases, stems_of
from medsift.text.tokens import Tokens

PART = 25_000  # The most abstracts in one part.
_SPILLED = pa.schema({"document": pa.int32(), "words": pa.list_(pa.int32()), "text": pa.string()})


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

    def deal(self) -> list[Ints]:
        """The documents of each part. Every part is a fair sample of the corpus."""
        shuffled = np.argsort(stable_hash(self.documents), kind="stable")
        shuffled = shuffled[cells_per_column(self.links)[shuffled] > 0]
        return list(map(np.sort, np.array_split(shuffled, -(-len(shuffled) // PART) or 1)))

    def rows_of(self, documents: Ints) -> Ints:
        first = np.searchsorted(self.document, documents)
        return ranges(first, np.searchsorted(self.document, documents, "right") - first)


@dataclass(frozen=True)
class Abstracts:
    """One part, as the index reads it. A passage is a sentence that names a gene."""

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


class Sentences:
    """A corpus's sentences on disk, in a file for each part. Their words are kept as numbers."""

    def __init__(
        self, shards: Iterable[Tokens], mentions: Mentions, dealt: list[Ints], scratch: Path | None
    ) -> None:
        self._mentions, self._folder = mentions, TemporaryDirectory(prefix=".spill-", dir=scratch)
        self._files = [f"{self._folder.name}/{number}" for number in range(len(dealt))]
        part_of, words = np.full(len(mentions.documents) + 1, -1), Numbering()
        for part, documents in enumerate(dealt):
            part_of[documents] = part
        with ExitStack() as stack:
            writers = [stack.enter_context(pa.ipc.new_file(it, _SPILLED)) for it in self._files]
            for tokens in shards:
                number = find_few(tokens.ids, mentions.documents)
                kept = part_of[number] >= 0
                table = _sentences(tokens.select(kept), number[kept], mentions, words)
                home = part_of[table["document"].to_numpy()]
                for part, writer in enumerate(writers):
                    writer.write_table(table.filter(home == part))
        self._words = words.names.sort()
        self._place, self._stems = find(words.names, self._words), stems_of(self._words)

    def words_of(self, parts: Iterable[int]) -> Texts:
        """The sentences of these parts, over the words of all parts."""
        return self._texts(pa.concat_tables(map(self._read, parts)))

    def abstracts(self, part: int, vocabulary: Vocabulary, shares: Matrix) -> Abstracts:
        """`shares` is topics by features."""
        read, mentions = self._read(part).sort_by("document"), self._mentions
        sentences, number = vocabulary.encode(self._texts(read)), read["document"].to_numpy()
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

    def _read(self, part: int) -> pa.Table:
        with pa.OSFile(self._files[part]) as file:
            return pa.ipc.open_file(file).read_all()

    def _texts(self, table: pa.Table) -> Texts:
        lists = table["words"].combine_chunks()
        text, word = owners(np.asarray(lists.value_lengths())), np.asarray(lists.flatten())
        return Texts(len(lists), text, self._place[word], self._words, self._stems)


def _sentences(tokens: Tokens, number: Ints, mentions: Mentions, known: Numbering) -> pa.Table:
    """Each sentence's document, its words, and its text if it is a passage."""
    is_used = np.bincount(tokens.word, minlength=len(tokens.words)) > 0
    parts = content_words(pc.if_else(is_used, tokens.words, ""))
    coded = parts.values.dictionary_encode()
    numbers = known.of(coded.dictionary)[np.asarray(coded.indices)]
    words = pa.ListArray.from_arrays(parts.offsets, numbers).take(tokens.word)
    bounds = tokens.sentence_offsets
    document = number[tokens.document[bounds[:-1]]]
    rows = mentions.rows_of(number)
    passages = np.unique(find(mentions.document[rows], document) + mentions.sentence[rows])
    place = find(np.arange(len(document)), passages)
    text = tokens.text(bounds[passages], bounds[passages + 1]).take(pa.array(place, mask=place < 0))
    by_sentence = pa.ListArray.from_arrays(words.offsets.take(bounds), words.values)
    return pa.table([document, by_sentence, text], _SPILLED)
