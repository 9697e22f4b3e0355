"""What a corpus says of a term: the sentences that use it, and what it is called a kind of.

The patterns are those of Hearst (1992): "X, a kind of Y", "X is a Y", "Y such as X" and "X and
other Y".
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, find, offsets_of, ranges
from medsift.ontology.lexicon import Lexicon, find_names
from medsift.text.atoms import Phrases, uninverted
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens

KINDS = pa.schema({"term": pa.string(), "kind": pa.string()})
MAX_WORDS = 6  # In a noun phrase.
MAX_LISTED = 4  # After "such as".
MAX_KINDS = 5  # Per term.
MAX_SENTENCES = 3

_USES = pa.schema({"row": pa.int64(), "sentence": pa.string()})
_CUES = ["a", "an", "such", "including", "other"]
_SORTS = ["kind", "type", "form", "class", "member", "group", "subtype", "family", "species"]


def find_kinds(tokens: Tokens) -> pa.Table:
    """A row for each place where tagged text says that one noun phrase is a kind of another."""
    text = _Text(tokens)
    cues = np.flatnonzero(tokens.among(_CUES).take(tokens.word))

    article = cues[text.says(cues, "a", "an") & text.says(cues - 1, ",", "is")]
    stop = text.phrase_after(article + 1)
    sort_of = text.says(stop - 1, *_SORTS) & text.says(stop, "of")
    kind = np.where(sort_of, stop + 1 + text.says(stop + 1, "the"), article + 1)
    pairs = [(*text.ending_at(article - 1), kind, text.phrase_after(kind))]

    other = cues[text.says(cues, "other") & text.says(cues - 1, "and", "or")]
    last = other - 1 - text.says(other - 2, ",")
    pairs.append((*text.ending_at(last), other + 1, text.phrase_after(other + 1)))

    such_as = text.says(cues, "such") & text.says(cues + 1, "as")
    opens_list = such_as | text.says(cues, "including")
    cue = cues[opens_list]
    item: Ints = cue + 1 + such_as[opens_list]
    start, end = text.ending_at(cue - text.says(cue - 1, ",", "("))
    for _ in range(MAX_LISTED):
        stop = text.phrase_after(item)
        pairs.append((item, stop, start, end))
        comma = stop + text.says(stop, ",")
        following = comma + text.says(comma, "and", "or")
        goes_on = (stop > item) & (following > stop)
        item, start, end = following[goes_on], start[goes_on], end[goes_on]

    places = np.hstack(pairs)
    places = places[:, (places[1] > places[0]) & (places[3] > places[2])]
    places = places[:, np.argsort(places[0], kind="stable")]
    return pa.table([tokens.text(*places[:2]), tokens.text(*places[2:])], schema=KINDS)


def kinds_of(terms: pa.StringArray, kinds: pa.Table) -> pa.ListArray:
    """For each term, the commonest kinds that a table from `find_kinds` gives it."""
    keys = Phrases.of(terms).keys().value
    row = find(Phrases.of(kinds["term"].combine_chunks()).keys().value, keys)
    said = pa.table({"row": row, "kind": kinds["kind"]}).filter(row >= 0)
    counted = said.group_by(["row", "kind"]).aggregate([([], "count_all")])
    counted = counted.sort_by(
        [("row", "ascending"), ("count_all", "descending"), ("kind", "ascending")]
    )
    return _first_of_each(counted["row"].to_numpy(), counted["kind"], find(keys, keys), MAX_KINDS)


def corpus_evidence(
    terms: pa.StringArray, shards: Iterable[Tokens]
) -> tuple[pa.Table, pa.StringArray]:
    """All that `find_kinds` finds, and for each term the first few sentences that use it."""
    lexicon = Lexicon.of(uninverted(terms))
    kinds, uses = [KINDS.empty_table()], [_USES.empty_table()]
    for tokens in shards:
        kinds.append(find_kinds(tokens))
        uses.append(_first_uses(tokens, lexicon))
    row, sentence = pa.concat_tables(uses).sort_by("row").columns
    sentences = _first_of_each(row.to_numpy(), sentence, np.arange(len(terms)), MAX_SENTENCES)
    return pa.concat_tables(kinds), pc.binary_join(sentences, " ")


def _first_uses(tokens: Tokens, lexicon: Lexicon) -> pa.Table:
    found = find_names(tokens, lexicon)
    which, entry = lexicon.senses(found.entry)
    pairs = lexicon.target[entry].astype(np.int64) << 32 | tokens.sentence[found.first[which]]
    row, sentence = np.divmod(np.unique(pairs), 1 << 32)
    early = np.arange(len(row)) - np.searchsorted(row, row) < MAX_SENTENCES
    starts, stops = (tokens.sentence_offsets[sentence[early] + step] for step in (0, 1))
    return pa.table([row[early], tokens.text(starts, stops)], schema=_USES)


def _first_of_each(rows: Ints, values: pa.ChunkedArray, wanted: Ints, most: int) -> pa.ListArray:
    """The first values of each wanted row. `rows` has one per value, in ascending order."""
    starts = np.searchsorted(rows, wanted)
    counts = np.minimum(np.searchsorted(rows, wanted, "right") - starts, most)
    chosen = values.take(ranges(starts, counts)).combine_chunks()
    return pa.ListArray.from_arrays(offsets_of(counts), chosen)


class _Text:
    """Looks at the tokens near some places. A place may lie outside the text."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def says(self, places: Ints, *words: str) -> Bools:
        written = self._tokens.word.take(places, mode="clip")
        return self._tokens.among(words).take(written) & self._inside(places)

    def phrase_after(self, start: Ints) -> Ints:
        """Where the noun phrase that starts at each place stops: at that place, if none does."""
        stop, going = start.copy(), np.ones(len(start), bool)
        for step in range(MAX_WORDS):
            going &= self._tagged(start + step, *NOUNS, "JJ", "FW", "CD", "VBN", "RB")
            going &= ~self._opens_sentence(start + step)
            going &= (stop == start) | ~self._tagged(start + step, "VBN", "RB")
            ends = self._tagged(start + step, *NOUNS, "FW")
            ends |= (stop == start + step) & (step > 0) & self._tagged(start + step, "CD")
            stop[going & ends] = start[going & ends] + step + 1
        return stop

    def ending_at(self, place: Ints) -> tuple[Ints, Ints]:
        """The noun phrase before each place, or before an acronym in brackets there."""
        stop = place - 3 * (self.says(place - 1, ")") & self.says(place - 3, "("))
        start, going = stop.copy(), self._tagged(stop - 1, *NOUNS, "FW", "CD")
        for step in range(1, MAX_WORDS + 1):
            going &= self._tagged(stop - step, *NOUNS, "JJ", "FW", "CD")
            going &= ~self._opens_sentence(stop - step + 1)
            start -= going
        return start, stop

    def _tagged(self, places: Ints, *tags: str) -> Bools:
        return has_tag(self._tokens.tag.take(places, mode="clip"), *tags) & self._inside(places)

    def _opens_sentence(self, places: Ints) -> Bools:
        return self._tokens.opens_sentence.take(places, mode="clip")

    def _inside(self, places: Ints) -> Bools:
        return (places >= 0) & (places < len(self._tokens))
