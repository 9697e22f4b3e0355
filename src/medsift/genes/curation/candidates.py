"""Proposes terms for each gene in each abstract, and describes the evidence for each as numbers.

Four sources propose: the annotations of similar abstracts, the words typical of each term's
examples, a ridge regression on those, and the term's own name and synonyms.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import eye_array, hstack

from medsift.core.arrays import Bools, Floats, Ints, find, matches, offsets_of, owners, ranges
from medsift.genes.abstracts import Abstracts
from medsift.genes.curation.precedents import (
    ASPECTS,
    Precedents,
    document_vectors,
    nearest,
    pmid_numbers,
)
from medsift.genes.index import Index
from medsift.genes.profiles import gene_shares
from medsift.genes.sparse import (
    Matrix,
    binary,
    cells_per_column,
    count_pairs,
    grouping,
    hide_columns,
    largest_in_rows,
    place_in_group,
    row_of_cells,
    scale_columns,
    scale_rows,
    unit_rows,
    values_at,
    with_values,
)
from medsift.genes.vocabulary import Texts

DOCUMENTS_AT_ONCE = 250
NEIGHBOURS = 40
# How many terms of each aspect each source proposes for one abstract.
BY_NEIGHBOURS, BY_PROFILE, BY_WORDING = (20, 6, 6), (12, 4, 2), (18, 7, 4)
BY_RIDGE = (14, 4, 3)
# Words that tell what kind of statement a sentence makes. Most are stop words to the index.
CUES = {
    "finding": r"\b(we|our|here|these (results|data|findings)|demonstrat|reveal|show)",
    "background": r"\b(previous|known|been|recently)",
    "question": r"\b(whether|unclear|unknown|little|investigat|examin|to (determine|test|study))",
    "negation": r"\b(not|no|neither|nor|independent(ly)?|unaffected|dispensable|unlike)\b",
    "role": r"\b(required|essential|necessary|role|involved|mediat|promot|regulat|control)",
    "mutant": r"\b(mutant|mutation|knock|loss|silenc|overexpress|deficien|deplet|rnai|sirna)",
    "expression": r"\b(expression|expressed|transcript|mrna|induced|up-?regulated|down-?regulated)",
    "negative": r"\b(negative|inhibit|repress|suppress|block|attenuat)",
    "location": r"\b(locali[sz]|located|targeted|reside|gfp|subcellular)",
    "activity": r"\b(cataly|activity|encodes|enzyme|in vitro|recombinant|bind|substrate)",
}
# What makes a sentence a better or a worse one to show.
TONE = {"cue of finding": 0.1, "cue of role": 0.1, "cue of background": -0.1, "position": 0.1}
TONE |= {"cue of question": -0.35, "cue of negation": -0.25, "genes in sentence": -0.07}


@dataclass(frozen=True)
class Candidates:
    """A row per gene, abstract and term."""

    mention: Ints  # The cell of `Abstracts.mentions` whose sentence best supports the term.
    gene: Ints
    document: Ints
    term: Ints
    features: dict[str, Floats]


class Proposer:
    def __init__(self, index: Index, precedents: Precedents) -> None:
        self.index, self.precedents = index, precedents
        stems, features = len(index.vocabulary.stems), index.topic_features
        is_stem = np.arange(features.shape[1]) < stems
        self.topic_term = find(index.topics["term"], index.terms["term"].combine_chunks())
        lengths: Floats = hide_columns(features, is_stem).sum(axis=1)
        self.is_single = lengths == 1
        spread = index.spread
        rarity = np.log((2 + len(index.documents)) / (1 + spread)) * is_stem
        self.topic_rarity = (features @ rarity.clip(max=7)).astype(np.float32)
        # A term's name is its first topic. Only the features that topics have are looked up.
        names = find(np.arange(len(index.terms)), self.topic_term)
        self.is_name = np.bincount(names, minlength=len(lengths)) > 0
        defined = index.vocabulary.encode(
            Texts.of(index.terms["definition"].combine_chunks().fill_null(""))
        )
        defined = unit_rows(scale_columns(defined, rarity.clip(max=7)))
        is_used = (cells_per_column(features) > 0) | (cells_per_column(defined) > 0) & is_stem
        self.used = np.flatnonzero(is_used & (spread > 0))
        self.definitions = with_values(defined, defined.data**2)[:, self.used]
        pairs = scale_rows(hide_columns(features, ~is_stem), 1 / np.maximum(lengths - 1, 1))
        self.topic_pairs = pairs[:, self.used]
        self.name_shares = index.topic_shares[names][:, self.used]
        self.name_rarity = self.topic_rarity[names]
        self.parents = index.ontology.links("parents")
        self.above = index.ontology.closure - eye_array(len(names), dtype=np.float32)
        # Only terms with examples get dense columns, in the order of their aspects.
        taught = np.flatnonzero(cells_per_column(precedents.example_terms))
        self.taught = taught[np.argsort(precedents.aspect[taught], kind="stable")]
        self.column = find(np.arange(len(names)), self.taught)
        # The terms without examples, whose column is -1, share a last one that is empty.
        chosen = count_pairs(self.taught, np.arange(len(taught)), (len(names), len(taught) + 1))
        self.profiles, self.weights = precedents.profiles @ chosen, precedents.weights @ chosen
        self.unread = gene_shares(index.named_in) @ _is_new(index.documents, precedents)

    def propose(self, abstracts: Abstracts, genes: Bools) -> Iterator[Candidates]:
        """For the genes marked, some abstracts at a time."""
        pairs = _Pairs(self, abstracts, genes)
        wanted = np.unique(pairs.document)
        vectors = document_vectors(abstracts, self.precedents.idf)
        for first in range(0, len(wanted), DOCUMENTS_AT_ONCE):
            documents = wanted[first : first + DOCUMENTS_AT_ONCE]
            yield _Batch(self, abstracts, documents, vectors[documents]).candidates(pairs)

    def by_aspect(self, scores: Floats, most: tuple[int, ...]) -> Matrix:
        """Documents by terms: the best of each aspect, from a column per taught term."""
        bounds = np.searchsorted(self.precedents.aspect[self.taught], np.arange(len(ASPECTS) + 1))
        parts = [
            largest_in_rows(scores[:, first:stop], count)
            for (first, stop), count in zip(pairwise(bounds), most, strict=True)
        ]
        best = hstack(parts, format="csr")
        return count_pairs(
            row_of_cells(best), self.taught[best.indices], (len(scores), len(self.column))
        )


class _Pairs:
    """Each gene in each abstract, sorted by abstract, with its sentences."""

    def __init__(self, proposer: Proposer, abstracts: Abstracts, genes: Bools) -> None:
        index, precedents, mentions = proposer.index, proposer.precedents, abstracts.mentions
        gene, document = row_of_cells(mentions), abstracts.document[mentions.indices]
        cells = np.flatnonzero(genes[gene])
        self.cells = cells[np.argsort(document[cells], kind="stable")]
        keys = document[self.cells].astype(np.int64) * len(genes) + gene[self.cells]
        keys, self.first, self.sentences = np.unique(keys, return_index=True, return_counts=True)
        self.document, self.gene = np.divmod(keys, len(genes))

        counts = mentions @ abstracts.into_documents.T
        self.shares = gene_shares(counts).T.tocsr()
        self.genes_in_sentence = cells_per_column(mentions)
        starts = np.searchsorted(abstracts.document, np.arange(len(abstracts.ids) + 1))
        opening = mentions.indices[self.cells[self.first]] - starts[self.document]
        source = find(precedents.cited["document"], abstracts.ids)
        citing = precedents.cited["gene"].to_numpy()
        own = (source >= 0) & (citing >= 0)
        cited = binary(count_pairs(source[own], citing[own], self.shares.shape))
        is_new, total = _is_new(abstracts.ids, precedents), index.genes["abstracts"].to_numpy()
        aliases = abstracts.alias.take(self.cells)
        is_lower = matches(aliases, r"^[a-z]+\d")  # As mutants are written.
        self.features = {
            "certainty": np.maximum.reduceat(abstracts.certainty[self.cells], self.first),
            "named as a mutant": np.logical_or.reduceat(is_lower, self.first),
            "share of mentions": values_at(self.shares, self.document, self.gene),
            "sentences on gene": np.log(self.sentences),
            "first mention": opening / np.diff(starts)[self.document],
            "genes in abstract": np.log(np.diff(self.shares.indptr)[self.document]),
            "abstracts on gene": np.log(np.maximum(total, 1))[self.gene],
            "new abstracts on gene": np.log(proposer.unread + 0.1)[self.gene],
            "new": is_new[self.document],
            "cited": np.isin(self.document, source),
            "cited for gene": values_at(cited, self.document, self.gene),
            "dated": np.full(len(keys), not np.isnan(precedents.horizon)),
            "gene annotated": np.log1p(precedents.of_gene_and_term["annotated"].sum(axis=1)).clip(
                max=3
            )[self.gene],
        }


class _Batch:
    """Some abstracts, and the terms that are proposed for each: the proposals."""

    def __init__(
        self, proposer: Proposer, abstracts: Abstracts, documents: Ints, vectors: Matrix
    ) -> None:
        self.proposer, self.abstracts, self.documents = proposer, abstracts, documents
        precedents = proposer.precedents
        starts = np.searchsorted(abstracts.document, documents)
        lengths = np.searchsorted(abstracts.document, documents, "right") - starts
        self.sentence, self.owner = ranges(starts, lengths), owners(lengths)
        self.position = (self.sentence - starts[self.owner]) / np.maximum(lengths - 1, 1)[
            self.owner
        ]
        self.words = abstracts.sentences[self.sentence]
        self.in_sentences = _Words(self.words[:, proposer.used])

        near = nearest((vectors @ precedents.examples).toarray(), NEIGHBOURS)
        self.familiarity = np.sqrt(near.sum(axis=1))
        near = with_values(near, near.data**1.5)
        self.ridge = (vectors @ proposer.weights).toarray()
        self.votes = scale_rows(near, 1 / (near.sum(axis=1) + 0.01)) @ precedents.example_terms
        self.likeness = (vectors @ proposer.profiles).toarray()
        self.matches = self._matches()
        fame = (1 + precedents.of_term["examples"][proposer.taught]).astype(np.float32)
        proposed = (
            self._by_wording()
            + proposer.by_aspect(self.votes[:, proposer.taught].toarray(), BY_NEIGHBOURS)
            + proposer.by_aspect(self.likeness[:, :-1] * fame, BY_PROFILE)
            + proposer.by_aspect(self.ridge[:, :-1], BY_RIDGE)
        ).sorted_indices()
        self.offsets, self.row, self.term = (
            proposed.indptr,
            row_of_cells(proposed),
            proposed.indices,
        )

    def candidates(self, pairs: _Pairs) -> Candidates:
        precedents = self.proposer.precedents
        pair = np.arange(
            *np.searchsorted(pairs.document, [self.documents[0], self.documents[-1] + 1])
        )
        row = np.searchsorted(self.documents, pairs.document[pair])
        counts = np.diff(self.offsets)[row]
        pair, proposal = np.repeat(pair, counts), ranges(self.offsets[row], counts)
        is_open = values_at(precedents.implied, pairs.gene[pair], self.term[proposal]) == 0
        pair, proposal = pair[is_open], proposal[is_open]
        gene, term = pairs.gene[pair], self.term[proposal]

        of_proposal = self._of_proposal(pairs)
        mention, features = self._best_sentences(pairs, pair, proposal)
        features |= {name: values.take(proposal) for name, values in of_proposal.items()}
        features |= {name: values.take(pair) for name, values in pairs.features.items()}
        for name, matrix in precedents.of_gene_and_term.items():
            if name != "annotated":
                features[name] = np.sqrt(values_at(matrix, gene, term))
        return Candidates(mention, gene, pairs.document[pair], term, features)

    def _matches(self) -> dict[str, Any]:
        """Per sentence and term whose wording it holds: the facts of the topic that fits best."""
        proposer, coverage = self.proposer, self.abstracts.coverage[self.sentence]
        sentence, topic, share = row_of_cells(coverage), coverage.indices, coverage.data
        term = proposer.topic_term[topic]
        kept = np.append(proposer.precedents.aspect, -1)[term] >= 0
        sentence, topic, share, term = sentence[kept], topic[kept], share[kept], term[kept]
        adjacent = self.in_sentences.held(sentence, proposer.topic_pairs, topic)
        adjacent[proposer.is_single[topic]] = 0.7
        fit = share**5 * (0.5 + 0.5 * adjacent) * (0.85 + 0.15 * proposer.is_name[topic])
        strength = fit * np.sqrt(proposer.topic_rarity[topic] / 8)
        keys = sentence.astype(np.int64) * len(proposer.column) + term
        order = np.lexsort((-strength, keys))
        best = order[np.diff(keys[order], prepend=-1) != 0]
        found = {"sentence": sentence, "term": term, "strength": strength, "share": share}
        found |= {"adjacent": adjacent, "by name": proposer.is_name[topic]}
        return {name: values[best] for name, values in found.items()}

    def _by_document(self, values: Floats) -> Matrix:
        cells = self.owner[self.matches["sentence"]], self.matches["term"]
        return count_pairs(*cells, (len(self.documents), len(self.proposer.column)), values)

    @cached_property
    def _wording(self) -> Matrix:
        """Documents by terms: near the best strength, and a little more for each repeat."""
        summed = self._by_document(self.matches["strength"] ** 3)
        return with_values(summed, np.cbrt(summed.data))

    def _by_wording(self) -> Matrix:
        precedents, wording = self.proposer.precedents, self._wording
        row, term = row_of_cells(wording), wording.indices
        aspect, facts = precedents.aspect[term], precedents.of_term
        merit = (
            wording.data
            * (1 + facts["annotations"][term])
            * np.exp(facts["stated of genes"][term] / 3)
        )
        kept = place_in_group(row * len(ASPECTS) + aspect, -merit) < np.array(BY_WORDING)[aspect]
        return count_pairs(row[kept], term[kept], wording.shape)

    def _of_proposal(self, pairs: _Pairs) -> dict[str, Floats]:
        proposer, precedents = self.proposer, self.proposer.precedents
        row, term, found = self.row, self.term, self.matches
        aspect = precedents.aspect[term]
        group = row * len(ASPECTS) + aspect
        in_abstracts = _Words(grouping(self.owner, len(self.documents)) @ self.in_sentences.words)
        cubes = with_values(self._wording, self._wording.data**3)
        place = self.position[found["sentence"]]
        annotated = precedents.of_gene_and_term["annotated"]
        matrices = {
            "votes": self.votes,
            "votes below": self.votes @ proposer.above,
            "votes for parents": self.votes @ proposer.parents.T,
            "wording": self._wording,
            "wording summed": self._by_document(found["strength"]),
            "wording at start": self._by_document(found["strength"] * (place == 0)),
            "wording at end": self._by_document(found["strength"] * (place > 0.8)),
            "wording of children": cubes @ proposer.parents,
            "wording of parents": cubes @ proposer.parents.T,
            "other genes annotated": pairs.shares[self.documents] @ annotated,
        }
        terms, column = np.unique(term, return_inverse=True)
        features = {
            name: np.sqrt(it[:, terms].toarray()[row, column]) for name, it in matrices.items()
        }
        features["profile"] = self.likeness[row, proposer.column[term]]
        features["ridge"] = np.sqrt(self.ridge[row, proposer.column[term]])
        features["familiarity"] = self.familiarity[row]
        features["definition in abstract"] = in_abstracts.held(row, proposer.definitions, term)
        for name in ("votes", "wording", "profile", "ridge"):
            best = np.full(len(self.documents) * len(ASPECTS), 1e-6, np.float32)
            np.maximum.at(best, group, features[name])
            features[f"{name} beside best"] = features[name] / best[group]
            features[f"best {name}"] = best[group]
        features["name in abstract"] = in_abstracts.held(row, proposer.name_shares, term)
        features["name rarity"] = np.log1p(proposer.name_rarity[term])
        features |= {letter: aspect == number for number, letter in enumerate(ASPECTS)}
        return features | {name: values[term] for name, values in precedents.of_term.items()}

    def _best_sentences(
        self, pairs: _Pairs, pair: Ints, proposal: Ints
    ) -> tuple[Ints, dict[str, Floats]]:
        """Of the sentences that name the gene, the one that says most about the term."""
        proposer, abstracts, found = self.proposer, self.abstracts, self.matches
        counts = pairs.sentences[pair]
        cell, term = (
            pairs.cells[ranges(pairs.first[pair], counts)],
            np.repeat(self.term[proposal], counts),
        )
        sentence = find(abstracts.mentions.indices[cell], self.sentence.astype(np.int32))
        shape = (len(self.sentence), len(proposer.column))
        numbers = count_pairs(
            found["sentence"], found["term"], shape, np.arange(len(found["term"])) + 1
        )
        match = values_at(numbers, sentence, term).astype(np.int32) - 1
        profiles = (
            unit_rows(scale_columns(self.words, proposer.precedents.idf)) @ proposer.profiles
        ).toarray()
        facts = {
            "sentence strength": np.append(found["strength"], 0)[match],
            "sentence profile": profiles[sentence, proposer.column[term]],
            "name in sentence": self.in_sentences.held(sentence, proposer.name_shares, term),
        }
        text = pc.utf8_lower(abstracts.text.take(self.sentence).fill_null(""))
        of_sentence: dict[str, Any] = {
            f"cue of {name}": matches(text, cue) for name, cue in CUES.items()
        }
        of_sentence["position"] = self.position
        of_sentence["genes in sentence"] = np.log(
            np.maximum(pairs.genes_in_sentence[self.sentence], 1)
        )
        of_sentence["sentence length"] = np.log1p(np.diff(self.words.indptr))
        tone: Any = 1 + sum(weight * of_sentence[name] for name, weight in TONE.items())
        merit = (
            facts["sentence strength"]
            + 2 * facts["sentence profile"]
            + 0.5 * facts["name in sentence"] ** 2
        )
        merit = (merit + 0.02) * tone[sentence]
        starts = offsets_of(counts)[:-1]
        tops = np.flatnonzero(merit == np.repeat(np.maximum.reduceat(merit, starts), counts))
        best = tops[np.searchsorted(tops, starts)]
        features = {
            f"{name} summed": np.sqrt(np.add.reduceat(it, starts)) for name, it in facts.items()
        }
        features |= {name: values[best] for name, values in facts.items()}
        features |= {
            name: np.append(found[name], 0)[match[best]]
            for name in ("share", "adjacent", "by name")
        }
        for name in ("cue of mutant", "cue of finding", "cue of location"):
            features[f"any {name}"] = np.logical_or.reduceat(of_sentence[name][sentence], starts)
        return cell[best], features | {name: it[sentence[best]] for name, it in of_sentence.items()}


def _is_new(ids: pa.Array, precedents: Precedents) -> Bools:
    """Whether each abstract came after the annotations. Where that is not known, it did."""
    return ~(pmid_numbers(ids) <= precedents.horizon)


class _Words:
    """Which features some texts have, as a dense table of just those that any of them has."""

    def __init__(self, words: Matrix) -> None:
        self.words, is_present = words, cells_per_column(words) > 0
        self._column = (np.cumsum(is_present) * is_present).astype(np.int32)
        self._has = np.zeros((words.shape[0], is_present.sum() + 1), bool)
        self._has[row_of_cells(words), self._column.take(words.indices)] = True

    def held(self, text: Ints, phrases: Matrix, phrase: Ints) -> Floats:
        """For each text and phrase: the summed weights of the phrase's features that it has."""
        lengths = np.diff(phrases.indptr).take(phrase)
        cell = ranges(phrases.indptr.take(phrase), lengths)
        row = np.repeat(text.astype(np.int64) * self._has.shape[1], lengths)
        held = np.flatnonzero(self._has.take(row + self._column.take(phrases.indices.take(cell))))
        weights = phrases.data.take(cell.take(held))
        return np.bincount(owners(lengths).take(held), weights, len(phrase)).astype(np.float32)
