"""Maps nouns to places in the MeSH tree, without the UMLS that the paper used.

The surest method that succeeds is taken: a whole name (heading, entry term, lemma, British
spelling), then the multi-word names that the noun heads, then guesses from its form. MeSH has no
name for general nouns such as "level" and "group", and the names that they head mislead, so a
bundled, model-written table gives the commonest of them a heading.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.compounds.features import head_words
from medsift.core.arrays import Floats, Ints, find, matches
from medsift.core.bundled import DATA
from medsift.ontology.thesaurus import Thesaurus
from medsift.text.plurals import singular, singulars
from medsift.text.spelling import americanise

ENTRY_WEIGHT = 0.5  # A word in a heading says more about a descriptor than one in an entry term.
SHORTEST_ENDING = 4
ENDING_WITNESSES = 6  # MeSH words that must share an ending before it is trusted,
ENDING_AGREEMENT = 0.8  # and the share of them that must lie in one branch.

_SYMBOL = re.compile(r"[a-z]{3,8}\d{1,3}[a-z]?([-/]\d{1,2})*|[a-z]{2}\d[a-z]?")  # BRD4, cop1-4
_PREFIX = re.compile(
    r"^(auto|bio|co|de|hyper|hypo|immuno|inter|macro|micro|mono|multi|nano|neuro|non|over|photo"
    r"|poly|post|pre|re|sub|tele|under|up|down)(?=.{5})"
)

Votes = dict[int, float]  # Descriptors, by row, and the weight of each.


class Sense(NamedTuple):
    """How a noun was mapped. `tree_number` is the one sense that the paper's models see."""

    method: str
    tree_number: str
    descriptors: Votes  # Those that it came from. The bundled noun vectors mix them.


UNKNOWN = Sense("unknown", "", {})
NOUNS = pa.schema(
    {"noun": pa.string(), "count": pa.int64()}
    | dict.fromkeys(("method", "tree_number", "category"), pa.string())
)


@cache
def levels(tree_number: str) -> tuple[str, ...]:
    """The path from the root: D04.808 gives D, D04 and D04.808."""
    parent = tree_number.rpartition(".")[0] or tree_number[0]
    return (*levels(parent), tree_number) if parent != tree_number else (tree_number,)


def common_nouns() -> dict[str, str]:
    """General nouns, each with the heading that stands for it."""
    lines = (DATA / "common_nouns.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines[1:])
    return {noun: heading for heading, nouns in rows for noun in nouns.split()}


class WordIndex:
    """The descriptors whose names hold a word. A descriptor's first mention sets its weight."""

    def __init__(self, words: pa.StringArray, rows: Ints, weights: Floats) -> None:
        distinct = pc.dictionary_encode(words)
        pairs, first = np.unique(distinct.indices.to_numpy().astype(int) << 32 | rows, True)
        self.words = {word: at for at, word in enumerate(distinct.dictionary.to_pylist()) if word}
        self._offsets = np.searchsorted(pairs >> 32, np.arange(len(distinct.dictionary) + 1))
        self._rows, self._weights = rows[first], weights[first]

    def __getitem__(self, word: str) -> Votes:
        if word not in self.words:
            return {}
        some = slice(*self._offsets[self.words[word] :][:2])
        return dict(zip(self._rows[some].tolist(), self._weights[some].tolist(), strict=True))


class NounMapper:
    """`mesh` holds the descriptors, and `thesaurus` their names.

    `acronyms` maps lower-case short forms to the long forms that a corpus gives them.
    """

    def __init__(
        self, mesh: pa.Table, thesaurus: Thesaurus, acronyms: Mapping[str, str] | None = None
    ) -> None:
        self.mesh = mesh.filter(pc.greater(pc.list_value_length(mesh["tree_numbers"]), 0))
        self.thesaurus, self.acronyms = thesaurus, acronyms or {}
        self.headings: list[str] = self.mesh["heading"].to_pylist()
        self.tree_numbers = list(map(sorted, self.mesh["tree_numbers"].to_pylist()))
        self._index_words()
        self._common = common_nouns()
        self._named: dict[str, int] = {}  # Each name's descriptor, or -1.
        self._mapped_to: dict[str, int] = {}  # The first parent of each name's record, or -1.
        self._by_head: dict[str, Sense | None] = {}
        self._backwards = sorted(word[::-1] for word in self.by_head.words)
        self._by_ending: dict[str, Sense | None] = {}

    def _index_words(self) -> None:
        entry_terms = self.mesh["entry_terms"].combine_chunks()
        plain = ~matches(entry_terms.flatten(), ", ")  # An inverted entry term repeats a plain one.
        written = pa.concat_arrays(
            [pa.array(self.headings, pa.string()), entry_terms.flatten().filter(plain)]
        )
        owners = pc.list_parent_indices(entry_terms).to_numpy()[plain]
        rows = np.append(np.arange(len(self.mesh)), owners)
        weights = np.where(np.arange(len(rows)) < len(self.mesh), 1.0, ENTRY_WEIGHT)
        names = pc.utf8_lower(written)
        self._abbreviations = set(names.filter(pc.utf8_is_upper(written)).to_pylist())
        self._entry_terms = entry_terms
        self.by_head = WordIndex(head_words(names), rows, weights)
        words = pc.split_pattern_regex(names, r"[^\pL\d]+")
        name = pc.list_parent_indices(words).to_numpy()
        distinct = pc.dictionary_encode(words.values)
        singular_words = singulars(distinct.dictionary).take(distinct.indices)
        self.by_word = WordIndex(singular_words, rows[name], weights[name])

    def normalise(self, noun: str) -> str:
        """The form that the paper's models see: lower-case and singular. AIDS is no plural."""
        word = " ".join(unicodedata.normalize("NFKC", noun).lower().replace("‐", "-").split())
        return word if word in self._abbreviations or word in self.acronyms else singular(word)

    def map(self, nouns: list[str]) -> list[Sense]:
        """The sense of each normalised noun."""
        long_forms = [self.acronyms.get(noun, "").lower() for noun in nouns]
        spelt = [americanise(pa.array(forms, pa.string())) for forms in (nouns, long_forms)]
        american, long_forms = (names.to_pylist() for names in spelt)
        heads, long_heads = (head_words(names).to_pylist() for names in spelt)
        stems = [_PREFIX.sub("", head) for head in heads]
        columns = [nouns, american, long_forms, heads, long_heads, stems]
        self._look_up({"Proteins"}.union(self._common.values(), *columns))
        forms = zip(*columns, strict=True)
        return [next(filter(None, self._attempts(*form)), UNKNOWN) for form in forms]

    def table(self, uses: Counter[str]) -> pa.Table:
        """A row per normalised noun, commonest first, with the place that it was given."""
        nouns = sorted(uses, key=lambda noun: (-uses[noun], noun))
        places = zip(self.headings, self.tree_numbers, strict=True)
        headings = {number: heading for heading, numbers in places for number in numbers}
        rows = [
            (noun, uses[noun], method, number, headings.get(number, ""))
            for noun, (method, number, _) in zip(nouns, self.map(nouns), strict=True)
        ]
        return pa.table(list(zip(*rows, strict=True)) or [()] * len(NOUNS), NOUNS)

    def _look_up(self, names: set[str]) -> None:
        """Find these whole names at once. A supplementary record stands for its descriptor."""
        new = list(names - self._named.keys())
        written = [name.upper() if name in self._abbreviations else name for name in new]
        found = self.thesaurus.link(pa.array(written, pa.string()), cased=False)
        ids = self.mesh["id"].combine_chunks()
        own = find(found["id"], ids)
        parents = [(each or [None])[0] for each in found["parents"].to_pylist()]
        parent = find(pa.array(parents, pa.string()), ids)
        self._named.update(zip(new, own.tolist(), strict=True))
        self._mapped_to.update(zip(new, parent.tolist(), strict=True))

    def _attempts(
        self, noun: str, american: str, long_form: str, head: str, long_head: str, stem: str
    ) -> Iterator[Sense | None]:
        yield self._whole_name(long_form, "acronym")
        yield self._whole_name(self._common.get(american, ""), "common noun")
        yield self._whole_name(noun, "" if noun == american else "British spelling")
        yield self._kind_of(long_head, "acronym")
        yield self._head_of_names(noun) or self._head_of_names(american)
        yield self._descriptor(self._mapped_to[noun], "supplementary record")
        yield self._kind_of(head, "last word")
        yield self._kind_of(stem, "without prefix")
        yield self._ending(head)
        yield self._vote(self.by_word[american], "word in a name")
        yield self._whole_name("Proteins", "gene symbol") if _SYMBOL.fullmatch(noun) else None

    def _whole_name(self, name: str, method: str = "") -> Sense | None:
        row = self._named.get(name, -1)
        if row >= 0 and not method:
            is_listed = name in map(str.lower, self._entry_terms[row].as_py())
            method = "entry term" if is_listed else "lemma"
            method = "heading" if name == self.headings[row].lower() else method
        return self._descriptor(row, method)

    def _descriptor(self, row: int, method: str) -> Sense | None:
        """Of a descriptor's tree numbers, the lowest."""
        return Sense(method, self.tree_numbers[row][0], {row: 1.0}) if row >= 0 else None

    def _head_of_names(self, noun: str) -> Sense | None:
        """MeSH has no "receptor", but hundreds of headings like "Receptors, Opioid"."""
        if noun in self.by_head.words and noun not in self._by_head:
            found = self.by_head[noun]
            openings = (self.headings[row].lower().partition(", ") for row in found)
            inverted = any(comma and singular(first) == noun for first, comma, _ in openings)
            self._by_head[noun] = self._vote(found, "inverted term" if inverted else "head word")
        return self._by_head.get(noun)

    def _kind_of(self, word: str, method: str) -> Sense | None:
        """The sense of the word that heads a longer name."""
        common = self._whole_name(self._common.get(word, ""))
        sense = common or self._whole_name(word) or self._head_of_names(word)
        return sense and sense._replace(method=method)

    def _ending(self, word: str) -> Sense | None:
        """By the longest ending that enough head words share, such as -ase or -ectomy."""
        for start in range(max(1, len(word) - 12), len(word) - SHORTEST_ENDING + 1):
            ending = word[start:][::-1]
            low = bisect_left(self._backwards, ending)
            high = bisect_left(self._backwards, ending + "\U0010ffff")
            if high - low >= ENDING_WITNESSES:
                if ending not in self._by_ending:
                    self._by_ending[ending] = self._agreed(self._backwards[low:high])
                return self._by_ending[ending]
        return None

    def _agreed(self, backward_words: list[str]) -> Sense | None:
        heads = (self.by_head[word[::-1]] for word in backward_words)
        votes = {max(found, key=found.__getitem__): 1.0 for found in heads}
        sense = self._vote(votes, "ending")
        assert sense
        branches = ({number[0] for number in self.tree_numbers[row]} for row in votes)
        agreeing = sum(sense.tree_number[0] in letters for letters in branches)
        return sense if agreeing >= ENDING_AGREEMENT * len(votes) else None

    def _vote(self, votes: Votes, method: str) -> Sense | None:
        """Walk down the heaviest branches, to level 2 and on while one holds half the weight."""
        if not votes:
            return None
        paths = [
            (levels(number), weight / len(self.tree_numbers[row]))
            for row, weight in votes.items()
            for number in self.tree_numbers[row]
        ]
        place, depth = "", 0
        while True:
            children: defaultdict[str, float] = defaultdict(float)
            for path, weight in paths:
                children["".join(path[depth : depth + 1])] += weight
            child = max(sorted(children), key=lambda name: round(children[name], 6))
            if not child or (depth >= 2 and 2 * children[child] < sum(children.values())):
                return Sense(method, place, votes)
            paths = [
                (path, weight) for path, weight in paths if path[depth : depth + 1] == (child,)
            ]
            place, depth = child, depth + 1
