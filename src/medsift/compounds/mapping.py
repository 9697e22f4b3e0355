"""Maps nouns to places in the MeSH tree, without the UMLS that the paper used.

The surest method that succeeds is taken: a whole name (heading, entry term, lemma, British
spelling), then the multi-word names that the noun heads, then guesses from its form. MeSH has no
name for general nouns such as "level" and "group", and the names that they head mislead, so a
bundled, model-written table gives the commonest of them a heading.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import pyarrow as pa

from medsift.compounds.mesh_index import MeshIndex, Votes, head_word, name_key
from medsift.text.plurals import singular
from medsift.text.spelling import americanise

SHORTEST_ENDING = 4
ENDING_WITNESSES = 6  # MeSH words that must share an ending before it is trusted,
ENDING_AGREEMENT = 0.8  # and the share of them that must lie in one branch.

_SYMBOL = re.compile(r"[a-z]{3,8}\d{1,3}[a-z]?([-/]\d{1,2})*|[a-z]{2}\d[a-z]?")  # BRD4, cop1-4
_PREFIX = re.compile(
    r"^(auto|bio|co|de|hyper|hypo|immuno|inter|macro|micro|mono|multi|nano|neuro|non|over|photo"
    r"|poly|post|pre|re|sub|tele|under|up|down)(?=.{5})"
)


class Sense(NamedTuple):
    """How a noun was mapped. `tree_number` is the one sense that the paper's models see."""

    method: str
    tree_number: str
    descriptors: Votes


UNKNOWN = Sense("unknown", "", {})


@cache
def levels(tree_number: str) -> tuple[str, ...]:
    """The path from the root: D04.808 gives D, D04 and D04.808."""
    parent = tree_number.rpartition(".")[0] or tree_number[0]
    return (*levels(parent), tree_number) if parent != tree_number else (tree_number,)


def common_nouns() -> dict[str, str]:
    """General nouns, each with the heading that stands for it."""
    lines = (files("medsift") / "data/common_nouns.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines[1:])
    return {noun: heading for heading, nouns in rows for noun in nouns.split()}


class NounMapper:
    """`acronyms` maps lower-case short forms to the long forms that a corpus gives them."""

    def __init__(self, mesh: pa.Table, acronyms: Mapping[str, str] | None = None) -> None:
        self.index = MeshIndex(mesh)
        self.acronyms = acronyms or {}
        self._common = common_nouns()
        self._by_head: dict[str, Sense | None] = {}
        self._backwards = sorted(word[::-1] for word in self.index.by_head)
        self._by_ending: dict[str, Sense | None] = {}

    def normalise(self, noun: str) -> str:
        """The form that every model sees: lower-case and singular, though AIDS is no plural."""
        word = " ".join(unicodedata.normalize("NFKC", noun).lower().replace("‐", "-").split())
        return word if word in self.index.abbreviations or word in self.acronyms else singular(word)

    def map(self, nouns: list[str]) -> list[Sense]:
        """The sense of each normalised noun."""
        long_forms = [self.acronyms.get(noun, "").lower() for noun in nouns]
        forms = zip(nouns, _american(nouns), _american(long_forms), strict=True)
        return [next(filter(None, self._attempts(*form)), UNKNOWN) for form in forms]

    def _attempts(self, noun: str, american: str, long_form: str) -> Iterator[Sense | None]:
        yield self._whole_name(long_form, "acronym")
        yield self._whole_name(self._common.get(american, "").lower(), "common noun")
        yield self._whole_name(noun)
        yield self._whole_name(american, "British spelling")
        yield self._kind_of(singular(head_word(long_form)), "acronym")
        yield self._head_of_names(noun) or self._head_of_names(american)
        head = singular(head_word(american))
        yield self._kind_of(head, "last word")
        yield self._kind_of(_PREFIX.sub("", head), "without prefix")
        yield self._ending(head)
        yield self._vote(self.index.by_word.get(american), "word in a name")
        yield self._whole_name("proteins", "gene symbol") if _SYMBOL.fullmatch(noun) else None

    def _whole_name(self, name: str, method: str = "") -> Sense | None:
        """Of several descriptors, a heading's comes first; of its tree numbers, the lowest."""
        found = self.index.by_name.get(name_key(name)) if name else None
        if not found:
            return None
        first = max(found, key=lambda row: (name in self.index.names[row], found[row]))
        heading, *entry_terms = self.index.names[first]
        exact = "heading" if name == heading else "entry term" if name in entry_terms else "lemma"
        return Sense(method or exact, self.index.tree_numbers[first][0], found)

    def _head_of_names(self, noun: str) -> Sense | None:
        """MeSH has no "receptor", but hundreds of headings like "Receptors, Opioid"."""
        found = self.index.by_head.get(noun)
        if found and noun not in self._by_head:
            openings = (self.index.names[row][0].partition(", ") for row in found)
            inverted = any(comma and name_key(first) == noun for first, comma, _ in openings)
            self._by_head[noun] = self._vote(found, "inverted term" if inverted else "head word")
        return self._by_head.get(noun)

    def _kind_of(self, word: str, method: str) -> Sense | None:
        """The sense of the word that heads a longer name."""
        common = self._whole_name(self._common.get(word, "").lower())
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
        heads = (self.index.by_head[word[::-1]] for word in backward_words)
        votes = {max(found, key=found.__getitem__): 1.0 for found in heads}
        sense = self._vote(votes, "ending")
        assert sense
        branches = ({number[0] for number in self.index.tree_numbers[row]} for row in votes)
        agreeing = sum(sense.tree_number[0] in letters for letters in branches)
        return sense if agreeing >= ENDING_AGREEMENT * len(votes) else None

    def _vote(self, votes: Votes | None, method: str) -> Sense | None:
        """Walk down the heaviest branches, to level 2 and on while one holds half the weight."""
        if not votes:
            return None
        paths = [
            (levels(number), weight / len(self.index.tree_numbers[row]))
            for row, weight in votes.items()
            for number in self.index.tree_numbers[row]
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


def _american(phrases: list[str]) -> list[str]:
    spelt: list[str] = americanise(pa.array(phrases, pa.string())).to_pylist()
    return spelt
