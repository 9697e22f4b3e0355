"""Ranks every mentioned gene for a phrase, or by its similarity to a list of genes.

Twenty genes are too few to learn a weight for each word. So genes are compared in a space of few
dimensions, found by latent semantic analysis of their words and of the terms that these match.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Floats, Ints, find
from medsift.core.errors import InputError, examples
from medsift.core.saving import load_model, save_model
from medsift.genes.abstracts import Abstracts
from medsift.genes.index import Index
from medsift.genes.parts import Parts
from medsift.genes.profiles import Profiles, Weighting
from medsift.genes.ridge import fit_ridges
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    heaviest_cells,
    keep_cells,
    pack,
    scale_columns,
    unit_rows,
    unpack,
)
from medsift.genes.vocabulary import Texts

KIND, FORMAT = "gene search", 2
DIMENSIONS, ITERATIONS, MAX_COLUMNS = 160, 3, 100_000
MIN_TERM_SHARE = 0.0016
COMMON_TERM = 0.003  # Past this mean share of a gene's text, a term counts for less and less.
PENALTY, RIDGE_WEIGHT = 30.0, 0.6
FEEDBACK_GENES, FEEDBACK_WEIGHT, TERM_WEIGHT = 40, 1.5, 1.0
PAIR_WEIGHT, UNSEEN_ABSTRACTS = 0.3, 3
CROWDING = 0.15  # The more genes a sentence names, the less it says of any one.
MAX_ROWS = 500_000
HELD_PARTS = 32  # About 2 GB. Any further part of the index is read again for each question.
SCHEMA = pa.schema(
    {"query": pa.string(), "rank": pa.int32(), "gene": pa.string(), "symbol": pa.string()}
    | {"score": pa.float32(), "pmid": pa.string(), "sentence": pa.string()}
)


@dataclass(frozen=True)
class GeneSpace:
    """What a search needs beside the index. Each matrix has a row per gene."""

    spread: Ints  # Per feature, as is `idf`: the documents that have it.
    idf: Floats
    centrality: Matrix  # By documents.
    terms: Matrix  # By the ontology's terms: how much of the gene's text is on each, or below it.
    embedding: Floats

    @classmethod
    def fit(cls, index: Index) -> "GeneSpace":
        everything = np.ones(len(index.documents), bool)
        weighting = Weighting.fit(index, everything)
        profiles = Profiles.of(index, everything, weighting)
        shares = profiles.topics @ index.topic_terms @ index.ontology.closure
        terms = keep_cells(shares, shares.data > MIN_TERM_SHARE).sqrt()
        terms = unit_rows(
            scale_columns(terms, (unit_rows(terms).mean(axis=0) + COMMON_TERM) ** -0.5)
        )
        embedding = np.hstack([_embed(profiles.vectors.tocsr()), _embed(terms)])
        idf = weighting.idf.astype(np.float32)
        return cls(weighting.spread, idf, profiles.centrality, terms, embedding)

    def save(self, path: str | Path) -> None:
        save_model(path, KIND, FORMAT, pack(self))

    @classmethod
    def load(cls, path: str | Path) -> "GeneSpace":
        return unpack(cls, load_model(path, KIND, FORMAT))


@dataclass(frozen=True)
class Search:
    index: Index
    space: GeneSpace

    def rank_list(self, query: str, names: Sequence[str]) -> tuple[pa.Table, str]:
        """The other genes by their similarity to those named, and any problem with the names."""
        genes, problems = self.resolve(names)
        problem = "; ".join(
            f"{why}: {examples(it)} ({len(it)} in all)" for why, it in problems.items()
        )
        if not len(genes):
            fix = "List symbols, aliases or ids of the study's species"
            raise InputError(
                query, f"none of its genes can be used ({problem or 'it is empty'})", fix
            )
        return self.rank_like(query, genes), problem

    def rank_labels(self, classes: pa.Table, annotations: pa.Table) -> Iterator[pa.Table]:
        """Each class of a user's own table of labels is a list. Many classes share MAX_ROWS."""
        own = classes.filter((pc.field("aspect") == "") & (pc.field("problem") == ""))
        accepted = annotations.filter(annotations["accepted"])
        for row in own.to_pylist():
            listed = accepted["gene"].filter(pc.equal(accepted["term"], row["term"]))
            if len(genes := np.flatnonzero(find(self.index.ids, listed) >= 0)):
                yield self.rank_like(row["class"], genes)[: max(MAX_ROWS // len(own), 100)]

    def resolve(self, names: Sequence[str]) -> tuple[Ints, dict[str, list[str]]]:
        """The rows of the genes named, and the names that cannot be used, by the reason."""
        written = list(dict.fromkeys(names))
        genes, problems = set(), defaultdict(list)
        for name, meant in zip(written, self.index.genes_named(written), strict=True):
            if len(meant) != 1:
                problems["a name of several genes" if meant else "not a known gene"].append(name)
            elif meant[0] in self._places:
                genes.add(self._places[meant[0]])
            else:
                problems["in no abstract"].append(name)
        return np.array(sorted(genes), int), dict(problems)

    def rank_like(self, query: str, genes: Ints) -> pa.Table:
        """The other genes, by their similarity to these."""
        member = np.bincount(genes, minlength=len(self.index.ids)) > 0
        target, terms = member[:, None], self.space.terms
        learnt = terms @ fit_ridges(terms, target, np.ones(target.shape), PENALTY)[:, 0]
        scores = _standard(_standard(self._similarity(member)) + RIDGE_WEIGHT * _standard(learnt))
        return self._table(query, scores, self._sentences_like(member), ~member)

    def rank_phrase(self, phrase: str) -> tuple[pa.Table, str]:
        """Genes that have the phrase or a term below it, then genes like them; and any problem."""
        index, words = self.index, Texts.of(pa.array([phrase]))
        features = index.vocabulary.encode(words).toarray()[0]
        weights, named = features * self._rarity, self._terms_named(features)
        if not weights.any() and not (self.space.terms @ named).any():
            return SCHEMA.empty_table(), f"no abstract on a gene has a word of {phrase!r}"
        is_absent = np.append(self._rarity, 0)[find(words.stems, index.vocabulary.stems)] == 0
        absent = examples(words.words.filter(is_absent).to_pylist())
        weights /= max(weights.sum(), 1e-9)
        in_documents, in_passages, evidence = zip(
            *(_matches(part, weights) for part in self._parts), strict=True
        )
        direct = np.sqrt(self.space.centrality @ np.concatenate(in_documents) / self._sizes)
        direct += np.sqrt(sum(in_passages) / self._sizes) + (index.gene_names @ weights) ** 3 / 2
        scores = _standard(direct) + TERM_WEIGHT * _standard(self.space.terms @ named)
        top = scores >= np.sort(scores)[-FEEDBACK_GENES:][0]
        leaders = np.where(top, scores.clip(0), 0)
        scores = _standard(scores) + FEEDBACK_WEIGHT * _standard(self._similarity(leaders))
        alike = self._sentences_like(leaders > 0)
        merits = [own + 0.1 * more for own, more in zip(evidence, alike, strict=True)]
        table = self._table(phrase, _standard(scores), merits, np.ones(len(scores), bool))
        return table, absent and f"no abstract on a gene has these words of {phrase!r}: {absent}"

    def _similarity(self, weights: Floats | Bools) -> Floats:
        embedding = self.space.embedding
        return np.asarray(embedding @ (weights.astype(np.float32) @ embedding))

    def _terms_named(self, features: Floats) -> Floats:
        """Per term: 1 if its name or a synonym has just the stems of the phrase."""
        stems = features * (np.arange(len(features)) < len(self.index.vocabulary.stems))
        shared = self.index.topic_features @ stems.astype(np.float32)
        same = (shared == max(stems.sum(), 1)) & (shared == self._topic_lengths)
        return np.asarray(np.sign(same.astype(np.float32) @ self.index.topic_terms))

    def _sentences_like(self, member: Bools) -> list[Floats]:
        """Per part: each sentence's score, up to 1, by the words that these genes share."""
        genes = np.flatnonzero(member)
        said = reduce(add, (it.mentions[genes] @ it.sentences for it in self._parts))
        shared = (cells_per_column(said) - (len(genes) > 2)).clip(0)
        weights = (np.sqrt(shared) * self.space.idf**2).astype(np.float32)
        sentences = (it.sentences for it in self._parts)
        scores = [it @ weights / np.sqrt(np.diff(it.indptr) + 10) for it in sentences]
        best = max(it.max(initial=1e-9) for it in scores)
        return [it / best for it in scores]

    def _table(self, query: str, scores: Floats, merits: list[Floats], shown: Bools) -> pa.Table:
        """`merits` has, per part, each sentence's worth as evidence."""
        order = np.argsort(-scores, kind="stable")
        order = order[shown[order]]
        columns = [
            pa.repeat(query, len(order)),
            np.arange(len(order), dtype=np.int32) + 1,
            *self.index.genes.select(["gene", "symbol"]).take(order).columns,
            scores[order].astype(np.float32),
            *(column.take(order) for column in self._best_sentences(merits)),
        ]
        return pa.table(columns, schema=SCHEMA)

    def _best_sentences(self, merits: list[Floats]) -> tuple[pa.Array, pa.Array]:
        """Per gene: the PMID and the text of the best sentence that names it."""
        best = np.full(len(self.index.ids), -np.inf)
        pmids = texts = pa.repeat("", len(best))
        for part, merit in zip(self._parts, merits, strict=True):
            crowd = np.maximum(cells_per_column(part.mentions), 1) ** CROWDING
            passages = scale_columns(part.mentions, merit / crowd)
            cell = heaviest_cells(passages, 1)[:, 0]
            worth = np.append(passages.data, -np.inf)[cell]
            sentence = pa.array(np.append(passages.indices, 0)[cell], mask=cell < 0)
            pmid = part.ids.take(pc.take(part.document, sentence))
            is_earlier = np.asarray(pc.less(pmid, pmids).fill_null(False))
            is_better = (worth > best) | (worth == best) & is_earlier
            pmids = pc.if_else(is_better, pmid, pmids)
            texts = pc.if_else(is_better, part.text.take(sentence), texts)
            best = np.maximum(best, worth)
        return pmids, texts

    @cached_property
    def _parts(self) -> Parts[Abstracts]:
        """Without their matches to the ontology, which the space has summed up."""
        return self.index.about([], HELD_PARTS).parts

    @cached_property
    def _rarity(self) -> Floats:
        """Unlike `idf`, this also weighs words that only one abstract has."""
        spread = self.space.spread
        rarity = np.log((2 + len(self.index.documents)) / (1 + spread)) * (spread > 0)
        rarity[len(self.index.vocabulary.stems) :] *= PAIR_WEIGHT
        return np.asarray(rarity, np.float32)

    @cached_property
    def _sizes(self) -> Floats:
        return np.asarray(self.space.centrality.sum(axis=1) + UNSEEN_ABSTRACTS)

    @cached_property
    def _topic_lengths(self) -> Floats:
        return self.index.topic_features[:, : len(self.index.vocabulary.stems)].sum(axis=1)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {gene: place for place, gene in enumerate(self.index.ids.to_pylist())}


def _matches(part: Abstracts, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """How well a phrase is matched: per document, per gene's passages, and per sentence."""
    features = np.flatnonzero(weights)
    sentences, into_documents = part.sentences[:, features], part.into_documents
    stated = (sentences @ weights[features]) ** 3
    read = (binary(into_documents @ sentences) @ weights[features]) ** 3
    return (
        read + into_documents @ stated,
        part.mentions @ stated,
        stated + 0.2 * read[part.document],
    )


def _embed(vectors: Matrix) -> Floats:
    """Principal components by subspace iteration. Rows have unit length, less the mean row."""
    spread = cells_per_column(vectors)
    common = np.argsort(-spread, kind="stable")[:MAX_COLUMNS]
    columns = vectors[:, common[spread[common] > 1]].tocsc()
    shape = (vectors.shape[0], min(DIMENSIONS, vectors.shape[0] // 4 + 1, columns.shape[1]))
    image = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(ITERATIONS + 1):
        basis = np.linalg.qr(image - image.mean(axis=0))[0]
        image = columns @ (columns.T @ basis)
    variances, turn = np.linalg.eigh(basis.T @ image)
    points = basis @ turn * variances.clip(0) ** 0.25
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    return np.asarray(points - points.mean(axis=0))


def _standard(scores: Floats) -> Floats:
    """In standard deviations from the mean gene."""
    return np.asarray((scores - scores.mean()) / max(scores.std(), 1e-9))
