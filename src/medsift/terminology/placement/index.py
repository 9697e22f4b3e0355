"""The MeSH tree as matrices, in which a term's neighbours are quickly found."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from medsift.core.arrays import Floats, Ints, find, matches, offsets_of, owners, ranges
from medsift.core.saving import load_model, save_model
from medsift.ontology.graph import tree_parents
from medsift.terminology.placement.names import Names, Sparse, affixes, incidence, scaled, unit
from medsift.text.atoms import uninverted
from medsift.text.keys import Hashes, paired
from medsift.text.vectors import View, WordVectors, bundled_vectors, unit_rows

KIND, FORMAT_VERSION = "placement index", 1
VIEWS: tuple[View, ...] = ("topic", "lexical", "usage")
PATTERNS = ("head", "last two words", "first word", "ending", "family")
HEADING_WEIGHT = 1.5  # Against all of a descriptor's names together.
_NUMBERS_AT_ONCE = 64  # Of each vector. Decoding them whole would take much fresh memory.
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")
_TREES = ("B", "C", "D", "E", "G", "FHIJKLMN")  # The last are psychology, society and health care.


@dataclass(frozen=True)
class Description:
    """Some names in the index's terms, a row each."""

    words: Sparse
    affixes: Sparse
    vectors: Floats  # The views side by side, each of length one.
    head_vectors: Floats
    known: Floats  # Per view: the share of the name that has vectors of its own.


@dataclass(frozen=True)
class TreeIndex:
    """All that is slow to work out from the names. It is bundled, for the bundled MeSH."""

    descriptors: pa.Table  # `id` and `heading`.
    places: pa.Table  # What each descriptor's place in the tree is like.
    parents: Sparse
    branches: Sparse
    vocabulary: pa.Table  # `word`.
    idf: Floats
    bags: Sparse  # Descriptors by the words of all their names.
    heading_words: Sparse
    sources: Sparse  # Words by the vocabularies of the views, side by side.
    keys: pa.Table  # `key` and `descriptor`, for each pattern of each name, sorted by key.

    @classmethod
    def of(cls, mesh: pa.Table) -> Self:
        """`mesh` has a row per descriptor: `id`, `heading`, `entry_terms` and `tree_numbers`."""
        size, above = len(mesh), tree_parents(mesh)
        child = owners(np.asarray(above.value_lengths()))
        parents = incidence(child, find(above.flatten(), mesh["id"].combine_chunks()), (size, size))
        branches, traits = _places(mesh, parents)

        written, descriptor = _names(mesh)
        names = Names.of(written)
        named = incidence(descriptor, np.arange(len(names)), (size, len(names)))
        idf = _idf(named @ names.bags(np.ones(len(names.words), "f4")))
        by_name = names.bags(idf)
        heading_words = by_name[:size]
        bags = unit(unit(named @ by_name) + HEADING_WEIGHT * heading_words)
        return cls(
            descriptors=pa.table({name: mesh[name] for name in ("id", "heading")}),
            places=pa.table(traits),
            parents=parents,
            branches=branches,
            vocabulary=pa.table({"word": names.words}),
            idf=idf,
            bags=bags,
            heading_words=heading_words,
            sources=_sources(names.words, heading_words),
            keys=_keys(names, descriptor),
        )

    def save(self, path: str | Path) -> None:
        parts: dict[str, Any] = {}
        for field in fields(self):
            part = getattr(self, field.name)
            if sparse.issparse(part):
                parts |= {f"{field.name}_{it}": getattr(part, it) for it in _SPARSE_PARTS}
            else:
                parts[field.name] = part
        save_model(path, KIND, FORMAT_VERSION, parts)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        parts = load_model(path, KIND, FORMAT_VERSION)
        for name in {field.name for field in fields(cls)} - set(parts):
            *arrays, shape = (parts.pop(f"{name}_{it}") for it in _SPARSE_PARTS)
            parts[name] = sparse.csr_array(tuple(arrays), tuple(shape))
        return cls(**parts)

    def __len__(self) -> int:
        return len(self.descriptors)

    @cached_property
    def children(self) -> Sparse:
        return self.parents.T.tocsr()

    @cached_property
    def traits(self) -> dict[str, Floats]:
        return {name: self.places[name].to_numpy() for name in self.places.column_names}

    def vectors(self) -> Floats:
        """A row per descriptor, with the views side by side, each of length one."""
        views = [bundled_vectors(view) for view in VIEWS]
        edges = offsets_of(np.array([view.width for view in views]))
        joined, first = np.empty((len(self), edges[-1]), "f4"), 0
        for view, part in zip(views, np.split(joined, edges[1:-1], axis=1), strict=True):
            sources = self.sources[:, first : first + len(view.vocabulary)]
            unit_rows(_combine(view, self.bags @ sources, part))
            first += len(view.vocabulary)
        return joined

    def postings(self) -> tuple[Sparse, Sparse]:
        """Words by descriptors, and affixes by descriptors. Each column has length one."""
        return self.bags.T.tocsr(), unit(self._affixes @ self._affix_idf).T.tocsr()

    def describe(self, names: Names) -> Description:
        place = find(names.words, self._words)
        bags, shared = names.bags(self.idf[place]), np.flatnonzero(place >= 0)
        views = [bundled_vectors(view).words(names.words) for view in VIEWS]
        known = np.column_stack([bundled_vectors(view).knows(names.words) for view in VIEWS])
        return Description(
            words=bags @ incidence(shared, place[shared], (len(place), len(self._words))),
            affixes=unit(bags @ affixes(names.words) @ self._affix_idf),
            vectors=np.hstack([unit_rows(bags @ each) for each in views]),
            head_vectors=np.hstack([each[names.word[names.head]] for each in views]),
            known=bags.power(2) @ known.astype("f4"),
        )

    def having(self, pattern: str, keys: Hashes) -> Sparse:
        """Keys by descriptors: which have a name whose pattern has that key."""
        known, descriptor = self._keys
        asked = _marked(pattern, keys)
        starts = np.searchsorted(known, asked)
        counts = np.searchsorted(known, asked, "right") - starts
        found = descriptor[ranges(starts, counts)]
        parts = np.ones(len(found), "f4"), found, offsets_of(counts).astype("i4")
        return sparse.csr_array(parts, (len(keys), len(self)))

    @cached_property
    def _words(self) -> pa.StringArray:
        return self.vocabulary["word"].combine_chunks()

    @cached_property
    def _keys(self) -> tuple[Hashes, Ints]:
        return self.keys["key"].to_numpy(), self.keys["descriptor"].to_numpy()

    @cached_property
    def _affixes(self) -> Sparse:
        return self.bags @ affixes(self._words)

    @cached_property
    def _affix_idf(self) -> Sparse:
        return sparse.diags_array(_idf(self._affixes)[:-1])


def _sources(words: pa.StringArray, headings: Sparse) -> Sparse:
    """Each word's vector has length one. Only the words of headings get a guessed one."""
    in_heading = np.bincount(headings.indices, minlength=len(words)) > 0
    parts = []
    for view in map(bundled_vectors, VIEWS):
        used = np.flatnonzero(in_heading | view.knows(words))
        rows, unknown, neighbours = view.look_up(words.take(used))
        entries = [(used[rows >= 0], rows[rows >= 0], np.ones(len(used) - len(unknown), "f4"))]
        entries += ((used[unknown], *each) for each in neighbours)
        word, row, weight = map(np.concatenate, zip(*entries, strict=True))
        places = word.astype("i4"), row.astype("i4")
        sources: Sparse = sparse.csr_array((weight, places), (len(words), len(view.vocabulary)))
        sums = _combine(view, sources, np.empty((len(words), view.width), "f4"))
        parts.append(scaled(sources, np.einsum("ij,ij->i", sums, sums).clip(min=1e-12) ** -0.5))
    return sparse.hstack(parts, "csr")


def _combine(view: WordVectors, weights: Sparse, out: Floats) -> Floats:
    """For each row of weights over the view's vocabulary, the weighted sum of its vectors."""
    used = np.flatnonzero(np.bincount(weights.indices))
    weights = weights[:, used]
    for start in range(0, view.width, _NUMBERS_AT_ONCE):
        stop = start + _NUMBERS_AT_ONCE
        out[:, start:stop] = weights @ view.decode(used, start, stop)
    return out


def _keys(names: Names, descriptor: Ints) -> pa.Table:
    patterns = names.patterns() | {"name": names.phrases.keys().value}
    key = np.concatenate([_marked(*each) for each in patterns.items()])
    owner = np.tile(descriptor.astype("i4"), len(patterns))
    distinct, number = np.unique(key, return_inverse=True)
    pairs = incidence(number, owner, (len(distinct), descriptor.max() + 1)).tocoo()
    return pa.table({"key": distinct[pairs.row], "descriptor": pairs.col})


def _marked(pattern: str, keys: Hashes) -> Hashes:
    """Keys that differ from every other pattern's, cut to 40 bits to keep the file small."""
    number = np.full(len(keys), (*PATTERNS, "name").index(pattern) << 56)
    return paired(keys, number) >> np.uint64(24)


def _idf(uses: Sparse) -> Floats:
    """Per column, and last for one that no row uses."""
    counts = np.bincount(uses.indices, minlength=uses.shape[1] + 1)
    idf: Floats = np.log((uses.shape[0] + 3) / (counts + 2)).astype("f4")
    return idf


def _names(mesh: pa.Table) -> tuple[pa.StringArray, Ints]:
    """The headings and then the other names, with each one's descriptor.

    MeSH lists an inverted entry term in its natural order too, so the inverted ones are left out.
    """
    entry_terms = mesh["entry_terms"].combine_chunks()
    natural = ~np.asarray(pc.match_substring(entry_terms.flatten(), ", "))
    names = [uninverted(mesh["heading"].combine_chunks()), entry_terms.flatten().filter(natural)]
    descriptor = owners(np.asarray(entry_terms.value_lengths()))[natural]
    return pa.concat_arrays(names), np.append(np.arange(len(mesh)), descriptor)


def _places(mesh: pa.Table, parents: Sparse) -> tuple[Sparse, dict[str, Floats]]:
    """Descriptors by their branches, such as C04, and what each one's place in the tree is like."""
    size, lists = len(mesh), mesh["tree_numbers"].combine_chunks()
    numbers, owner = lists.flatten(), owners(np.asarray(lists.value_lengths()))
    branch = pc.dictionary_encode(pc.utf8_slice_codeunits(numbers, 0, 3))
    children = parents.sum(axis=0)
    depths = np.bincount(owner, np.asarray(pc.count_substring(numbers, ".")), size)
    # Ids rise with the year of entry, and a branch that grew lately tends to grow again.
    serial = pc.replace_substring_regex(mesh["id"], r"^D(\d{1,15})$|.+", r"0\1").cast(pa.int64())
    newness = np.searchsorted(np.sort(serial), serial) / size
    traits = {
        "children": np.log1p(children),
        "is a leaf": children == 0,
        "grandchildren": np.log1p(children @ parents),
        "leaf children": (children == 0) @ parents / (children + 1),
        "parents": np.log1p(parents.sum(axis=1)),
        "depth": depths / np.bincount(owner, minlength=size).clip(min=1),
        "newness": newness,
        "new children": np.log1p(newness**8 @ parents),
        "newest children": np.log1p(newness**40 @ parents),
    }
    for tree in _TREES:
        traits[f"in tree {tree}"] = np.bincount(owner, matches(numbers, f"^[{tree}]"), size) > 0
    branches = incidence(owner, branch.indices.to_numpy(), (size, len(branch.dictionary)))
    return branches, {name: values.astype("f4") for name, values in traits.items()}
