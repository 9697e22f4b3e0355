"""Finds the places in a text where a gene may be named."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.names import GeneNames
from medsift.annotation.genes.spelling import GREEK, is_word, strings_of, word_hashes
from medsift.core.arrays import Bools, Ints, among, find, matches, ranges, rewrite
from medsift.ontology.lexicon import find_names
from medsift.text.stop_words import STOP_WORDS
from medsift.text.tokens import Tokens
from medsift.text.transliteration import transliterate

LONGEST = 7  # Pieces of a name matched by its loose key, fillers aside.
LIST_LENGTH = 48  # Pieces.

_FUNCTION_WORDS = STOP_WORDS | {word.title() for word in STOP_WORDS - {"i"}}
_SPECIES_PREFIX = r"^([A-Z][a-z]{1,2}|[hmrdxyz]|hs|hu|rh|zf)$"
_BEFORE = r"^(|(?i:p|pro|delta|anti|amir)|s[ih]?|35S|GFP)$"
_AFTER = (
    r"^(|p|(?i:delta|pro|ox|oe|ko|rnai|ts|fl|flox|null|hi|high|lo|low)|[A-Z]\d+[A-Z]|delta\w+)$"
)
_MUTANTS = r"^([a-z]{2,6}\d{1,3}[a-z]?|[a-z]{3}[A-Z]|\d+)*$"  # The cry2 of cry1cry2.
_SIGNS = (",", "/", "[.;:_]", r"[^\pL\pN\s,/.;:_()'-]")  # A spelling may not add any of these.

_GREEK = "|".join(GREEK) + "|[αβγδεζ]"
_ITEM = rf"\d{{1,2}}(?:[.;]\d+)?[A-Za-z]?|(?:{_GREEK})\d?|I[IVX]+|VI+|[A-Z]\d?"
_SIBLING = re.compile(rf"(?:/-?|, ?-?|,? (?:and|or) -?)({_ITEM})(?![\w%°]|\.\d)")
_SERIES = re.compile(
    r"(?P<stem>\w+[A-Za-z]-?)(?P<low>\d\d?)\t(?:(?<=[A-Z]\d\t)[-–]|(?:[-–]| to )(?P=stem)| to -)"
    r"(?P<high>\d\d?)(?![\w%.-]*\w)"
)
_QUANTITY = re.compile(r"[ -](?:[mnµμu]?[Mg]|h|min|days?|hours?|weeks?|fold|other|more|of)\b")


class Candidates(NamedTuple):
    """A *form* is one spelling of a name, with its affixes."""

    places: pd.DataFrame  # form, first and stop (pieces, with affixes), text and inside_loose.
    forms: pd.DataFrame  # name, written, prefix (a species', in lower case), marked and plural.
    readings: pd.DataFrame  # form and entry: the entries that each form can be a spelling of.


def find_candidates(pieces: Tokens, spelled: pa.StringArray, names: GeneNames) -> Candidates:
    """`spelled` is what each of `pieces.words` adds to a key. Places come in text order."""
    joined = _joined(pieces)
    found = _matches(pieces, spelled, names, joined)
    first, stop = found["first"].to_numpy(), found["stop"].to_numpy()
    borders = np.append(np.flatnonzero(~joined), len(pieces))
    left = borders[np.searchsorted(borders, first, "right") - 1]
    right = borders[np.searchsorted(borders, stop)]
    parts = [pieces.text(left, first), pieces.text(first, stop), pieces.text(stop, right)]
    label = pc.cast(found["name"].to_numpy(), pa.string())
    distinct = pc.dictionary_encode(pc.binary_join_element_wise(*parts, label, "\t"))
    forms, form = _forms(distinct.dictionary), distinct.indices.to_numpy()
    readings = _readings(forms, names)

    kept = np.flatnonzero(np.isin(form, readings["form"]))
    kept = kept[~_alleles(first[kept], stop[kept], form[kept], forms, readings, names)]
    is_loose = found["name"].to_numpy()[kept] >= names.first_loose
    hidden = _inside(first[kept], stop[kept], ~is_loose, or_equal=is_loose)
    inside_loose = _inside(first[kept], stop[kept], is_loose & ~hidden, or_equal=False)[~hidden]
    kept = kept[~hidden]
    # The name in "interleukin (IL)-6" starts inside the bracket.
    opened = matches(strings_of(forms["written"]), r"^[^(]*\)")[form[kept]]
    left = left[kept] - (opened & among(pieces.words, ["("])[pieces.word[left[kept] - 1]])
    places = pd.DataFrame({"form": form[kept], "first": left, "stop": right[kept]}).assign(
        text=pieces.text(left, right[kept]).to_pandas(), inside_loose=inside_loose
    )
    places, forms, readings = _with_siblings(Candidates(places, forms, readings), pieces, names)
    used, places["form"] = np.unique(places["form"], return_inverse=True)
    readings = readings.assign(
        form=find(readings["form"].to_numpy(np.int64), used.astype(np.int64))
    )
    return Candidates(places, forms.iloc[used].reset_index(drop=True), readings.query("form >= 0"))


def _joined(pieces: Tokens) -> Bools:
    """Per piece: it goes on from the one before, in one run of letters and digits."""
    alnum = matches(pieces.words, r"[\pL\pN∆]")[pieces.word]
    joined: Bools = alnum & np.roll(alnum, 1) & ~pieces.spaced & ~pieces.opens_sentence
    return joined


def _matches(
    pieces: Tokens, spelled: pa.StringArray, names: GeneNames, joined: Bools
) -> pd.DataFrame:
    """Every match by key or loose key, in text order and the longest first."""
    first, stop, entry = find_names(replace(pieces, words=spelled), names.lexicon)
    name = names.lexicon.target[entry]
    # Function words are most of the matches, and never start a name.
    function_word = among(pieces.words, _FUNCTION_WORDS)[pieces.word[first]]
    alone = ~np.append(joined, False)[first + 1] & (
        (stop == first + 1) | np.append(pieces.spaced, False)[first + 1]
    )
    # Nor do they end one: "CtBP1 as" is not CTBP1-AS.
    trails = among(pieces.words, {word for word in STOP_WORDS if len(word) > 1})[pieces.word]
    kept = ~(function_word & alone) & ~((trails & pieces.spaced)[stop - 1] & (stop > first + 1))
    exact = pd.DataFrame({"first": first[kept], "stop": stop[kept], "name": name[kept]})
    found = pd.concat([exact, _loose_matches(pieces, spelled, names, joined)], ignore_index=True)
    return found.iloc[np.lexsort((found["name"], -found["stop"], found["first"]))]


def _loose_matches(
    pieces: Tokens, spelled: pa.StringArray, names: GeneNames, joined: Bools
) -> pd.DataFrame:
    """Runs of words that some name has, which pass over fillers, hyphens and slashes."""
    hashes = word_hashes(spelled)
    skipped = (hashes == 0) & matches(pieces.words, r"^(\pL|[-/‐‑–]$)")
    words = is_word(spelled)
    known = (hashes != 0) & ~among(pieces.words, _FUNCTION_WORDS - {"A"})
    known &= ~words | (names.profiles.find(spelled) >= 0)
    places = np.flatnonzero(~skipped[pieces.word])
    word, sentence = pieces.word[places], pieces.sentence[places]
    goes_on = np.append(known[word[1:]] & (sentence[1:] == sentence[:-1]), False)
    ends_word = ~np.append(joined, False)[places + 1]

    opens = known & ~among(pieces.words, ["A"])
    first = last = np.flatnonzero(opens[word] & ~joined[places])
    key, has_word = hashes[word[first]], words[word[first]]
    grown = []
    for _ in range(LONGEST):
        whole = has_word & ends_word[last]
        grown.append((places[first[whole]], places[last[whole]] + 1, key[whole]))
        alive = np.flatnonzero(goes_on[last])
        first, last = first[alive], last[alive] + 1
        key, has_word = key[alive] + hashes[word[last]], has_word[alive] | words[word[last]]
    first, stop, key = map(np.concatenate, zip(*grown, strict=True))
    name = names.find_loose(key)
    first, stop, name = first[name >= 0], stop[name >= 0], name[name >= 0]
    # The numeral in "class I" is no part of the name after it.
    numbered = among(pieces.words, ["class", "group", "clade"])[pieces.word[first - 1]]
    # One plain word is a name only as listed: "binding" is not "binding protein".
    kept = (stop > first + 1) | matches(pieces.words, "^[A-Z]{2}|in$")[pieces.word[first]]
    kept &= ~numbered
    return pd.DataFrame({"first": first[kept], "stop": stop[kept], "name": name[kept]})


def _ascii(strings: pa.StringArray) -> pa.StringArray:
    def plain(some: pa.StringArray) -> pa.StringArray:
        return pa.array(map(transliterate, some.to_pylist()), pa.string())

    return rewrite(strings, ~np.asarray(pc.string_is_ascii(strings)), plain)


def _forms(labels: pa.StringArray) -> pd.DataFrame:
    """`labels` hold the start of the word, the match, the rest of the word, and the name.

    A form whose affixes no gene takes gets the name -1.
    """
    cells = pc.split_pattern(_ascii(labels), "\t")
    before, written, after, name = (pc.list_element(cells, place) for place in range(4))
    bare = matches(before, "^$") & matches(after, "^$")
    mutants = matches(written, r"^([a-z]+\d[a-z\d]*|[a-z]{3}[A-Z])$") & ~matches(after, r"^\d")
    mutants &= matches(before, _MUTANTS) & matches(after, _MUTANTS)
    mutants &= ~(matches(before, "[A-Z]$") & matches(written, r"^[a-z]{2}\d"))  # Not avrRpt2.
    mutants &= ~matches(before, r"^\d") & matches(written, "^[a-z]{2}")
    symbol = matches(written, r"[A-Za-z]{2}.*\d|^[A-Z].{2}") | among(after, ["delta"])
    symbol |= matches(written, "^[A-Z]{2}$") & matches(before, "..")
    species = matches(before, _SPECIES_PREFIX) & matches(written, "^[A-Z]")
    species &= ~matches(before, _BEFORE)
    affixed = symbol & (species | matches(before, _BEFORE)) & matches(after, _AFTER)
    plural = symbol & among(after, ["s"]) & (species | matches(before, "^$"))
    possible = bare | mutants | affixed | plural
    return pd.DataFrame(
        {
            "name": np.where(possible, pc.cast(name, pa.int32()), -1),
            "written": written.to_pandas(),
            "prefix": pc.if_else(species & ~mutants, pc.ascii_lower(before), "").to_pandas(),
            "marked": ~bare & ~plural,
            "plural": plural | matches(written, "^[A-Z]{2,}s$"),
        }
    )


def _readings(forms: pd.DataFrame, names: GeneNames) -> pd.DataFrame:
    """Two strings of one key are spellings of each other unless the text adds a sign."""
    possible = np.flatnonzero(forms["name"] >= 0)
    name = forms["name"].to_numpy()[possible]
    counts = np.diff(names.offsets)[name]
    form, entry = np.repeat(possible, counts), ranges(names.offsets[name], counts)
    written, alias = strings_of(forms["written"], form), strings_of(names.entries["alias"], entry)
    written = pc.replace_substring_regex(written, r"(\d)[.;:_](\d)", r"\1-\2")
    fits = matches(written, r"^([A-Za-z]+\))?([^()]|\([^()]*\))*$")
    for sign in _SIGNS:
        fits &= ~matches(written, sign) | matches(alias, sign)
    return pd.DataFrame({"form": form[fits], "entry": entry[fits]})


def _alleles(
    first: Ints,
    stop: Ints,
    form: Ints,
    forms: pd.DataFrame,
    readings: pd.DataFrame,
    names: GeneNames,
) -> Bools:
    """In lower case, a name with a hyphen and a number is its allele: ft-1 is not FT1."""
    listed = strings_of(names.entries["alias"], readings["entry"].to_numpy())
    hyphenated = np.isin(forms.index, readings["form"][matches(listed, r"-\d+$")])
    allele = matches(strings_of(forms["written"]), r"^[a-z]{2,4}\d*-\d+$") & ~hyphenated
    found: Bools = allele[form]
    spans = first << 32 | stop
    found[found] = find(spans[found] - 2, spans[np.isin(first, first[found], kind="table")]) >= 0
    return found


def _inside(first: Ints, stop: Ints, outer: Bools, or_equal: Bools | bool) -> Bools:
    """Which ranges, in text order and the longest first, lie inside one that is marked `outer`."""
    reached = np.maximum.accumulate(np.append(0, np.where(outer, stop, 0)))[:-1]
    same = np.append(False, (first[1:] == first[:-1]) & (stop[1:] == stop[:-1]))[: len(first)]
    inside: Bools = (stop <= reached) & (~same | or_equal)
    return inside


def _with_siblings(found: Candidates, pieces: Tokens, names: GeneNames) -> Candidates:
    """Adds a place for each further name in a list such as PIN1/2. It starts with the list."""
    places, forms, _ = found
    stop = places["stop"].to_numpy()
    last = pieces.sentence_offsets[pieces.sentence[stop - 1] + 1]
    follows = among(pieces.words, ["/", ",", "and", "or", "-", "–", "to"])[
        pieces.word[np.minimum(stop, last - 1)]
    ]
    heads = np.flatnonzero(follows & (stop < last))
    lists = pieces.text(stop[heads] - 1, np.minimum(stop[heads] + LIST_LENGTH, last[heads]))
    listing = matches(lists, rf"^[\pL\pN]+(/|, ?|,? and |,? or )-?({_ITEM})([^\pL\pN]|$)")
    listing |= matches(lists, r"^\d+([-–]| to -?)(\d|\w+-?\d)")
    heads, lists = heads[listing], lists.filter(listing)
    ending = pieces.words.take(pieces.word[stop[heads] - 1]).to_pylist()
    written = forms["written"].iloc[places["form"].iloc[heads]].tolist()
    rows = [
        (head, *sibling)
        for head, name, end, text in zip(heads, written, ending, lists.to_pylist(), strict=True)
        for sibling in siblings(name, text[len(end) :])
    ]
    listed = pd.DataFrame(rows, columns=["head", "written", "list"])
    listed = listed.astype({"head": int, "written": str, "list": str})
    listed["name"] = names.find(strings_of(listed["written"]), True)
    listed = listed[listed["name"] >= 0]
    more_places = places.iloc[listed["head"]]
    more_forms = forms.iloc[more_places["form"]].assign(
        name=listed["name"].array, written=listed["written"].array
    )
    more_places = more_places.assign(
        form=len(forms) + np.arange(len(listed)), text=more_places["text"] + listed["list"].array
    )
    more_readings = _readings(more_forms, names)
    more_readings["form"] += len(forms)
    more_places = more_places[more_places["form"].isin(more_readings["form"])]
    return Candidates(
        pd.concat([places, more_places]).sort_index(kind="stable").reset_index(drop=True),
        pd.concat([forms, more_forms], ignore_index=True),
        pd.concat([found.readings, more_readings], ignore_index=True),
    )


def siblings(written: str, right: str) -> list[tuple[str, str]]:
    """The further names in PIN1/2, phyA/B, PIN1-4 or "PIN1, 2 and 3", with the list up to each."""
    found: list[tuple[str, str]] = []
    end = 0
    if series := _SERIES.match(f"{written}\t{right}"):
        numbers = range(int(series["low"]) + 1, int(series["high"]) + 1)
        listing = series[0].partition("\t")[2]
        return [(f"{series['stem']}{n}", listing) for n in numbers if 1 < len(numbers) < 10]
    while item := _SIBLING.match(right, end):
        end, slashed, new = item.end(), item[0][0] == "/", transliterate(item[1])
        name, replaced = re.subn(_ending(new, slashed), new, written)
        counts_something = not slashed and not found and _QUANTITY.match(right, end)
        if not replaced or counts_something:  # "PIN1 and 2 other genes"
            break
        found.append((name, right[:end]))
    return found


def _ending(item: str, slashed: bool) -> str:
    """The pattern of the part of a name that this item of its list replaces."""
    if item.startswith(GREEK):
        return rf"(?:{_GREEK})[ -]?\d$" if item[-1].isdigit() else f"(?:{_GREEK})$"
    if item[0].isalpha() and item[-1].isdigit():
        return rf"{item[0]}\d$"
    if item.isalpha():
        return "[A-Z]$" if slashed and len(item) == 1 else "(?<![A-Z])(?:[IVX]+|[A-Z])$"
    return r"\d+[.;]\d+$" if re.search("[.;]", item) else r"\d+[A-Za-z]?$"
