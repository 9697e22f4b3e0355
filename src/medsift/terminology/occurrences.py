"""The occurrences of the listed terms, and what the table says of them: counts, trend, example."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from medsift.annotation.terms.runs import Context, Kind, is_in
from medsift.core.arrays import Bools, Floats, Ints, encode, ranges, running_maximum
from medsift.core.hashing import HashTable
from medsift.core.strings import bytes_of
from medsift.terminology.forms import Reading
from medsift.text.keys import BASE, Hashes, Keys
from medsift.text.tokens import Tokens

CONTEXTS = {
    "whole": Context.WHOLE,
    "opens": Context.OPENS,
    "closes": Context.CLOSES,
    "qualified": Context.AFTER_ADJECTIVE | Context.CLOSES,
    "determined": Context.AFTER_ARTICLE | Context.CLOSES,
    "before_of": Context.BEFORE_PREPOSITION,
    "in_title": Context.IN_TITLE,
}
COUNTS = ("frequency", "documents", "alone", "in_name", "reworded", "dated", "year_sum", *CONTEXTS)
EXAMPLE_TOKENS = range(10, 41)  # The length of sentence that is preferred.
EXAMPLE_REACH = 80  # Tokens on either side of the term, past which a sentence is cut.
TREND_PRIOR = 10  # Documents of the corpus's mean year that are added to each term's own.
TREND_SPREAD = 0.5  # The standard deviation of a normal prior on the slope.

_LENGTHS = 256  # More than any occurrence's.
_LETTERS = np.cumprod(np.full(256, BASE, np.uint64)) * (np.arange(256) != ord(" "))


class Uses(NamedTuple):
    """Occurrences of terms in one shard, in text order and the longest first."""

    row: Ints
    first: Ints
    stop: Ints
    context: Ints
    form: Ints
    alone: Bools  # No longer term covers or cuts it.


class TermRows(NamedTuple):
    """`Selection.keys`, ready for look-ups. The last item of each array is for keys not found."""

    keys: HashTable
    row: Ints
    is_unit: Bools

    @classmethod
    def of(cls, keys: pa.Table) -> "TermRows":
        key, row, is_unit = (keys[name].to_numpy() for name in ("key", "row", "is_unit"))
        return cls(HashTable(key), np.append(row, np.int32(-1)), np.append(is_unit, False))

    def of_forms(self, reading: Reading) -> Ints:
        """Each form's term, or -1."""
        place = self.keys.find(reading.key)
        place[(reading.kind == Kind.LINKED.value) & ~self.is_unit.take(place)] = -1
        return self.row.take(place)


def find_uses(reading: Reading, row: Ints) -> Uses:
    """`row` is each form's term, or -1."""
    found = reading.occurrences(row >= 0)
    found = found.take(np.argsort(found.first * np.int64(_LENGTHS) - found.length, kind="stable"))
    term, kind = row.take(found.form), reading.kind.take(found.form)
    first = found.first.astype(np.intp)
    stop = first + found.length

    is_reworded = kind == Kind.REWORDED.value
    is_bridge = ~is_reworded & (kind != Kind.PLAIN.value)
    bridges, reworded = np.flatnonzero(is_bridge), np.flatnonzero(is_reworded)
    within = np.zeros(len(reading.tokens) + 1, bool)  # A cut here would split a bridge.
    within[ranges(first.take(bridges) + 1, found.length.take(bridges) - 1)] = True
    # "quality of life" is no rewording of "life quality".
    counts = ~is_reworded
    before = partial(np.searchsorted, np.flatnonzero(within))
    counts[reworded] = before(stop.take(reworded)) == before(first.take(reworded) + 1)

    # "COVID-19 infection" is one use of COVID-19, not two.
    order = _by_term(term)
    reach = ((term.astype(np.int64) << 32 | stop) * counts).take(order)
    counts[order[1:].compress(reach[1:] <= running_maximum(reach)[:-1])] = False

    # Neither "poor quality" nor "life scores" stands alone in "poor quality of life scores".
    free = counts & ~is_reworded & (is_bridge | ~(within.take(first) | within.take(stop)))
    alone = free & ~_covered(first, stop, free)
    columns = (term, first, stop, found.context, found.form, alone)
    counted = np.flatnonzero(counts)
    return Uses._make(column.take(counted) for column in columns)


def _by_term(row: Ints) -> Ints:
    """A stable `argsort`. Sorting numbers that carry their place in the low bits is far quicker."""
    return np.sort(row.astype(np.int64) << 32 | np.arange(len(row))) & (2**32 - 1)


def _covered(first: Ints, stop: Ints, covers: Bools) -> Bools:
    """Which ranges of tokens, ordered as `Uses`, lie within a longer one of those that cover."""
    reach = stop * _LENGTHS + (stop - first)
    return np.greater(running_maximum(reach * covers), reach)


def count_uses(reading: Reading, uses: Uses, is_name: Bools) -> tuple[Ints, dict[str, Ints]]:
    """The terms that a shard has, and each of `COUNTS` for them.

    A term `is_name` if MeSH has it or an acronym stands for it.
    """
    order = _by_term(uses.row)
    row, context = uses.row.take(order), uses.context.take(order)
    document = reading.tokens.document.take(uses.first).take(order)
    opens_term = np.diff(row, prepend=np.int32(-1)) != 0
    opens_document = opens_term | (np.diff(document, prepend=np.int32(-1)) != 0)
    years = reading.shard.years.astype(np.int16).take(document) * opens_document
    flags = {
        "documents": opens_document,
        "alone": uses.alone.take(order),
        "in_name": _covered(uses.first, uses.stop, is_name.take(uses.row)).take(order),
        "reworded": (reading.kind == Kind.REWORDED.value).take(uses.form).take(order),
        "dated": years > 0,
        **{name: is_in(context, flags) for name, flags in CONTEXTS.items()},
    }
    firsts = np.flatnonzero(opens_term)
    bounds, sums = np.append(firsts, len(row)), np.zeros(len(row) + 1, np.int32)
    counts = {"frequency": np.diff(bounds)}
    for name, values in (flags | {"year_sum": years}).items():
        np.cumsum(values, out=sums[1:])  # It may wrap round, and the differences are still right.
        counts[name] = np.diff(sums.take(bounds))
    return row.take(firsts), counts


class Examples(NamedTuple):
    """One shard's best sentence for each of its terms."""

    row: Ints
    merit: Hashes
    first: Ints
    stop: Ints


def letter_sums(strings: pa.StringArray) -> Hashes:
    """A hash of each string's letters in any order, so that a phrase's is the sum of its words'."""
    offsets, text = bytes_of(strings)
    sums = np.zeros(len(text) + 1, np.uint64)
    np.cumsum(_LETTERS.take(text, out=sums[1:], mode="clip"), out=sums[1:])
    return np.diff(sums.take(offsets))


def find_examples(reading: Reading, uses: Uses, spellings: Hashes) -> Examples:
    """Prefers the name shown, then a definition, a moderate length, a whole phrase and no title.

    `spellings` are the `letter_sums` of the names.
    Hashes of the sentence and then its document's id break ties, so order changes nothing.
    """
    tokens = reading.tokens
    alone = np.flatnonzero(uses.alone)
    row, first, stop, context = (column.take(alone) for column in uses[:4])
    offsets, sentence = tokens.sentence_offsets, tokens.sentence.take(first)
    sizes = np.diff(offsets)
    is_moderate = (sizes >= EXAMPLE_TOKENS.start) & (sizes < EXAMPLE_TOKENS.stop)
    written = np.zeros(len(tokens) + 1, np.uint64)
    np.cumsum(letter_sums(tokens.words).take(tokens.word), out=written[1:])
    rank = np.zeros(len(row), np.uint8)
    for preferred in (
        written.take(stop) - written.take(first) == spellings.take(row),
        is_in(context, Context.DEFINES),
        is_moderate.take(sentence),
        is_in(context, Context.WHOLE),
        ~is_in(context, Context.IN_TITLE),
    ):
        rank = rank * np.uint8(2) + preferred
    hashes = np.diff(written.take(offsets)) * np.uint64(BASE)
    ids = (Keys.of(tokens.ids).value * np.uint64(BASE)).take(tokens.document[offsets[:-1]])
    ties = hashes >> 26 << 20 | ids >> 44 | 1
    merit = (rank.astype(np.uint64) << 58 | ties.take(sentence)).view(np.uint64)

    highest = np.zeros(len(spellings), np.uint64)
    np.maximum.at(highest, row, merit)
    best = np.flatnonzero(merit == highest.take(row))
    best = best.take(encode(row.take(best))[1])
    return Examples(
        row[best],
        merit[best],
        np.maximum(offsets[sentence[best]], first[best] - EXAMPLE_REACH),
        np.minimum(offsets[sentence[best] + 1], stop[best] + EXAMPLE_REACH),
    )


@dataclass
class BestExamples:
    """Each term's best sentence so far."""

    merit: Hashes
    place: Ints  # Per term: its row of `sentences`.
    sentences: pa.Table

    @classmethod
    def for_terms(cls, terms: int) -> "BestExamples":
        sentences = pa.table({"example": [""], "example_document": [""]})
        return cls(np.zeros(terms, np.uint64), np.zeros(terms, np.intp), sentences)

    def update(self, tokens: Tokens, found: Examples) -> None:
        better = found.merit > self.merit.take(found.row)
        row, merit, first, stop = (column[better] for column in found)
        sentence, distinct = encode(first << 32 | stop)
        first, stop = first[distinct], stop[distinct]
        self.merit[row], self.place[row] = merit, len(self.sentences) + sentence
        columns = [tokens.text(first, stop), tokens.ids.take(tokens.document[first])]
        self.sentences = pa.concat_tables(
            [self.sentences, pa.table(columns, schema=self.sentences.schema)]
        )
        if len(self.sentences) > 2 * len(self.place):
            used, self.place = np.unique(self.place, return_inverse=True)
            self.sentences = self.sentences.take(used)

    def of(self, rows: Ints) -> pa.Table:
        return self.sentences.take(self.place[rows])


def trends(dated: Ints, year_sum: Ints, documents_by_year: Ints) -> Floats:
    """The yearly change in log2 of each term's share of the documents; NaN without two years.

    It is the slope of a Poisson regression, which depends on a term's documents only through
    their mean year. Two priors draw a rare term's slope to 0: one matters in a corpus of many
    years, and the other in one of few.
    """
    years = np.flatnonzero(documents_by_year)
    if len(years) < 2:
        return np.full(len(dated), np.nan)
    centre = np.average(years, weights=documents_by_year[years])
    slopes = np.sinh(np.linspace(-7, 7, 2**11 + 1)) / 50
    powers = np.outer(slopes, years - centre)
    weights = documents_by_year[years] * np.exp2(powers - powers.max(axis=1, keepdims=True))
    mean_year = weights @ (years - centre) / weights.sum(axis=1)

    def excess(place: Ints) -> Floats:
        """It rises with the slope, and is 0 at the likeliest."""
        expected = (dated + TREND_PRIOR) * mean_year[place] + dated * centre
        return np.asarray(expected + slopes[place] / (TREND_SPREAD**2 * np.log(2)) - year_sum)

    low = np.zeros(len(dated), np.intp)
    for step in 2 ** np.arange(10, -1, -1):
        low += step * (excess(low + step) <= 0)
    below, above = excess(low), excess(low + 1)
    return np.asarray(slopes[low] + np.diff(slopes)[low] * below / (below - above)).round(6)
