"""Places in a text where a definition may stand, and the ways to read each."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

from medsift.acronyms.short_forms import is_short_form, is_symbol

REACH = 160  # The longest long form, in characters.


class Layout(IntEnum):
    BRACKETED = 0  # long form (SF)
    UNSPACED = 1  # long form(SF)
    FIRST_ITEM = 2  # long form (SF; other things)
    LAST_ITEM = 3  # long form (other things; SF)
    COORDINATED = 4  # long form and other form (SF and OF)
    REVERSED = 5  # SF (long form)
    APPOSED = 6  # (long form, SF)
    GLOSSARY = 7  # SF, long form;


class Candidate(NamedTuple):
    """A short form, and a stretch of text whose ending may be its long form."""

    layout: Layout
    site: int  # Where the short form starts in the text. Candidates of one site compete.
    short: str
    phrase: str  # The stretch, with any words that belong to another short form blanked.
    stop: int  # Where the stretch ends in the text.


_PLAINER = {"[": "(", "]": ")", "?": "\n", "!": "\n", "\r": "\n", "\t": " "}
_PLAINER |= dict.fromkeys("\u00a0\u2002\u2005\u2009\u200a\u202f", " ")
# Before a small letter, a stop after a short word is no sentence's end: "E. coli", "pv. tomato".
_FULL_STOP = re.compile(
    r"\. (?:(?=[^a-z])(?<!\bSt\. )(?<!\b[cp]v\. )|(?<=[\w)]{4}\. )(?<!subsp\. ))"
)
_STATISTIC = r"[nNpPr] ?[=<>]|[\W\d]++(?<=\))"
_NESTED = r"(?:[^()\n]++|\((?:[^()\n]++|\([^()\n]*+\))*+\))++"
_BRACKET = re.compile(rf"\((?!{_STATISTIC})(?=({_NESTED})[)\n])")
_ITEM_BORDER = re.compile(r"([;,:] (?:or )?| ?= ?|;(?!\d)| or )")
_CONJUNCTION = re.compile(r",? (?:and/or|and|or) |[,;] ")
_RESPECTIVELY = re.compile(r",? respectively.*")
_ITEM = re.compile(
    r" *(?:(?:here(?:in)?(?:after)?|henceforth|also|so-called|called|termed|named|designated"
    r"|known|abbreviated|referred|denoted|as|to|or),? )*[\"'‘“]?"
)
_WORDS = re.compile(r"[a-z]{4}|[A-Z]{5}")
_GLOSSARY_HINT = re.compile(r"; [^\s,;]{2,12}(?:[,:]| =) [^;\n]{4,100}(?:;|$)", re.MULTILINE)
_GLOSSARY_ENTRY = re.compile(
    r"(?:^|[;:] )([^\s,;]{2,12})(?:[,:]| =) ([^;:\n]{4,100}?)(?=;|\.?$)", re.MULTILINE
)


def find_candidates(written: str) -> Iterator[Candidate]:
    """Every reading of every bracket and glossary entry. None reaches past its sentence."""
    text = _plain(written)
    for bracket in _BRACKET.finditer(text):
        inside, start = bracket[1], bracket.end()
        if len(inside) > 2 * REACH:
            continue
        line = text[start - REACH if start > REACH else 0 : start - 1].rpartition("\n")[2]
        before = line.rstrip(' ,"”')
        stop = start - 1 - len(line) + len(before)
        spaced = len(before) < len(line)
        if not is_short_form(inside):
            yield from _listed(inside, start, before, stop)
        elif spaced and not _is_label(inside, text):
            yield Candidate(Layout.BRACKETED, start, inside, before, stop)
        elif is_symbol(inside):
            yield Candidate(Layout.UNSPACED, start, inside, before, stop)
        if len(inside) > 4 and _WORDS.search(inside):
            yield from _reversed(inside, start, before, stop)
    if _GLOSSARY_HINT.search(text):
        for entry in _GLOSSARY_ENTRY.finditer(text):
            if is_symbol(entry[1]) and _WORDS.search(entry[2]):
                yield Candidate(Layout.GLOSSARY, entry.start(1), entry[1], entry[2], entry.end(2))


def _plain(text: str) -> str:
    """The text at the same offsets, with one kind of bracket and space, and a sentence a line."""
    for char, plainer in _PLAINER.items():
        if char in text:
            text = text.replace(char, plainer)
    return _FULL_STOP.sub(".\n", text)


def _is_label(inside: str, text: str) -> bool:
    """Whether this is one of "(A)", "(B)" and so on."""
    return inside in "ABCDEF" and "(A)" in text and "(B)" in text


def _reversed(inside: str, start: int, before: str, stop: int) -> Iterator[Candidate]:
    short = before.rpartition(" ")[2].lstrip('("“')
    if is_symbol(short):
        item = inside.partition("; ")[0].rstrip(' "”')
        for phrase in dict.fromkeys([item, item.partition(", ")[0]]):
            yield Candidate(Layout.REVERSED, stop - len(short), short, phrase, start + len(phrase))


def _listed(inside: str, start: int, before: str, stop: int) -> Iterator[Candidate]:
    """Readings of a bracket that holds more than a short form."""
    parts = _ITEM_BORDER.split(inside)  # Items, with their borders between them.
    places = list(accumulate(map(len, parts), initial=start))
    for at in range(0, len(parts), 2):
        introduction = _ITEM.match(parts[at]).end()  # type: ignore[union-attr]
        site, short = places[at] + introduction, parts[at][introduction:].rstrip(" \"'’”")
        is_last = at + 1 == len(parts)
        if at == 0 and is_short_form(short) and (len(short) > 1 or "=" not in inside[:3]):
            yield Candidate(Layout.FIRST_ITEM, site, short, before, stop)
        if not is_symbol(short):
            continue
        if at and is_last:
            yield Candidate(Layout.LAST_ITEM, site, short, before, stop)
        if at and _WORDS.search(parts[at - 2]):
            yield Candidate(Layout.APPOSED, site, short, parts[at - 2], places[at - 1])
        if not is_last and _WORDS.search(parts[at + 2]):
            yield Candidate(Layout.GLOSSARY, site, short, parts[at + 2], places[at + 3])
    if (len(parts) > 1 or " and" in inside) and (" and" in before or " or " in before):
        yield from _coordinated(inside, start, before, stop)


def _coordinated(inside: str, start: int, before: str, stop: int) -> Iterator[Candidate]:
    """Pair the n-th short form with the n-th conjunct, alone or with the words they share."""
    shorts = _CONJUNCTION.split(_RESPECTIVELY.sub("", inside))
    if not all(map(is_symbol, shorts)):
        shorts = _CONJUNCTION.split(inside.partition("; ")[0])
    if len(shorts) < 2 or not all(map(is_symbol, shorts)):
        return
    borders = list(_CONJUNCTION.finditer(before))[1 - len(shorts) :]
    if len(borders) != len(shorts) - 1 or borders[-1][0] in (", ", "; "):
        return
    starts = [0, *(border.end() for border in borders)]
    stops = [*(border.start() for border in borders), len(before)]
    head = before.find(" ", starts[-1])  # "heavy and light| chains"
    stem = max(before.rfind(gap, 0, stops[0]) for gap in " -")  # "interleukin| 1 and 2"
    site = start
    for short, first, last in zip(shorts, starts, stops, strict=True):
        phrases = [before[first:last].rjust(last)]
        if last < head:
            phrases.append(phrases[0].ljust(head) + before[head:])
        if 0 < stem < first:
            phrases.append(before[:stem].ljust(first) + before[first:last])
        site = start + inside.index(short, site - start)
        for phrase in phrases:
            end = stop - len(before) + len(phrase)
            yield Candidate(Layout.COORDINATED, site, short, phrase, end)
        site += len(short)
