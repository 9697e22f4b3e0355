"""Finds where sentences end, and gives abbreviations their full stops back."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, among, matches
from medsift.text.stop_words import STOP_WORDS
from medsift.text.tokens import Tokens

_NEVER_LAST = r"(?i:e\.g|i\.e|vs|cf|viz|approx|figs?)|Drs?|Mrs?|Prof|St|ca|cv|pv|var|subsp|ssp"
_SELDOM_LAST = r"al|etc|spp?|nov|resp|Inc|Ltd|Corp|Jr|Heynh|([A-Za-z]{1,2}\.)+[A-Za-z]"
_BEFORE_NUMBER = r"[Nn]os?|[Vv]ol|pp?|[Rr]efs?|[Ee]qs?|Tab|Suppl|Chem|Biol|Sci|Res|Acad|Biochem"
_FUNCTION_WORD = "|".join(sorted(STOP_WORDS))
_SENTENCE_OPENER = "|".join(sorted(word.capitalize() for word in STOP_WORDS))
_CLOSER = r"""[)\]"'’”]"""


def split_sentences(tokens: Tokens) -> Tokens:
    """Refine tokens whose only sentence breaks so far are those between paragraphs."""
    is_stop = among(tokens.words, [".", "?", "!"])
    stops = np.flatnonzero(is_stop.take(tokens.word) & ~tokens.opens_sentence)
    stops = stops[~np.append(tokens.opens_sentence, True)[stops + 1]]
    abbreviates = _abbreviates(tokens, stops)
    opens_sentence = tokens.opens_sentence.copy()
    opens_sentence[_next_sentences(tokens, stops[~abbreviates])] = True
    return _attach(replace(tokens, opens_sentence=opens_sentence), stops[abbreviates])


class _Neighbours:
    """The tokens at some positions, to be tested once per distinct word."""

    def __init__(self, tokens: Tokens, positions: Ints) -> None:
        encoded = pc.dictionary_encode(tokens.word[positions])
        self._words, self._place = tokens.words.take(encoded.dictionary), encoded.indices.to_numpy()

    def match(self, pattern: str) -> Bools:
        found: Bools = matches(self._words, f"^(?:{pattern})$").take(self._place)
        return found


def _abbreviates(tokens: Tokens, stops: Ints) -> Bools:
    """Which of these stops, none first or last in its paragraph, end an abbreviation."""
    earlier, before, stop, after = (_Neighbours(tokens, stops + step) for step in (-2, -1, 0, 1))
    # "abi1" and "mRNA" may open a sentence; a plain lower-case word hardly does.
    runs_on = after.match("[a-z]{2,}(-[a-z]+)*|a|[,;:]")
    opener = after.match(_SENTENCE_OPENER) & tokens.spaced[stops + 1]
    # An initial follows no noun: "of E. Coli" and "by J. Smith", but "vitamin D. Patients".
    opens_name = tokens.opens_sentence[stops - 1] | earlier.match(f"(?i:{_FUNCTION_WORD})|[(.]")
    initial = before.match("[A-Z]") & (
        after.match(f"{_CLOSER}|[(]") | opens_name & after.match("[A-Z][A-Za-z]*") & ~opener
    )
    abbreviation = (
        before.match(_NEVER_LAST)
        | before.match(_SELDOM_LAST) & ~opener
        | before.match(_BEFORE_NUMBER) & after.match(r"\d.*")
        | before.match("[A-Za-z][a-z]{0,3}") & runs_on
        | before.match("[A-Za-z]+") & after.match("[,;:]")
        | initial
    )
    return abbreviation & stop.match(r"\.") & ~tokens.spaced[stops]


def _next_sentences(tokens: Tokens, stops: Ints) -> Ints:
    """The first token of the sentence after each stop, past any closing brackets and quotes."""
    starts = stops + 1
    for _ in range(2):
        starts = starts + (_Neighbours(tokens, starts).match(_CLOSER) & ~tokens.spaced[starts])
        starts = starts[starts < len(tokens)]
    return starts[~_Neighbours(tokens, starts).match(rf"[.,;:?!)\]]|{_FUNCTION_WORD}")]


def _attach(tokens: Tokens, stops: Ints) -> Tokens:
    """Join each of these full stops to the token before it."""
    bare, place = np.unique(tokens.word[stops - 1], return_inverse=True)
    dotted = pc.binary_join_element_wise(tokens.words.take(bare), ".", "")
    word = tokens.word.copy()
    word[stops - 1] = len(tokens.words) + place
    documents = np.searchsorted(np.cumsum(tokens.lengths), stops, side="right")
    keep = np.ones(len(tokens), bool)
    keep[stops] = False
    return Tokens(
        ids=tokens.ids,
        lengths=tokens.lengths - np.bincount(documents, minlength=len(tokens.ids)).astype(np.int32),
        words=pa.concat_arrays([tokens.words, dotted]),
        word=word[keep],
        start=tokens.start[keep],
        spaced=tokens.spaced[keep],
        opens_sentence=tokens.opens_sentence[keep],
        tag=tokens.tag[len(stops) :],
    )
