"""The concept linker: finds names, scores each with a logistic model, and keeps the likely ones."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

from medsift.annotation.concepts.acronyms import with_short_forms
from medsift.annotation.concepts.candidates import Candidates, Readings, Vocabulary, find_candidates
from medsift.annotation.concepts.features import features_of
from medsift.annotation.concepts.text import Text
from medsift.core.arrays import Bools, Ints, among, encode, find, matches, offsets_of
from medsift.core.bundled import DATA
from medsift.core.saving import load_model, save_model
from medsift.ontology.thesaurus import Thesaurus, bundled_mesh
from medsift.text.spans import SCHEMA
from medsift.text.tags import TAGS
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens

BUNDLED_MODEL = DATA / "concept_linker.zip"
FORMAT_VERSION = 1
SCALE = 100  # Weights are log odds times this: whole numbers add up alike in any order.
DEFINITION_COLUMNS = ["row", "short", "long", "long_start", "long_end"]


@dataclass(frozen=True)
class LinkModel:
    """What was learned: further names for MeSH records, and a weight for each feature."""

    names: Thesaurus
    weights: pa.Table  # feature, weight
    english: pa.StringArray  # General English words, the commonest first.

    def save(self, path: str | Path) -> None:
        parts = {"weights": self.weights, "english": pa.table({"word": self.english})}
        save_model(path, "concept linker", FORMAT_VERSION, parts | self.names.parts())

    @classmethod
    def load(cls, path: str | Path) -> "LinkModel":
        parts = load_model(path, "concept linker", FORMAT_VERSION)
        weights, english = parts.pop("weights"), parts.pop("english")["word"].combine_chunks()
        return cls(Thesaurus.from_parts(parts), weights, english)

    def score(self, text: Text, candidates: Candidates, readings: Readings) -> Ints:
        """The log odds that each candidate is right, times `SCALE`."""
        of_readings, others = features_of(text, candidates, readings, self.english)
        values = [*of_readings, *(feature.values for feature in others)]
        known = find(pa.chunked_array(values), self.weights["feature"])
        weights = np.append(self.weights["weight"], np.int16(0))[known]
        parts = np.split(weights, offsets_of(np.array([len(each) for each in values]))[1:-1])
        score: Ints = np.sum(parts[: len(of_readings)], 0, np.int16).take(candidates.reading)
        for part, feature in zip(parts[len(of_readings) :], others, strict=True):
            score += part.take(feature.choice)
        return score


@cache
def bundled_model() -> LinkModel:
    return LinkModel.load(BUNDLED_MODEL)


class ConceptLinker:
    """Links to each thesaurus in turn, or to the bundled MeSH if none is given."""

    def __init__(self, *thesauri: Thesaurus, model: LinkModel | None = None) -> None:
        self.model = model or bundled_model()
        self.vocabularies = [
            Vocabulary(it, self.model.names) for it in thesauri or [bundled_mesh()]
        ]

    def annotate(self, tokens: Tokens, *definitions: pa.Table) -> pa.Table:
        """The concept spans of tagged tokens, in text order.

        `definitions` are the documents' acronyms and shortened species names, by `row`.
        """
        text = Text.of(tokens)
        found = [self._links(text, each, definitions) for each in self.vocabularies]
        spans = pa.concat_tables(_spans(text, *each) for each in found)
        if len(found) == 1:
            return spans
        return spans.take(np.argsort(np.concatenate([it.first for it, _ in found]), kind="stable"))

    def trusts(self, names: pa.StringArray) -> Bools:
        """Which names would be linked as a whole, with no context to support them."""
        numbers = pa.array(np.arange(len(names))).cast(pa.string())
        tokens = tokenise(numbers, names, pa.repeat("", len(names)))
        tokens.tag[:] = TAGS.index("NN")
        text = Text.of(tokens)
        sizes = np.bincount(text.document(np.arange(len(text))), minlength=len(names))
        trusted = np.zeros(len(names), bool)
        for vocabulary in self.vocabularies:
            links, _ = self._links(text, vocabulary, ())
            row = text.document(links.first)
            trusted[row[links.stop - links.first == sizes[row]]] = True
        return trusted

    def _links(
        self, text: Text, vocabulary: Vocabulary, definitions: tuple[pa.Table, ...]
    ) -> tuple[Candidates, Readings]:
        candidates, readings = find_candidates(text, vocabulary)
        score = self.model.score(text, candidates, readings)
        rivalled = np.flatnonzero(readings.rival.take(candidates.reading) >= 0)
        # A rival is the next candidate. The weaker of the two is dropped.
        score[rivalled + (score[rivalled] > score[rivalled + 1])] = 0
        links = candidates.take(np.flatnonzero(score > 0))
        if definitions:
            defined = pa.concat_tables(table.select(DEFINITION_COLUMNS) for table in definitions)
            links = with_short_forms(text, links, readings, defined)
        return links, readings


def _spans(text: Text, links: Candidates, readings: Readings) -> pa.Table:
    """As `make_spans`, but each distinct text is put together only once."""
    first, stop = text.token_ranges(links.first, links.stop)
    number, examples = text.distinct(links.first, links.stop)
    # Punctuation has no key, so "poly(ethylene glycol)" and "(IL)-6" get a bracket back here.
    written = text.pieces.text(first[examples], stop[examples])
    lacks_last, lacks_first = (matches(written, it)[number] for it in (r"\([^)]*$", r"^[^(]*\)"))
    lacks_last[lacks_last] = text.sign_after(links.stop[lacks_last] - 1, r"^\)$")
    before = text.pieces.word.take(first[lacks_first] - 1, mode="clip")
    is_bracket = among(text.pieces.words.take(before), ["("])
    lacks_first[lacks_first] = is_bracket & ~text.pieces.opens_sentence[first[lacks_first]]
    first, stop = first - lacks_first, stop + lacks_last
    number, examples = encode(4 * number + 2 * lacks_first + lacks_last)
    columns = [
        text.pieces.ids.take(text.pieces.document.take(first)),
        text.pieces.start.take(first),
        text.pieces.end(stop - 1),
        text.pieces.text(first[examples], stop[examples]).take(number),
        pa.repeat("concept", len(first)),
        *(readings.concepts[name].take(links.reading) for name in ("id", "type")),
    ]
    return pa.table(columns, names=SCHEMA.names).cast(SCHEMA)
