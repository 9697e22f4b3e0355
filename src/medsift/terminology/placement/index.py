"""The MeSH tree as matrices, in which a term's neighbours are quickly found."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from medsift.core.arrays import Floats, Ints, encode, find, matches, offsets_of, owners
from medsift.ontology.graph import tree_parents
from medsift.terminology.placement.names import Names, Sparse, incidence, unit
from medsift.text.atoms import uninverted
from medsift.text.keys import Hashes
from medsift.text.vectors import View, bundled_vectors, unit_rows

VIEWS: tuple[View, ...] = ("topic", "lexical", "usage")
HEADING_WEIGHT = 1.5  # Against all of a descriptor's names together.
_ROWS_AT_ONCE = 2_000  # Few enough for the processor's cache.
_TREES = ("B", "C", "D", "E", "G", "FHIJKLMN")  # The last are psychology, society and health care.


@dataclass(frozen=True)
class Description:
    """Some names in the index's terms, a row each."""

    words: Sparse
    affixes: Sparse
    vectors: Floats  # The views side by side, each of length one.
    head_vectors: Floats
    known: Floats  # Per view: the share of the name that has vectors of its own.


class Grouping:
    """Which descriptors have a name with each key."""

    def __init__(self, keys: Hashes, descriptor: Ints, size: int) -> None:
        number, firsts = encode(keys)
        self._keys = keys[firsts]
        self._order = np.argsort(self._keys)
        self._members = incidence(number, descriptor, (len(firsts) + 1, size))

    def members(self, keys: Hashes) -> Sparse:
        """Keys by descriptors. An unknown key takes the last row, which is empty."""
        place = np.searchsorted(self._keys, keys, sorter=self._order) % len(self._keys)
        row = self._order[place]
        return self._members[np.where(self._keys[row] == keys, row, -1)]


class TreeIndex:
    """`mesh` has a row per descriptor: `id`, `heading`, `entry_terms` and `tree_numbers`."""

    def __init__(self, mesh: pa.Table) -> None:
        size = len(mesh)
        self.ids, self.headings = (mesh[name].combine_chunks() for name in ("id", "heading"))
        above = tree_parents(mesh)
        child = owners(np.asarray(above.value_lengths()))
        self.parents = incidence(child, find(above.flatten(), self.ids), (size, size))
        self.children = self.parents.T.tocsr()
        self.branches, self.traits = _places(mesh, self.parents)

        written, descriptor = _names(mesh)
        names = Names.of(written)
        named = incidence(descriptor, np.arange(len(names)), (size, len(names)))
        self._vocabulary = names.words
        self._idf = _idf(named @ names.bags(np.ones(len(names.words), "f4")))
        by_name = names.bags(self._idf)
        self.heading_words = by_name[:size]
        bags = unit(unit(named @ by_name) + HEADING_WEIGHT * self.heading_words)
        affixes = bags @ names.affixes()
        self._affix_idf = sparse.diags_array(_idf(affixes)[:-1])
        self.by_word, self.by_affix = bags.T.tocsr(), unit(affixes @ self._affix_idf).T.tocsr()
        self.vectors = _vectors(names, bags, self.heading_words)
        keys = names.patterns() | {"name": names.phrases.keys().value}
        self.groups = {name: Grouping(each, descriptor, size) for name, each in keys.items()}

    def __len__(self) -> int:
        return len(self.ids)

    def describe(self, names: Names) -> Description:
        place = find(names.words, self._vocabulary)
        bags, shared = names.bags(self._idf[place]), np.flatnonzero(place >= 0)
        views = [bundled_vectors(view).words(names.words) for view in VIEWS]
        known = np.column_stack([bundled_vectors(view).knows(names.words) for view in VIEWS])
        return Description(
            words=bags @ incidence(shared, place[shared], (len(place), len(self._vocabulary))),
            affixes=unit(bags @ names.affixes() @ self._affix_idf),
            vectors=np.hstack([unit_rows(bags @ each) for each in views]),
            head_vectors=np.hstack([each[names.word[names.head]] for each in views]),
            known=bags.power(2) @ known.astype("f4"),
        )


def _vectors(names: Names, bags: Sparse, headings: Sparse) -> Floats:
    """Guessing a vector takes time, and is only worth it for the words of headings."""
    in_heading = np.bincount(headings.indices, minlength=len(names.words)) > 0
    views = [bundled_vectors(view) for view in VIEWS]
    edges = offsets_of(np.array([view.width for view in views]))
    joined = np.empty((bags.shape[0], edges[-1]), "f4")
    for view, part in zip(views, np.split(joined, edges[1:-1], axis=1), strict=True):
        used = np.flatnonzero(in_heading | view.knows(names.words))
        counts, vectors = bags[:, used], view.words(names.words.take(used))
        for start in range(0, len(part), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            part[rows] = unit_rows(counts[rows] @ vectors)
    return joined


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
