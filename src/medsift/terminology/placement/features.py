"""Proposes parents for each term, and gathers the evidence for each proposal.

Most evidence is a vote: some descriptors resemble the term, and each votes for its own parents.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from medsift.core.arrays import Bools, Floats, Ints, owners
from medsift.terminology.placement.index import PATTERNS, VIEWS, Description, TreeIndex
from medsift.terminology.placement.names import Names, Sparse, incidence, scaled
from medsift.terminology.placement.patterns import MAX_KINDS
from medsift.terminology.placement.projection import Points, Projections, unit_length
from medsift.text.keys import Keys
from medsift.text.vectors import unit_rows

CANDIDATES = 64
NEIGHBOURS = 32
SHARPNESS = 12  # A neighbour's vote falls by a factor of e for each 1/12 of cosine.
SPELLING_SHARE = 0.35  # Of words and affixes in the overall similarity. The rest is meaning.
SIZE_BONUS = 0.035  # In cosine, for each factor of e in a parent's number of children.
# The votes that nominate the candidates, with their weights.
NOMINATING = {
    "fit": 2.0,
    "neighbour": 0.4,
    "child is a neighbour": 1.5,
    "grandchild is a neighbour": 0.2,
    "child has the meaning": 0.5,
    "child has the words": 0.3,
    "child has the affixes": 0.3,
    "child is a neighbour with the head": 0.3,
    "child has the last two words": 0.3,
    "child has the family": 0.3,
    "child has the first word": 0.2,
    "nested, with the head": 2.0,
    "nested, without the head": 1.0,
    "child is nested, with the head": 0.2,
    "child is nested, without the head": 0.1,
    "ends the head": 1.0,
    "child ends the head": 0.2,
    "shares the last two words": 0.5,
    "named as its kind": 1.0,
    "fits its kind": 0.5,
}
_KIND_VOTES = ("named as its kind", "parent is named as its kind", "fits its kind")
_GROUP = 16
_MATRICES = 6


class Terms(NamedTuple):
    """Some terms, with what a corpus says of them."""

    names: pa.StringArray
    contexts: pa.StringArray  # Per term: sentences that use it, or "".
    kinds: pa.ListArray  # Per term: the phrases that it is said to be a kind of.


@dataclass(frozen=True)
class Candidates:
    """Arrays of terms by candidates."""

    descriptor: Ints
    features: dict[str, Floats]
    is_child: Bools  # With a further axis: whether the candidate is a child of each other one.

    def matrix(self) -> Floats:
        """Terms by candidates by features."""
        shape = self.descriptor.shape
        each = [np.broadcast_to(values, shape) for values in self.features.values()]
        return np.moveaxis(np.array(each, "f4"), 0, -1)


class Proposer:
    def __init__(
        self, index: TreeIndex, projections: Projections, points: Points | None = None
    ) -> None:
        self.index, self._maps = index, projections
        self._by_word, self._by_affix = index.postings()
        points = points or Points.of(index, projections)
        self._as_parent, self._as_child = map(unit_length, points[:2])
        self._centres = points.centres

    def make_room(self, terms: int) -> Floats:
        """The matrices that `propose` fills. Fresh memory for each call would be slow."""
        return np.empty((max(_MATRICES, MAX_KINDS), terms, len(self.index)), "f4")

    def propose(self, terms: Terms, room: Floats) -> Candidates:
        backing, *matrices = room[:_MATRICES, : len(terms.names)]
        names = Names.of(terms.names)
        term = self.index.describe(names)
        by_kind = self._kind_votes(terms.kinds, room.reshape(-1, len(self.index)))
        scores = self._similarities(term, matrices)
        votes = self._neighbour_votes(scores) | self._pattern_votes(names, scores["overall"])
        votes |= self._nested_votes(names) | by_kind
        nominated: Sparse = sum(weight * votes[name] for name, weight in NOMINATING.items())
        np.multiply(scores["fit"], 0.01, out=backing)  # This fills what the votes leave open.
        backing[owners(_sizes(nominated)), nominated.indices] += nominated.data
        chosen = _Chosen(_top(backing, CANDIDATES), len(self.index))

        features = {name: chosen.take(each) for name, each in scores.items()}
        features |= {f"best {name}": features[name].max(axis=1)[:, None] for name in scores}
        features |= {name: np.sqrt(chosen.take_sparse(each)) for name, each in votes.items()}
        features |= {name: each[chosen.columns] for name, each in self.index.traits.items()}
        features["backing"] = np.log(chosen.take(backing).clip(min=1e-4))
        features["length"] = np.log(np.diff(names.phrases.offsets))[:, None]
        features |= self._pattern_shares(votes, features)
        features |= self._comparisons(term, chosen, scores, votes)
        features |= self._context_features(terms, chosen)
        return Candidates(chosen.columns, features, chosen.links(self.index.parents))

    def _similarities(self, term: Description, matrices: list[Floats]) -> dict[str, Floats]:
        """Terms by all descriptors."""
        fit, meaning, words, affixes, overall = matrices
        self._fit(term, fit)
        np.matmul(unit_rows(term.vectors @ self._maps.child), self._as_child.T, out=meaning)
        (term.words @ self._by_word).toarray(out=words)
        (term.affixes @ self._by_affix).toarray(out=affixes)
        np.add(words, affixes, out=overall)
        overall *= SPELLING_SHARE / 2 / (1 - SPELLING_SHARE)
        overall += meaning
        overall *= 1 - SPELLING_SHARE
        return dict(zip(("fit", "meaning", "words", "affixes", "overall"), matrices, strict=True))

    def _fit(self, term: Description, out: Floats) -> Floats:
        """How well each descriptor would do as the parent, by its name and its children's."""
        asked = unit_rows(term.vectors @ self._maps.term + term.head_vectors @ self._maps.head)
        fit: Floats = np.matmul(asked, self._as_parent.T, out=out)
        fit += SIZE_BONUS * self.index.traits["children"]
        return fit

    def _neighbour_votes(self, scores: dict[str, Floats]) -> dict[str, Sparse]:
        parents = self.index.parents
        votes = {"fit": _neighbours(scores["fit"], 2), "neighbour": _neighbours(scores["overall"])}
        votes["child is a neighbour"] = votes["neighbour"] @ parents
        votes["grandchild is a neighbour"] = votes["child is a neighbour"] @ parents
        votes["child fits"] = votes["fit"] @ parents
        for name in ("meaning", "words", "affixes"):
            votes[f"child has the {name}"] = _neighbours(scores[name]) @ parents
        return votes

    def _pattern_votes(self, names: Names, similarity: Floats) -> dict[str, Sparse]:
        votes, parents = {}, self.index.parents
        for name, keys in names.patterns().items():
            votes[f"has the {name}"] = alike = self.index.having(name, keys)
            votes[f"child has the {name}"] = scaled(alike @ parents, 1 / (_sizes(alike) + 1))
        votes["shares the last two words"] = _shares(votes["has the last two words"])
        alike = votes["has the head"].copy()
        alike.data = np.exp(SHARPNESS * similarity[owners(_sizes(alike)), alike.indices])
        votes["child is a neighbour with the head"] = _shares(alike) @ parents
        return votes

    def _nested_votes(self, names: Names) -> dict[str, Sparse]:
        votes = {}
        for name, found in zip(("with", "without"), self._nested(names), strict=True):
            votes[f"nested, {name} the head"] = found
            votes[f"child is nested, {name} the head"] = found @ self.index.parents
        votes["ends the head"] = self._named(names, *names.stems())
        votes["child ends the head"] = votes["ends the head"] @ self.index.parents
        return votes

    def _nested(self, names: Names) -> list[Sparse]:
        """The descriptors named inside each name, with and without its head."""
        name, keys, has_head = names.nested()
        parts = np.flatnonzero(has_head), np.flatnonzero(~has_head)
        return [self._named(names, name[runs], keys[runs]) for runs in parts]

    def _named(self, names: Names, name: Ints, parts: Keys) -> Sparse:
        """The descriptors that some parts of names stand for, by each part's share of its name."""
        share = parts.length / names.phrases.keys().length.clip(min=1)[name]
        owned = incidence(name, np.arange(len(name)), (len(names), len(name)))
        return owned @ scaled(self.index.having("name", parts.value), share)

    def _kind_votes(self, kinds: pa.ListArray, room: Floats) -> dict[str, Sparse]:
        if not len(kinds.flatten()):
            return dict.fromkeys(
                _KIND_VOTES, sparse.csr_array((len(kinds), len(self.index)), dtype="f4")
            )
        names, counts = Names.of(kinds.flatten()), np.asarray(kinds.value_lengths())
        said = incidence(owners(counts), np.arange(len(names)), (len(kinds), len(names)))
        said = scaled(said, 1 / (counts + 0.5))
        named = said @ self._nested(names)[0]
        fitting = said @ _neighbours(self._fit(self.index.describe(names), room[: len(names)]), 2)
        return dict(zip(_KIND_VOTES, (named, named @ self.index.children, fitting), strict=True))

    def _pattern_shares(
        self, votes: dict[str, Sparse], features: dict[str, Floats]
    ) -> dict[str, Floats]:
        """How common each pattern is, and the share of each candidate's children that have it."""
        shares = {}
        for name in PATTERNS:
            count = _sizes(votes[f"has the {name}"])[:, None] + 1
            children = features[f"child has the {name}"] ** 2 * count
            shares[f"names with the {name}"] = np.log(count)
            shares[f"children with the {name}"] = children / np.exp(features["children"])
        return shares

    def _comparisons(
        self,
        term: Description,
        chosen: "_Chosen",
        scores: dict[str, Floats],
        votes: dict[str, Sparse],
    ) -> dict[str, Floats]:
        """What is worked out for the candidates alone."""
        index, maps = self.index, self._maps
        heading = index.heading_words[chosen.columns.ravel()]
        shared = chosen.entries(heading, term.words)
        features = {
            "heading in the term": chosen.reduce(np.add, heading, heading.data**2 * (shared > 0)),
            "term in the heading": chosen.reduce(np.add, heading, shared**2),
            "heading's length": np.log1p(_sizes(heading)).reshape(chosen.columns.shape),
        }
        children = index.children[chosen.columns.ravel()]
        for name in ("overall", "words"):
            alike = chosen.entries(children, scores[name])
            features[f"best child, {name}"] = chosen.reduce(np.maximum, children, alike)
        branches = index.branches[chosen.columns.ravel()]
        for name in ("neighbour", "fit", "has the head"):
            agree = chosen.entries(branches, (_shares(votes[name]) @ index.branches).toarray())
            features[f"branch, {name}"] = chosen.reduce(np.maximum, branches, agree)
        centres, own = unit_length(self._centres[chosen.columns]), self._as_child[chosen.columns]
        for name, vectors in (("term", term.vectors), ("head", term.head_vectors)):
            meaning = unit_rows(vectors @ maps.child)[:, :, None]
            features[f"{name} and children"] = (centres @ meaning)[..., 0]
        features["head and heading"] = (own @ meaning)[..., 0]
        return features | {f"known, {VIEWS[at]}": term.known[:, [at]] for at in range(len(VIEWS))}

    def _context_features(self, terms: Terms, chosen: "_Chosen") -> dict[str, Floats]:
        lengths = np.asarray(pc.utf8_length(terms.contexts))
        rows, fit = np.flatnonzero(lengths), np.zeros(chosen.columns.shape, "f4")
        if len(rows):
            context = self.index.describe(Names.of(terms.contexts.take(rows))).vectors
            asked = unit_rows(context @ self._maps.term)[:, :, None]
            fit[rows] = (self._as_parent[chosen.columns[rows]] @ asked)[..., 0]
        return {
            "context": fit,
            "context's length": np.log1p(lengths)[:, None],
            "kinds": np.log1p(terms.kinds.value_lengths())[:, None],
        }


class _Chosen:
    """Reads the candidates' values out of matrices of terms by all descriptors."""

    def __init__(self, columns: Ints, size: int) -> None:
        self.columns = columns
        terms, count = columns.shape
        self._term = np.repeat(np.arange(terms), count)
        self._place = np.full((terms, size), -1, np.int8)  # Of each descriptor among the chosen.
        np.put_along_axis(self._place, columns, np.arange(count), axis=1)

    def take(self, matrix: Floats) -> Floats:
        return np.take_along_axis(matrix, self.columns, axis=1)

    def take_sparse(self, matrix: Sparse) -> Floats:
        return self._gather(matrix, np.arange(len(self.columns)))

    def links(self, graph: Sparse) -> Bools:
        """The graph among each term's candidates."""
        linked = self._gather(graph[self.columns.ravel()], self._term) > 0
        return linked.reshape(*self.columns.shape, -1)

    def entries(self, rows: Sparse, matrix: Floats) -> Floats:
        """`rows` has a row per candidate. For each of its entries, the term's value in `matrix`."""
        values: Floats = matrix[np.repeat(self._term, _sizes(rows)), rows.indices]
        return values

    def reduce(self, operation: np.ufunc, rows: Sparse, entries: Floats) -> Floats:
        """Each candidate's entries combined, or 0 if it has none."""
        combined = operation.reduceat(np.append(entries, 0), rows.indptr[:-1]) * (_sizes(rows) > 0)
        return np.reshape(combined, self.columns.shape)

    def _gather(self, matrix: Sparse, term: Ints) -> Floats:
        row = owners(_sizes(matrix))
        values = np.zeros((len(term), self.columns.shape[1] + 1), "f4")
        values[row, self._place[term[row], matrix.indices]] = matrix.data
        return values[:, :-1]


def _top(scores: Floats, count: int) -> Ints:
    """The columns of each row's highest scores, in no order.

    They lie in the `count` groups of columns with the highest maxima, so only those are searched.
    """
    rows, size = scores.shape
    groups = size // _GROUP
    columns = np.tile(np.arange(groups * _GROUP if groups > count else 0, size), (rows, 1))
    if groups > count:
        maxima = scores[:, : groups * _GROUP].reshape(rows, _GROUP, groups).max(axis=1)
        best = np.argpartition(-maxima, count, axis=1)[:, :count, None]
        members = (best + groups * np.arange(_GROUP)).reshape(rows, count * _GROUP)
        columns = np.hstack([members, columns])
    order = np.argpartition(-np.take_along_axis(scores, columns, 1), min(count, size) - 1, axis=1)
    return np.take_along_axis(columns, order[:, :count], 1)


def _neighbours(scores: Floats, breadth: int = 1) -> Sparse:
    """Each row's highest scores as shares of one vote."""
    near = _top(scores, breadth * NEIGHBOURS)
    values = np.take_along_axis(scores, near, 1)
    weights = (np.exp(SHARPNESS * values) * (values > 0)).ravel()
    offsets = np.arange(len(near) + 1, dtype="i4") * near.shape[1]
    return _shares(sparse.csr_array((weights, near.ravel().astype("i4"), offsets), scores.shape))


def _shares(votes: Sparse) -> Sparse:
    return scaled(votes, 1 / votes.sum(axis=1).clip(min=1e-9))


def _sizes(matrix: Sparse) -> Ints:
    sizes: Ints = np.diff(matrix.indptr)
    return sizes
