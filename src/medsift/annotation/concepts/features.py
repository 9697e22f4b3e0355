"""What the linker weighs before it trusts a candidate: the name, its neighbours, the abstract."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from medsift.annotation.concepts.candidates import CHEMICAL, Candidates, Readings, Way
from medsift.annotation.concepts.text import Text
from medsift.core.arrays import Bools, Ints, encode, find, matches, owners
from medsift.ontology.thesaurus import Form, has
from medsift.ontology.types import TYPES
from medsift.text.keys import paired
from medsift.text.tags import TAGS

# A word's rank in general English is put into these bands. Past the last, it is technical.
BANDS = (1_500, 4_000, 10_000)
SHAPES: tuple[str, ...] = ("phrase", "capitals", "code", "letters", "short word", "word")
SHAPES += tuple(f"English {band}" for band in range(len(BANDS) + 1))
_PHRASE, _WORD = SHAPES.index("phrase"), SHAPES.index("word")
_KINDS = ("symbol", "phrase", "technical", "English")
_TOPICS = ("other", "harm", "plants")
_HARM = r"(?i)^(induced|adverse|overdose|poisoning)$|toxic"
_ORIGINS = ("heading", "synonym", "narrower", "reworded", "supplementary", "learned")
_PLANT = r"^(B01\.875\.800|B01\.650|A18)"
_ANIMAL = r"^(B01\.050\.150|M01)"  # Chordates and people. Insects often come with plants.
# Branches that do not apply to plants: organs, diseases, the mind, clinical care and so on.
_ANIMALS_ONLY = r"^(A0|A1[04-7]|C|F|G0[89]|G1[014]|E0[124]|M|N)"
_BRANCH = len("C04.557")


class Feature(NamedTuple):
    """Each candidate has one of these values."""

    values: pa.StringArray
    choice: Ints


def features_of(
    text: Text, candidates: Candidates, readings: Readings, english: pa.StringArray
) -> tuple[list[pa.StringArray], list[Feature]]:
    """The features of each reading, and those of each candidate. `english` is ranked."""
    shape = _shapes(readings.written, readings.form, english)
    origin = _origins(readings)
    ids = readings.concepts["id"].combine_chunks()
    name = _joined(ids, spellings(readings.written))
    other_number = has(readings.form ^ readings.listed_form, Form.PLURAL)
    of_readings = [
        _joined("name", name),
        _joined("concept", ids),
        _joined("branch", _first_branch(readings), pa.array(_KINDS).take(_kinds(shape))),
        *(
            feature.values.take(feature.choice)
            for feature in (
                _crossed("type", (TYPES, readings.type), (SHAPES, shape)),
                _crossed("origin", (_ORIGINS, origin), (SHAPES, shape)),
                _crossed("source", (_ORIGINS, origin), (TYPES, readings.type)),
                _crossed("other number", _flag(other_number), (SHAPES, shape)),
            )
        ),
    ]
    if not len(candidates.first):
        return of_readings, []
    in_place = _neighbours(text, candidates, readings, shape)
    return of_readings, [*in_place, *_abstract(text, candidates, readings, shape, name)]


def spellings(written: pa.StringArray) -> pa.StringArray:
    """Lower case, but for symbols: Mg is not mg."""
    is_symbol = matches(written, r"^.{1,2}$|^[^a-z]{1,6}s?$")
    return pc.if_else(is_symbol, written, pc.utf8_lower(written))


def _shapes(written: pa.StringArray, form: Ints, english: pa.StringArray) -> Ints:
    size = np.asarray(pc.utf8_length(written))
    lower = pc.ascii_lower(written)
    stem = pc.if_else(pc.ends_with(lower, "s"), pc.utf8_slice_codeunits(lower, 0, -1), lower)
    rank = np.minimum(*(find(it, english).astype(np.uint32) for it in (lower, stem)))
    tests = {
        "letters": size <= 2,
        "capitals": has(form, Form.CAPITALS),
        "code": has(form, Form.CODE),
        "phrase": ~has(form, Form.WORD),
        "English 0": rank < len(english),
        "short word": size <= 4,
    }
    shape = _first_that_holds(tests, SHAPES, "word")
    return np.where(shape == SHAPES.index("English 0"), shape + np.searchsorted(BANDS, rank), shape)


def _kinds(shape: Ints) -> Ints:
    tests = {"English": shape > _WORD, "technical": shape == _WORD, "phrase": shape == _PHRASE}
    return _first_that_holds(tests, _KINDS, "symbol")


def _first_that_holds(tests: dict[str, Bools], levels: Sequence[str], otherwise: str) -> Ints:
    """For each item, the place in `levels` of the first test that it passes."""
    return np.select(list(tests.values()), list(map(levels.index, tests)), levels.index(otherwise))


def _first_branch(readings: Readings) -> pa.StringArray:
    numbers = pc.binary_join(readings.concepts["tree_numbers"].combine_chunks(), "")
    return pc.utf8_slice_codeunits(numbers, 0, len("C04"))


def _origins(readings: Readings) -> Ints:
    concepts = readings.concepts
    tests = {
        "learned": readings.is_learned,
        "supplementary": matches(concepts["id"].fill_null("").combine_chunks(), r"^C\d+$"),
        "reworded": has(readings.listed_form, Form.REWORDED),
        "narrower": ~np.asarray(concepts["preferred"].fill_null(True)),
        "heading": has(readings.listed_form, Form.HEADING),
    }
    return _first_that_holds(tests, _ORIGINS, "synonym")


def _neighbours(
    text: Text, candidates: Candidates, readings: Readings, shape: Ints
) -> Iterator[Feature]:
    first, last, reading = candidates.first, candidates.stop - 1, candidates.reading
    kind, shape = (TYPES, readings.type.take(reading)), shape.take(reading)
    is_plain = _flag(shape > _WORD)
    before, after = np.maximum(first - 1, 0), np.minimum(last + 1, len(text) - 1)
    tied = [text.is_hyphenated(before) & (first > 0), text.is_hyphenated(last)]
    # A hyphenated word has one tag, which says nothing of its pieces.
    yield _crossed("tag", (TAGS, text.tag(last) * ~tied[1]), is_plain)
    yield _crossed("hyphens", _flag(tied[0]), _flag(tied[1]), _flag(shape == _PHRASE), kind)
    yield _crossed("way", ([way.name for way in Way], candidates.way), kind)
    yield _crossed("nested", _flag(candidates.is_nested), kind)
    is_capital = matches(readings.written, "^[A-Z][a-z]").take(reading)
    yield _crossed("capital", _flag(is_capital & text.keyed.goes_on.take(before)), is_plain, kind)

    adjoin = [text.adjoins.take(before) & (first > 0), text.adjoins.take(last)]
    # The sulfate of "gentamicin sulfate" is no chemical of its own.
    ends, starts = np.full((2, len(text) + 1), len(TYPES), np.int8)
    ends[candidates.stop], starts[first] = kind[1], kind[1]
    beside = [ends.take(first), starts.take(candidates.stop)]
    sides = zip(("after", "before"), (before, after), adjoin, tied, beside, strict=True)
    for side, places, close, joined, other in sides:
        other = np.where(close | joined, other, len(TYPES))
        yield _crossed(f"{side} name", ((*TYPES, "none"), other), _flag(joined), kind)
        word = np.where(close | joined, text.word.take(places), -1)
        number, examples = encode((word * 2 + joined) * len(TYPES) + kind[1])
        words = text.pieces.words.take(pa.array(word[examples], mask=word[examples] < 0))
        hyphens = pa.array(["", "-"]).take(joined[examples].view(np.int8))
        types = pa.array(TYPES).take(kind[1][examples])
        yield Feature(_joined(types, side, hyphens, pc.ascii_lower(words)), number)
        outline = pc.replace_substring_regex(pc.utf8_slice_codeunits(words, -3), r".*\d.?.?$", "0")
        yield Feature(_joined(types, side, hyphens, "ending", outline), number)


def _abstract(
    text: Text, candidates: Candidates, readings: Readings, shape: Ints, name: pa.StringArray
) -> Iterator[Feature]:
    """Whether the rest of the abstract speaks for the link."""
    reading, document = candidates.reading, text.document(candidates.first).astype(np.int64)
    numbers = readings.concepts["tree_numbers"].combine_chunks()
    flat, owner = numbers.flatten(), owners(np.asarray(numbers.value_lengths().fill_null(0)))

    def share(pattern: str) -> NDArray[np.float64]:
        inside = np.bincount(owner, matches(flat, pattern), len(numbers))
        return inside / np.maximum(np.bincount(owner, minlength=len(numbers)), 1)

    plants, animals = (np.bincount(document, (share(it) > 0)[reading]) for it in (_PLANT, _ANIMAL))
    is_harm = matches(text.pieces.words, _HARM).take(text.pieces.word)
    harms = np.bincount(text.pieces.document[is_harm], minlength=len(plants))[: len(plants)]
    chemicals = np.bincount(document, (readings.type == CHEMICAL)[reading])
    tests = {"plants": plants > animals, "harm": harms * chemicals > 0}
    topic = _first_that_holds(tests, _TOPICS, "other").take(document)
    is_animals_only = _flag((share(_ANIMALS_ONLY) == 1).take(reading))
    kind, shapes = (TYPES, readings.type.take(reading)), (SHAPES, shape.take(reading))
    yield _crossed("topic", (_TOPICS, topic), is_animals_only, kind)
    number, examples = encode(reading * len(_TOPICS) + topic)
    topics = pa.array(_TOPICS).take(topic[examples])
    yield Feature(_joined("sense", topics, name.take(reading[examples])), number)

    # Support comes from a different name that is seldom ambiguous: a phrase or a technical word.
    key = encode(paired(readings.key, readings.record))[0]
    mention, examples = encode(document * len(key) + key.take(reading))
    is_clear = ((shape == _PHRASE) | (shape == _WORD)).take(reading[examples])
    branch = encode(readings.record)[0].copy()
    prefixes = pc.dictionary_encode(pc.utf8_slice_codeunits(flat, 0, _BRANCH)).indices
    branch[owner[::-1]] = len(key) + prefixes.to_numpy()[::-1]
    for label, group in (("synonym", readings.record), ("relative", branch)):
        family = encode(document[examples] << 32 | group.take(reading[examples]))[0]
        is_supported = np.bincount(family, is_clear).take(family) > is_clear
        yield _crossed(label, _flag(is_supported.take(mention)), shapes)
    yield _crossed("repeated", _flag(np.bincount(mention).take(mention) > 1), shapes)


def _crossed(label: str, *factors: tuple[Sequence[str], Ints]) -> Feature:
    """Every combination of some factors, each given as its levels and each item's level."""
    values, index = [label], np.zeros(len(factors[0][1]), np.int16)
    for levels, level in factors:
        values = [f"{value}|{each}" for value in values for each in levels]
        index = index * np.int16(len(levels)) + level.astype(np.int16)
    return Feature(pa.array(values), np.maximum(index, 0))


def _flag(flags: Bools) -> tuple[Sequence[str], Ints]:
    return ("no", "yes"), flags.view(np.int8)


def _joined(*parts: pa.StringArray | str) -> pa.StringArray:
    return pc.binary_join_element_wise(*parts, "|")
