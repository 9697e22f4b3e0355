"""Places in a text where a definition may stand, and the ways to read each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import Any

import numpy as np

from medsift.annotation.acronyms.short_forms import (
    has_words,
    is_short_form,
    is_symbol,
    may_stand_for,
)
from medsift.core.arrays import Ints, owners

REACH = 160  # The longest long form, in characters.


class Layout(IntEnum):
    BRACKETED = 0  # long form (SF)
    UNSPACED = 1  # long form(SF)
    MEASURED = 2  # long form (SF = 1.5)
    FIRST_ITEM = 3  # long form (SF; other things)
    LAST_ITEM = 4  # long form (other things; SF)
    COORDINATED = 5  # long form and other form (SF and OF)
    REVERSED = 6  # SF (long form)
    APPOSED = 7  # (long form, SF)
    GLOSSARY = 8  # SF, long form;


@dataclass(frozen=True)
class Candidates:
    """Columns of short forms, each with a stretch of text whose ending may be its long form."""

    row: Ints  # The text's number.
    layout: Ints
    site: Ints  # Where the short form starts in the text. Candidates of one site compete.
    short: list[str]
    phrase: list[str]  # The stretch, with any words that belong to another short form blanked.
    stop: Ints  # Where the stretch ends in the text.


_Reading = tuple[Layout, int, str, str, int]  # A candidate without its row.

_PLAINER = {
    char: plain
    for plain, chars in {
        "(": "[{（［【",
        ")": "]}）］】",
        "\n": "?!\r",
        " ": "\t\u00a0\u2002\u2005\u2009\u200a\u202f",
    }.items()
    for char in chars
}
_PLAINER_ASCII = list(filter(str.isascii, _PLAINER))
# Before a small letter, a stop after a short word is no sentence's end: "E. coli", "pv. tomato".
_FULL_STOP = re.compile(
    r"\. (?:(?=[^a-z])(?<!\bSt\. )(?<!\b[cp]v\. )|(?<=[\w)]{4}\. )(?<!subsp\. ))"
)
_STATISTIC = r"[nNpPr] ?[=<>]|[^A-Za-z()\n]*+\)|95% ?CI"
# The counts keep the time linear in a text of brackets that never close.
_NESTED = r"(?:[^()\n]{1,300}+|\((?:[^()\n]{1,99}+|\([^()\n]{0,99}+\)){0,9}+\)){1,19}+"
_BRACKET = re.compile(rf"\((?!{_STATISTIC})(?= ?+({_NESTED})[)\n])")
_PHRASE_END = re.compile(r"(?: \([^()]{5,}\)|(?<=[a-z])['’])$")  # "catalase (EC 1.11.1.6) (CAT)"
_ITEM_BORDER = re.compile(r"([;,:] (?:or )?|= ?|;(?!\d)| (?:or |= ?))")
_ITEM = re.compile(
    r" *+(?:(?:here(?:in)?(?:after)?|henceforth|also|so-called|called|termed|named|designated"
    r"|known|abbreviated|referred|denoted|as|to|or),? )*+[\"'‘“]?+"
    r"([^A-Za-z ]{0,9}+[A-Za-z][^ ]*?(?: [^ ]+?){0,2}?)[ \"'’”]*"
)
_NUMBER = re.compile(r" *[-−]?[\d.]+(?![\w,-]*[A-Za-z])")
_LAST_NUMBER = re.compile(r"(\d+)[A-Za-z]?$")
_CONJUNCTION = re.compile(r",? (?:and/or|and|or) |[,;] ")
_ADDRESS = re.compile(r", (?:[A-Z][a-z]+\.? ?)+, (?:[A-Z]{2}|(?:[A-Z]{2}, )?USA)$")  # A supplier's.
_RESPECTIVELY = re.compile(r",? respectively.*")
_ENTRY = r"([^\s,;]{2,12})(?:[,:]| =) ([^;:\n]{4,100}?)(?=;|\.?$)"
_LATER_ENTRY = re.compile(f"; {_ENTRY}", re.MULTILINE)
_ANY_ENTRY = re.compile(f"(?:^|[;:] ){_ENTRY}", re.MULTILINE)


def find_candidates(texts: Iterable[str]) -> Candidates:
    """Every reading of every bracket and glossary entry. None reaches past its sentence."""
    fields: list[Any] = []  # End to end, since many small tuples keep the garbage collector busy.
    ends = [0]
    for text in texts:
        fields += chain.from_iterable(_readings(_plain(text)))
        ends.append(len(fields) // 5)
    layout, site, stop = (np.array(fields[at::5], np.int32) for at in (0, 1, 4))
    return Candidates(owners(np.diff(ends)), layout, site, fields[2::5], fields[3::5], stop)


def _readings(text: str) -> Iterator[_Reading]:
    for bracket in _BRACKET.finditer(text):
        opening, start, inside = bracket.start(), bracket.start(1), bracket[1].rstrip()
        line = text[opening - REACH if opening > REACH else 0 : opening].rpartition("\n")[2]
        if len(line) == REACH:
            line = line.partition(" ")[2]  # Its first word may have been cut.
        before = line.rstrip(' ,"”')
        spaced = len(before) < len(line)
        if before.endswith((")", "'", "’")):
            before = _PHRASE_END.sub("", before)
        stop = opening - len(line) + len(before)
        if not is_short_form(inside):
            yield from _listed(inside, start, before, stop)
        elif spaced and not _is_label(inside, text, start):
            yield Layout.BRACKETED, start, inside, before, stop
        elif is_symbol(inside) and has_words(before[-20:]):
            yield Layout.UNSPACED, start, inside, before, stop
        if len(inside) > 5 and spaced and has_words(inside):
            short = before.rpartition(" ")[2].lstrip('("“')
            if may_stand_for(short, inside):
                yield from _reversed(short, stop - len(short), inside, start)
    yield from _glossary(text)


def _plain(text: str) -> str:
    """The text at the same offsets, with one kind of bracket and space, and a sentence a line."""
    for char in _PLAINER_ASCII if text.isascii() else _PLAINER:
        if char in text:
            text = text.replace(char, _PLAINER[char])
    return _FULL_STOP.sub(".\n", text)


def _is_label(inside: str, text: str, start: int) -> bool:
    """Whether this is one of "(A)", "(B)" and so on."""
    if len(inside) > 1 or inside not in "ABCDEF":
        return False
    nearby = text[max(0, start - 1000) : start + 1000]
    return "(A)" in nearby and "(B)" in nearby


def _reversed(short: str, site: int, inside: str, start: int) -> Iterator[_Reading]:
    item = inside.partition("; ")[0].rstrip(' "”')
    for phrase in dict.fromkeys([item, item.partition(", ")[0]]):
        if may_stand_for(short, phrase):
            yield Layout.REVERSED, site, short, phrase, start + len(phrase)


def _glossary(text: str) -> Iterator[_Reading]:
    if ";" in text and any(may_stand_for(*entry) for entry in _LATER_ENTRY.findall(text)):
        for entry in _ANY_ENTRY.finditer(text):
            if may_stand_for(entry[1], entry[2]):
                yield Layout.GLOSSARY, entry.start(1), entry[1], entry[2], entry.end(2)


def _listed(inside: str, start: int, before: str, stop: int) -> Iterator[_Reading]:
    """Readings of a bracket that holds more than a short form."""
    parts = _ITEM_BORDER.split(inside)  # Items, with their borders between them.
    for at in range(0, len(parts), 2):
        item = _ITEM.fullmatch(parts[at])
        if not item or not is_short_form(item[1]):
            continue
        place = start + len("".join(parts[:at]))
        site, short = place + item.start(1), item[1]
        following = parts[at + 2] if at + 1 < len(parts) else ""
        if at == 0 and (layout := _leading_layout(short, following)):
            yield layout, site, short, before, stop
        if at and not following and _may_close_a_list(short, parts[at - 2], inside):
            yield Layout.LAST_ITEM, site, short, before, stop
        if at and may_stand_for(short, parts[at - 2]):
            yield Layout.APPOSED, site, short, parts[at - 2], place - len(parts[at - 1])
        if following and may_stand_for(short, following):
            end = place + len("".join(parts[at : at + 3]))
            yield Layout.GLOSSARY, site, short, following, end
    if (len(parts) > 1 or " and" in inside) and (" and" in before or " or " in before):
        yield from _coordinated(inside, start, before, stop)


def _leading_layout(short: str, following: str) -> Layout | None:
    """How to read a bracket's first item. "(mean, 4)" and "(t = 2.1)" define nothing."""
    if _are_siblings(short, following):
        return None
    if _NUMBER.match(following):
        return Layout.MEASURED if is_symbol(short) else None
    return Layout.FIRST_ITEM if len(short) < 4 or is_symbol(short) else None


def _may_close_a_list(short: str, previous: str, inside: str) -> bool:
    return is_symbol(short) and not _are_siblings(short, previous) and not _ADDRESS.search(inside)


def _are_siblings(short: str, other: str) -> bool:
    """Whether two items are numbered members of a family, as in "kinases (CDK1, CDK2)"."""
    return short[:1] == other[:1] and all(_LAST_NUMBER.search(each) for each in (short, other))


def _coordinated(inside: str, start: int, before: str, stop: int) -> Iterator[_Reading]:
    """Pair the n-th short form with the n-th conjunct, alone or with the words they share."""
    shorts = _CONJUNCTION.split(_RESPECTIVELY.sub("", inside))
    if not all(map(is_symbol, shorts)):
        shorts = _CONJUNCTION.split(inside.partition("; ")[0])
    if len(shorts) < 2 or not all(map(is_symbol, shorts)):
        return
    borders = list(_CONJUNCTION.finditer(before))[1 - len(shorts) :]
    if len(borders) != len(shorts) - 1 or borders[-1][0] in (", ", "; "):
        return
    if before.count("(", borders[0].start()) != before.count(")", borders[0].start()):
        return  # The conjunction is inside an earlier bracket.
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
        number = _LAST_NUMBER.search(short)
        for phrase in phrases:
            if not number or number[1] in phrase[-40:]:
                end = stop - len(before) + len(phrase)
                yield Layout.COORDINATED, site, short, phrase, end
        site += len(short)
