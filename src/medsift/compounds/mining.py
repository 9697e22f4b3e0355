"""Finds and counts the two-noun compounds of a tagged corpus (Rosario and Hearst 2001).

A compound is a run of exactly two nouns in one sentence. A pair inside a longer run is not one,
since the run's bracketing is unknown: "lung cancer cell" holds no "cancer cell" for certain.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.accounting import Tally
from medsift.core.arrays import Bools, Ints, matches, rewrite
from medsift.core.database import connect
from medsift.core.progress import progress
from medsift.jobs.token_store import read_tokens
from medsift.text.plurals import singulars
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens

OCCURRENCE = pa.schema(
    [(name, pa.string()) for name in ("key", "modifier", "head", "document")]
    + [("shows_case", pa.bool_())]
)

# A word starts with a letter or a chemical locant ("5-HT") and has no stray punctuation.
_WORD = r"^(\d+(,\d+)*-?)?\pL[\pL\d\-‐/+']*$"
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
_CAPITALISED = r"^[A-Z][a-z]{2,}(-[A-Za-z][a-z]+)*$"

# Each compound takes its commonest spelling, above all where its case shows. In a tie, lower case
# sorts last and wins.
_COUNT = """
    WITH totals AS (
        SELECT key, count(*) AS count, count(DISTINCT document) AS documents,
               min(document) AS document
        FROM occurrences GROUP BY key
    ), spellings AS (
        SELECT key, modifier, head FROM occurrences GROUP BY key, modifier, head
        QUALIFY row_number() OVER (
            PARTITION BY key
            ORDER BY count_if(shows_case) DESC, count(*) DESC, modifier DESC, head DESC
        ) = 1
    )
    SELECT modifier, head, count, documents, document FROM totals JOIN spellings USING (key)
    ORDER BY count DESC, key
"""


def mine_compounds(
    tokens: list[Path], survivors: Path, mined: Path, tally: Path, workers: int = 1
) -> None:
    """Write the compounds of a corpus's token files, and the counts of what was left out."""
    counts = Tally("compound mining")
    shards = progress(read_tokens(tokens, survivors), "mining compounds", unit="shards")
    write_counts((find_compounds(shard, counts) for shard in shards), mined, workers)
    counts.write(tally)


def write_counts(occurrences: Iterable[pa.RecordBatch], path: Path, workers: int = 1) -> None:
    """One row per compound, most frequent first, with one document that holds it."""
    with connect(workers, path.parent) as database:
        database.from_arrow(OCCURRENCE.empty_table()).create("occurrences")
        for batch in occurrences:
            database.from_arrow(batch).insert_into("occurrences")
        database.sql(_COUNT).write_parquet(str(path))


def find_compounds(tokens: Tokens, tally: Tally) -> pa.RecordBatch:
    """One row per occurrence. Those that differ only in case or number share a `key`."""
    starts, lengths = _noun_runs(tokens)
    pairs = starts[lengths == 2]
    first = pairs[_are_words(tokens, pairs)]
    tally.keep("noun runs", len(first))
    tally.drop("noun runs", int((lengths > 2).sum()), "more than two nouns")
    tally.drop("noun runs", len(pairs) - len(first), "holds a number, unit, symbol or lone letter")

    head_shows_case = _is_in_sentence_case(tokens, first)
    shows_case = head_shows_case & ~tokens.opens_sentence[first]
    modifier = _spelling(tokens.words, tokens.word[first], shows_case)
    head = singulars(_spelling(tokens.words, tokens.word[first + 1], head_shows_case))
    key = pc.utf8_lower(pc.binary_join_element_wise(singulars(modifier), head, " "))
    document = tokens.ids.take(tokens.document[first])
    return pa.record_batch([key, modifier, head, document, shows_case], OCCURRENCE)


def _noun_runs(tokens: Tokens) -> tuple[Ints, Ints]:
    """The start and length of each unbroken run of nouns within a sentence."""
    noun = has_tag(tokens.tag, *NOUNS)
    continues = noun & np.roll(noun, 1) & ~tokens.opens_sentence
    starts = np.flatnonzero(noun & ~continues)
    ends = np.flatnonzero(noun & ~np.roll(continues, -1))
    return starts, ends - starts + 1


def _are_words(tokens: Tokens, first: Ints) -> Bools:
    """Which pairs are two words, unlike "mg protein", "24 hour period" and "group B"."""
    words = tokens.words
    lone_letter = matches(words, _LETTER) & ~matches(words, _CODE)
    word = matches(words, _WORD) & ~matches(words, _UNIT) & ~lone_letter
    modifier, head = tokens.word[first], tokens.word[first + 1]
    after_number = has_tag(tokens.tag[first - 1], "CD") & ~tokens.opens_sentence[first]
    measures = after_number & matches(words, _UNIT_AFTER_NUMBER)[modifier]
    usable: Bools = (word | matches(words, _NAMING_LETTER))[modifier] & ~measures & word[head]
    return usable


def _is_in_sentence_case(tokens: Tokens, places: Ints) -> Bools:
    """Which of these tokens share a sentence with a lower-case noun, as none in Title Case does."""
    lower = matches(tokens.words, "^[a-z]+$")[tokens.word] & has_tag(tokens.tag, *NOUNS)
    return np.isin(tokens.sentence[places], tokens.sentence[lower])


def _spelling(words: pa.StringArray, word: Ints, shows_case: Bools) -> pa.StringArray:
    """These words, without a capital that they may owe to a title or the start of a sentence."""
    capitalised = matches(words, _CAPITALISED)[word]
    return rewrite(words.take(word), capitalised & ~shows_case, pc.ascii_lower)
