"""Finds the noun compounds of a tagged corpus, and counts them.

A compound is a noun phrase's whole run of two or more units. A unit is a noun, or else a name
that cannot be read noun by noun: a linked concept with an adjective or a label in it ("type 2
diabetes"), a gene, a species or a proper name. So nothing is cut out of a name, and a name alone
is no compound. A concept made of plain nouns ("lung cancer") is a compound in its own right.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from medsift.compounds.bracketing import (
    LABEL,
    LEVELS,
    NAMED_BY_LETTER,
    Bracketer,
    Words,
    windows_of_three,
)
from medsift.compounds.phrases import HYPHENATED, USES, PhraseCounts, bundled_counts, word_keys
from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, among, matches, offsets_of, ranges, rewrite
from medsift.text.plurals import singulars
from medsift.text.spans import token_ranges
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens

OCCURRENCE = pa.schema(
    {"key": pa.uint64(), "units": pa.string(), "shows_case": pa.bool_(), "document": pa.string()}
    | dict.fromkeys(("start", "end", "sentence_start", "sentence_end"), pa.int32())
)
MINED = pa.schema(
    dict.fromkeys(("compound", "bracketing", "modifier", "head"), pa.string())
    | {"levels": LEVELS, "count": pa.int64(), "documents": pa.int64()}
    | {"document": pa.string(), "example": pa.string()}
    | dict.fromkeys(("example_start", "example_end"), pa.int32())
)
ROWS_AT_ONCE = 50_000
MOST_UNITS = 6  # Longer runs are lists without commas, or titles that the tagger misread.
USUAL_LONG_FORM = 3  # Definitions in the abstracts behind the bundled counts.
ADJECTIVE_JOINS = 0.7  # The chance above which an adjective belongs to the first noun alone.

# A word starts with a letter or a chemical locant ("5-HT") and has no stray punctuation.
_WORD = r"^(\d+(,\d+)*-?)?\pL[\pL\d\-‐/+']*(\.\d+)?$"
_LETTER = r"^\PL*\pL\PL*$"
_CODE = r"^\pL-?\d"  # Has one letter, yet is a name: p53, C3, L-1210.
_NAMING_LETTER = r"^[B-HJ-Zpα-ω]$"  # T cell, p value, β subunit; "A" and "I" are other words.
_UNIT = (
    r"^[\d.,-]*([kdcmµμunpf]?(g|l|m|mol|M)|[dmµμun]L|[km]?(Da|Hz|Pa|V|Gy|Eq|Ci|IU)|kb|bp|mmHg|ppm"
    r"|kcal|micro(g|l|m|M|mol)|ms|m?sec|min|hr?|wk|mo|yr)s?-?\d?(/.*)?$"
)
_UNIT_AFTER_NUMBER = (
    r"(?i)^(\pL|(second|minute|hour|day|week|month|year|degree|percent|fold|unit|\pL*gram)s?)$"
)
_LATIN_ENDING = r"^[a-z]{2,}(us|a|um|is|i|ae|ns|es|ys|x|or|er|os|e|o)$"
_PLAINLY_LATIN = "(us|a|um|is|ae|ns|ii)$"  # diabetes mellitus
_CLOSES_NAME = r"^(\pL{1,2}\d+|alpha|beta|gamma|delta)$"  # vitamin D3, RAR alpha
_NUMBERED = "(?i)^(type|subtype|class|phase|stage|grade|complex|factor|exon|intron|chromosome)$"
_CAPITALISED = r"^[A-Z][a-z]{2,}(-[A-Za-z][a-z]+)*$"
_GAPS = ("", " ", "\t")  # Before a word: nothing, a space within a unit, or the start of a unit.
# Words that the tagger may call nouns, but that end a run instead of heading it.
_NO_NOUNS = (
    *("vitro", "vivo", "situ", "silico", "planta", "novo", "utero", "versus", "vs", "et", "al"),
    *("de", "des", "du", "für", "etc"),
    *("worldwide", "overall", "today", "thereof", "upstream", "downstream", "postpartum"),
)
_HEADING = "^(AIM|BACKGROUND|CONCLUSION|DESIGN|METHOD|OBJECTIVE|PURPOSE|RESULT|SETTING)S?$"
_FOREIGN = (
    *("de", "del", "el", "la", "las", "los", "en", "con", "que", "para", "una", "por"),
    *("des", "du", "le", "les", "une", "dans", "der", "und", "von", "mit", "bei", "das"),
)

# Each compound takes its commonest spelling, above all where its case shows. In a tie, lower case
# sorts last and wins. Its example is the sentence nearest to a length that is easy to read.
_COUNT = """
    WITH totals AS (
        SELECT key, count(*) AS count, count(DISTINCT document) AS documents,
               min({miss: abs(sentence_end - sentence_start - 130), document: document,
                    start: start, stop: "end", first: sentence_start, last: sentence_end}) AS best
        FROM occurrences GROUP BY key
    ), spellings AS (
        SELECT key, units FROM occurrences GROUP BY key, units
        QUALIFY row_number() OVER (
            PARTITION BY key ORDER BY count_if(shows_case) DESC, count(*) DESC, units DESC
        ) = 1
    )
    SELECT key, units, count, documents, unnest(best) FROM totals JOIN spellings USING (key)
"""
_WITH_EXAMPLES = """
    SELECT units, count, documents, document,
           substring(title || ' ' || abstract, first + 1, last - first) AS example,
           start - first AS example_start, stop - first AS example_end
    FROM compounds JOIN corpus ON corpus.id = document ORDER BY count DESC, lower(units), key
"""
_SPANS = """
    SELECT occurrences.document, occurrences.start, "end",
           replace(occurrences.units, chr(9), ' ') AS text, 'compound' AS kind,
           replace(compounds.units, chr(9), ' ') AS id, '' AS type
    FROM occurrences JOIN compounds USING (key) ORDER BY 1, 2
"""


class _Units(NamedTuple):
    """Per token."""

    nominal: Bools  # It is a noun, or part of a name.
    joined: Bools  # It is in the same unit as the token before it.
    linked: Bools  # It is in the same concept as the token after it.

    def join(self, first: Ints, stop: Ints) -> None:
        self.nominal[ranges(first, stop - first)] = True
        self.joined[ranges(first + 1, stop - first - 1)] = True


def find_compounds(
    tokens: Tokens, spans: pa.Table, bracketer: Bracketer, tally: Tally
) -> pa.RecordBatch:
    """One row per occurrence, given the concept and gene spans of these documents.

    `units` are parted by tabs. Variants of case, number and spelling share a `key`.
    """
    in_sentence_case = _is_in_sentence_case(tokens)
    units = _find_units(tokens, spans, in_sentence_case)
    continues = units.nominal & _after(tokens, units.nominal)
    first = np.flatnonzero(units.nominal & ~continues)
    stop = np.flatnonzero(units.nominal & ~np.roll(continues, -1)) + 1
    first, stop = first[stop - first > 1], stop[stop - first > 1]
    for reason, faulty in _faults(tokens, units, first, stop).items():
        tally.drop("noun runs", int((faulty & (stop > first)).sum()), reason)
        stop = np.where(faulty, first, stop)
    first, stop = first[stop > first], stop[stop > first]
    tally.keep("noun runs", len(first))

    first = first - _takes_adjective(tokens, units, first, bracketer)
    places, offsets = ranges(first, stop - first), offsets_of(stop - first)
    words = _spelling(tokens, places, offsets, units, in_sentence_case)
    gaps = np.where(units.joined[places], np.where(tokens.spaced[places], 1, 0), 2)
    gaps[offsets[:-1]] = 0
    pieces = pc.binary_join_element_wise(pa.array(_GAPS).take(gaps), words, "")
    sentence = tokens.sentence[first]
    columns = [
        word_keys(words).join(offsets[:-1], offsets[1:]).value,
        pc.binary_join(pa.ListArray.from_arrays(offsets, pieces), ""),
        in_sentence_case[first] & ~tokens.opens_sentence[first],
        tokens.ids.take(tokens.document[first]),
        tokens.start[first],
        tokens.end(stop - 1),
        tokens.start[tokens.sentence_offsets[sentence]],
        tokens.end(tokens.sentence_offsets[sentence + 1] - 1),
    ]
    return pa.record_batch(columns, names=OCCURRENCE.names).cast(OCCURRENCE)


class CompoundCounter:
    """Counts the compounds of a corpus a shard at a time, in a database that can spill to disk."""

    def __init__(self, database: DuckDBPyConnection, bracketer: Bracketer, tally: Tally) -> None:
        self.database, self.bracketer, self.tally = database, bracketer, tally
        self.phrases = PhraseCounts.of(np.zeros(0, np.uint64), "alone")
        database.from_arrow(OCCURRENCE.empty_table()).create("occurrences")

    def add(self, tokens: Tokens, spans: pa.Table) -> None:
        found = find_compounds(tokens, spans, self.bracketer, self.tally)
        self.database.from_arrow(found).insert_into("occurrences")
        hyphen = matches(tokens.words, HYPHENATED)
        uses = np.bincount(tokens.word, minlength=len(hyphen))[hyphen]
        names = pc.unique(spans["text"]).cast(pa.string())
        for phrases, use, counts in (
            (tokens.words.filter(hyphen), "hyphen", uses),
            (names.filter(matches(names, " ")), "name", 1),
        ):
            self.phrases += PhraseCounts.of(word_keys(phrases).value, use, counts)

    def compounds(self, long_forms: pa.StringArray) -> Iterator[pa.RecordBatch]:
        """Bracketed and commonest first, given the long forms of the corpus's acronyms.

        The database must hold `corpus` (id, title, abstract), which gives the examples.
        """
        self.database.sql(_COUNT).create("compounds")
        whole = self.database.sql("SELECT key, count FROM compounds").fetchnumpy()
        phrases = self.phrases + PhraseCounts.of(word_keys(long_forms).value, "acronym")
        phrases += PhraseCounts.of(np.asarray(whole["key"]), "alone", np.asarray(whole["count"]))
        bracketer = self.bracketer.with_corpus(phrases)
        for batch in self.database.sql(_WITH_EXAMPLES).to_arrow_reader(ROWS_AT_ONCE):
            bracketed = bracketer.bracket(pc.split_pattern(batch["units"], "\t"))
            yield pa.record_batch([*bracketed.columns, *batch.columns[1:]], MINED)

    def spans(self) -> DuckDBPyRelation:
        """After `compounds`: every occurrence, with its compound as the id."""
        return self.database.sql(_SPANS)


def _matching(tokens: Tokens, pattern: str) -> Bools:
    return matches(tokens.words, pattern)[tokens.word]


def _after(tokens: Tokens, marked: Bools) -> Bools:
    """Which tokens come straight after a marked one of their sentence."""
    return np.roll(marked, 1) & ~tokens.opens_sentence


def _before(tokens: Tokens, marked: Bools) -> Bools:
    return np.roll(marked & ~tokens.opens_sentence, -1)


def _count_in(marked: Bools, first: Ints, stop: Ints) -> Ints:
    before = offsets_of(marked)
    return np.subtract(before[stop], before[first])


def _find_units(tokens: Tokens, spans: pa.Table, in_sentence_case: Bools) -> _Units:
    noun = has_tag(tokens.tag, *NOUNS) & ~among(tokens.words, _NO_NOUNS)[tokens.word]
    noun &= ~(_matching(tokens, _HEADING) & tokens.opens_sentence)
    units = _Units(noun.copy(), *np.zeros((2, len(tokens)), bool))
    label = _matching(tokens, LABEL)
    capital = _matching(tokens, r"^[A-Z][a-z]+(-[A-Za-z][a-z]+)*$")
    latin = _is_latin(tokens)

    first, stop = token_ranges(tokens, spans)
    units.linked[ranges(first, stop - first - 1)] = True
    plain = _count_in(noun & ~label, first, stop) == stop - first
    is_gene = among(spans["kind"].combine_chunks(), ["gene"])
    is_species = among(spans["type"].combine_chunks(), ["organism"]) & capital[first]
    # A concept that ends in a verb or an adjective is no noun here: "the cells signaling to".
    ends_as_name = (noun | label | has_tag(tokens.tag, "FW"))[stop - 1]
    opens_as_name = ~has_tag(tokens.tag[first], "VB", "VBD", "VBP", "VBZ", "DT", "IN", "POS")
    whole = (stop - first > 1) & ends_as_name & opens_as_name
    ends_as_no_noun = (
        _matching(tokens, _CLOSES_NAME) | (latin & _matching(tokens, _PLAINLY_LATIN))
    )[stop - 1]
    whole &= (
        ~plain
        | is_gene
        | ends_as_no_noun
        | (is_species & _matching(tokens, _LATIN_ENDING)[stop - 1])
    )
    units.join(first[whole], stop[whole])

    units.join(*_known_names(tokens, noun))

    named = capital & in_sentence_case & ~tokens.opens_sentence
    named &= has_tag(tokens.tag, *NOUNS, "JJ", "VBG", "VBN")
    second = named & _after(tokens, named)
    second |= _ends_species(tokens, capital, latin)
    second |= _is_label_here(tokens, label, noun)
    places = np.flatnonzero(second)
    units.join(places - 1, places + 1)
    return units


def _known_names(tokens: Tokens, noun: Bools) -> tuple[Ints, Ints]:
    """Names and usual long forms that open with an adjective, whether or not they were linked."""
    adjective = has_tag(tokens.tag, "JJ")
    goes_on = np.append((adjective | noun) & ~tokens.opens_sentence, False)
    keys = word_keys(tokens.words)[tokens.word]
    first, firsts, stops = np.flatnonzero(adjective), [], []
    for size in range(2, 5):
        first = first[goes_on[first + size - 1]]
        ended = first[noun[first + size - 1]]
        uses = bundled_counts()[keys.join(ended, ended + size)]
        is_name = uses[:, USES.index("name")] > 0
        firsts.append(ended[is_name | (uses[:, USES.index("acronym")] >= USUAL_LONG_FORM)])
        stops.append(firsts[-1] + size)
    return np.concatenate(firsts), np.concatenate(stops)


def _is_latin(tokens: Tokens) -> Bools:
    """Words that end as Latin does, and that English hardly uses by themselves."""
    latin = matches(tokens.words, _LATIN_ENDING)
    keys, counts = word_keys(tokens.words.filter(latin)), bundled_counts()
    by_itself = counts.count(keys, "alone", "adjective")
    latin[latin] = by_itself < np.maximum(5, counts.count(keys, "closes") / 4)
    return latin[tokens.word]


def _ends_species(tokens: Tokens, capital: Bools, latin: Bools) -> Bools:
    """The second word of a species' name."""
    epithet = latin | (has_tag(tokens.tag, "FW") & _matching(tokens, "^[a-z]{5,}$"))
    epithet &= ~among(tokens.words, _NO_NOUNS)[tokens.word] & has_tag(
        tokens.tag, *NOUNS, "FW", "JJ"
    )
    initial = _matching(tokens, r"^[A-Z]\.$")
    genus = capital & has_tag(tokens.tag, *NOUNS, "FW")
    after_initial = _after(tokens, initial) & _matching(tokens, "^[a-z]{3,}$")
    return (epithet & _after(tokens, genus)) | after_initial


def _is_label_here(tokens: Tokens, label: Bools, noun: Bools) -> Bools:
    """The "D" of "vitamin D" and the "2" of "type 2", but not the "2" of "this study 2 rats"."""
    after_noun = _after(tokens, noun & has_tag(tokens.tag, "NN"))
    number = _matching(tokens, r"^\d")
    counts_nothing = ~_before(tokens, has_tag(tokens.tag, *NOUNS, "JJ", "TO", "VBN"))
    # No number counts a lone singular: "lysine 9 methylation".
    singular = has_tag(tokens.tag, "NN") & ~_before(tokens, noun) & _matching(tokens, "^[a-z]{7,}$")
    counts_nothing |= _before(tokens, singular & ~_matching(tokens, _UNIT_AFTER_NUMBER))
    numbered = _after(tokens, _matching(tokens, _NUMBERED))
    names_next = _before(tokens, _matching(tokens, NAMED_BY_LETTER))
    letter = ~number & ~names_next & ~has_tag(tokens.tag, "PRP") & ~_matching(tokens, "^[ax]$")
    return label & after_noun & (numbered | letter | (number & counts_nothing))


def _faults(tokens: Tokens, units: _Units, first: Ints, stop: Ints) -> dict[str, Bools]:
    """Each reason for which a run is no compound, and the runs that it holds for."""
    words = tokens.words
    single = ~units.joined & ~np.roll(units.joined, -1)
    size = _count_in(~units.joined, first, stop)
    lone_letter = matches(words, _LETTER) & ~matches(words, _CODE)
    word = (matches(words, _WORD) & ~matches(words, _UNIT) & ~lone_letter)[tokens.word]
    names_kind = _matching(tokens, _NAMING_LETTER)
    names_kind[stop - 1] = False
    after_number = has_tag(tokens.tag[first - 1], "CD") & ~tokens.opens_sentence[first]
    measures = after_number & matches(words, _UNIT_AFTER_NUMBER)[tokens.word[first]]
    is_plural = matches(words, "[a-zA-Z]s$") & np.asarray(pc.not_equal(singulars(words), words))
    plural = is_plural[tokens.word] & has_tag(tokens.tag, "NNS") & single & ~units.linked
    foreign = np.bincount(tokens.sentence, among(words, _FOREIGN)[tokens.word]) > 2
    numbered = _matching(tokens, r"^(\d+[A-Za-z]?|[IVX]+)$")[stop - 1]
    return {
        "is one name": (size < 2) | numbered,
        "is not in English": foreign[tokens.sentence[first]],
        "holds a number, unit, symbol or lone letter": measures
        | (_count_in(single & ~word & ~names_kind, first, stop) > 0),
        "has a plural before its end": _count_in(plural, first, stop - 1) > 0,
        f"has more than {MOST_UNITS} nouns": size > MOST_UNITS,
    }


def _takes_adjective(tokens: Tokens, units: _Units, first: Ints, bracketer: Bracketer) -> Bools:
    """Which runs lack a word: "fat diet" needs its "high", but "lung injury" not its "severe"."""
    led = has_tag(tokens.tag[first - 1], "JJ", "VBN", "VBG") & ~tokens.opens_sentence[first]
    led &= ~units.joined[first + 1]
    start = first[led] - 1
    triples = tokens.words.take(tokens.word[ranges(start, np.full(len(start), 3))])
    chances = bracketer.chance_of_left(Words.of(triples), windows_of_three(len(start)))
    led[led] = chances > ADJECTIVE_JOINS
    units.joined[first[led]] = True
    return led


def _is_in_sentence_case(tokens: Tokens) -> Bools:
    """Which tokens share a sentence with a lower-case noun, as none in Title Case does."""
    lower = _matching(tokens, "^[a-z]+$") & has_tag(tokens.tag, *NOUNS)
    return (np.bincount(tokens.sentence, lower) > 0)[tokens.sentence]


def _spelling(
    tokens: Tokens, places: Ints, offsets: Ints, units: _Units, in_sentence_case: Bools
) -> pa.StringArray:
    """These words with a singular head, and no capital that a title or a full stop explains."""
    word = tokens.word[places]
    shows_case = in_sentence_case[places] & ~tokens.opens_sentence[places]
    after = tokens.word[np.minimum(places + 1, len(tokens) - 1)]
    is_genus = np.roll(units.joined[places], -1) & matches(tokens.words, _LATIN_ENDING)[after]
    is_genus &= has_tag(tokens.tag[places], *NOUNS, "FW")
    capitalised = matches(tokens.words, _CAPITALISED)[word] & ~shows_case & ~is_genus
    words = rewrite(tokens.words.take(word), capitalised, pc.ascii_lower)
    is_head = np.zeros(len(places), bool)
    is_head[offsets[1:] - 1] = True
    return rewrite(words, is_head & has_tag(tokens.tag[places], "NNS"), singulars)
