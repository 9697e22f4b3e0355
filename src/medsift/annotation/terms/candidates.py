"""Every phrase of one shard that may be a term, nested ones too.

Nothing here depends on the rest of the corpus, so a shard is searched once, however the corpus
grows. Occurrences that are written alike share a *form*. What a form's acronyms stand for is left
open, and `Candidates.keys` settles it once the corpus's acronyms are known.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.acronyms.definitions import Fit, find_definitions
from medsift.annotation.acronyms.species import find_species
from medsift.annotation.terms.glossary import Acronyms, Glossary, Sites, find_sites
from medsift.annotation.terms.pairs import LINKS, Pairs, find_linked, find_rewordings, read_plainly
from medsift.annotation.terms.roles import CLOSING, Role, unwanted
from medsift.annotation.terms.runs import Context, Kind, Phrase, Runs
from medsift.annotation.terms.settings import TermSettings
from medsift.core.arrays import (
    Bools,
    Ints,
    among,
    any_of,
    encode,
    find,
    matches,
    offsets_of,
    owners,
    ranges,
)
from medsift.text.atoms import Phrases
from medsift.text.keys import Hashes, Keys, paired
from medsift.text.spans import token_ranges
from medsift.text.tags import has_tag
from medsift.text.tokeniser import tokenise
from medsift.text.tokens import Tokens
from medsift.text.transliteration import GREEK_LETTERS

_WHOLE_DEFINITION = np.uint8(Context.WHOLE | Context.DEFINES)


class Occurrences(NamedTuple):
    form: Ints
    first: Ints  # A token.
    length: Ints  # In tokens.
    context: Ints  # The flags of `Context`.

    def take(self, places: Ints) -> "Occurrences":
        return Occurrences._make(column.take(places) for column in self)


class Forms(NamedTuple):
    """Those found in runs, and then one for each definition."""

    kind: Ints
    literal: Hashes  # Its key with no acronym spelt out.
    example: Ints  # An occurrence, for each form found in runs.


class OpenForms(NamedTuple):
    """The forms that may hold a short form, and the runs of atoms to key them from."""

    form: Ints
    parts: Ints  # Six for each: see `Phrase`.
    atoms: Keys
    sites: Sites


class ShortForms(NamedTuple):
    """Each possible short form, once for each document that has it."""

    short: Hashes
    document: Ints


@dataclass(frozen=True)
class Candidates:
    occurrences: Occurrences
    forms: Forms
    open_forms: OpenForms
    short_forms: ShortForms
    definitions: Acronyms
    species: Acronyms  # Shortened names, which only vote in the corpus's lexicon.

    def keys(self, glossary: Glossary) -> tuple[Hashes, Bools]:
        """Each form's key, which its variants share, and whether it keeps its acronyms whole."""
        glossary = glossary.with_own(self.definitions)
        form, parts, atoms, sites = self.open_forms
        expanded, uncut = glossary.expand(atoms, sites)
        parts = parts.reshape(-1, 6)
        key, intact = self.forms.literal.copy(), np.ones(len(self.forms.kind), bool)
        key[form], intact[form] = _join(expanded, parts), True
        intact[form[np.flatnonzero(uncut.take(parts)) // 6]] = False
        key[len(self.forms.example) :] = self.definitions.long_keys(glossary).value
        return key, intact

    def nested(self, is_outer: Bools, is_inner: Bools) -> tuple[Ints, Ints]:
        """Pairs of chosen forms, of which the first holds the second. All are of one kind."""
        found, example = self.occurrences, self.forms.example
        outer = found.take(example.compress(is_outer[: len(example)]))
        inner = found.take(np.flatnonzero(is_inner.take(found.form)))  # They are in text order.
        stop = outer.first + outer.length
        before = offsets_of(np.bincount(inner.first, minlength=int(stop.max(initial=0))))
        counts = before.take(stop) - before.take(outer.first)
        within, holder = ranges(before.take(outer.first), counts), owners(counts)
        fits = np.flatnonzero((inner.first + inner.length).take(within) <= stop.take(holder))
        return outer.form.take(holder.take(fits)), inner.form.take(within.take(fits))

    def texts(self, tokens: Tokens, forms: Ints) -> pa.StringArray:
        """How each of these forms, given in rising order, is written."""
        example = self.forms.example
        found, defined = np.split(forms, [np.searchsorted(forms, len(example))])
        _, first, length, _ = self.occurrences.take(example.take(found))
        long_forms = self.definitions.table["meaning"].combine_chunks().take(defined - len(example))
        return pa.concat_arrays([tokens.text(first, first + length), long_forms])


@dataclass(frozen=True)
class Shard:
    """Some thousands of records with their candidates."""

    load_tokens: Callable[[], Tokens]  # Some passes over a corpus need no text.
    candidates: Candidates
    keep: Bools  # Per record: it is a document of the corpus, not a duplicate.
    years: Ints  # Per record; 0 if unknown.

    @classmethod
    def of_all(cls, tokens: Tokens, candidates: Candidates, years: Ints | None = None) -> "Shard":
        """Records that are all kept."""
        keep = np.ones(len(tokens.ids), bool)
        bare = partial(replace, replace(tokens))  # What one pass caches would double their size.
        return cls(bare, candidates, keep, 0 * keep if years is None else years)

    @classmethod
    def of(cls, documents: pa.RecordBatch, tokens: Tokens, settings: TermSettings) -> "Shard":
        """From documents with `title`, `abstract` and `year`, and their tagged tokens."""
        texts = documents["title"], documents["abstract"]
        found = find_candidates(tokens, find_definitions(*texts), find_species(*texts), settings)
        return cls.of_all(tokens, found, documents["year"].fill_null(0).to_numpy())

    @classmethod
    def empty(cls, settings: TermSettings) -> "Shard":
        none = pa.array([], pa.string())
        documents = pa.record_batch({"title": none, "abstract": none, "year": none.cast("int16")})
        return cls.of(documents, tokenise(none, none, none), settings)


def find_candidates(
    tokens: Tokens, definitions: pa.Table, species: pa.Table, settings: TermSettings
) -> Candidates:
    """`definitions` and `species` are these documents', with `row` a place in `tokens.ids`."""
    if not settings.acronyms:
        definitions, species = definitions.slice(0, 0), species.slice(0, 0)
    runs = Runs.of(tokens, settings)
    acronyms = Acronyms.of(definitions, settings.variants)
    defined = acronyms.in_documents()
    document = tokens.document.take(runs.position).take(runs.atoms.word)
    sites = find_sites(runs.atoms, document, defined)

    starts, stops = _find_plain(runs, settings.max_words)
    others = _find_others(runs, settings)
    sizes = [len(starts), *(len(each.starts) for each in others)]
    starts = np.concatenate([starts, *(each.starts for each in others)])
    stops = np.concatenate([stops, *(each.stops for each in others)])
    readings, has_site = _readings(runs, sites, defined)
    written = readings.join(starts, stops).value
    written[sizes[0] :] = paired(written[sizes[0] :], _links(runs, others))
    form, example = encode(written)
    kinds = [Kind.PLAIN, Kind.LINKED, *[Kind.REWORDED] * (len(others) - 1)]
    kind = np.repeat(np.array(kinds, np.uint8), sizes)

    plain, other = np.split(example, [np.searchsorted(example, sizes[0])])
    parts = np.concatenate(
        [
            read_plainly(runs, starts[plain], stops[plain], settings.variants),
            np.concatenate([each.parts for each in others]).take(other - sizes[0], axis=0),
        ]
    )
    atoms = _with_links(runs.atoms.keys, settings.variants)
    seen = offsets_of(has_site)
    is_open = np.flatnonzero(seen.take(stops.take(example)) > seen.take(starts.take(example)))

    context = runs.contexts(starts, stops) * (kind != Kind.REWORDED.value)
    first, stop = runs.position.take(starts), runs.position.take(stops - 1) + 1
    found = Occurrences(form, first.astype(np.int32), (stop - first).astype(np.uint8), context)
    meanings = definitions["meaning"].combine_chunks()
    is_wanted = ~unwanted(meanings, settings.stop_words)
    occurrences = _with_long_forms(runs, found, kind, len(example), definitions, is_wanted)
    forms = Forms(
        np.append(kind[example], np.where(is_wanted, Kind.DEFINED, Kind.REWORDED).astype("u1")),
        np.append(_join(atoms, parts), acronyms.long_keys().value),
        example.astype(np.int32),
    )
    return Candidates(
        occurrences,
        forms,
        _open_forms(runs, is_open, parts.take(is_open, axis=0), atoms, sites),
        _short_forms(sites),
        acronyms,
        Acronyms.of(species, settings.variants),
    )


def _find_plain(runs: Runs, max_words: int) -> tuple[Ints, Ints]:
    """The ranges of members that fit the pattern, in order of start and then of length."""
    opens, closes = any_of(runs.role, (Role.ADJECTIVE, Role.NOUN)), any_of(runs.role, CLOSING)
    fits = np.zeros((len(opens), max_words), bool)
    words = runs.tokens.words
    is_name = matches(words, r"\pL.|.\pL") & ~among(words, GREEK_LETTERS)
    fits[:, 0] = opens & closes & is_name.take(runs.tokens.word.take(runs.position))
    starts = np.flatnonzero(opens)
    for extra in range(1, max_words):
        starts = starts.compress(runs.linked[extra:].take(starts))
        fits[starts, extra] = closes[extra:].take(starts)
    cells = np.flatnonzero(fits)
    starts = cells // max_words
    stops = cells - starts * (max_words - 1) + 1
    if (prepositions := runs.role == Role.PREPOSITION.value).any():
        seen = offsets_of(prepositions)
        at_most_one = seen[stops] - seen[starts] <= 1
        return starts[at_most_one], stops[at_most_one]
    return starts, stops


def _find_others(runs: Runs, settings: TermSettings) -> list[Phrase]:
    """The linked phrases, and then the rewordings of each kind."""
    pairs = Pairs.of(runs)
    linked = find_linked(
        runs, pairs[np.arange(0)] if settings.pattern == "nouns" else pairs, settings.max_words
    )
    return [
        linked,
        *(find_rewordings(runs, pairs, settings.max_words) if settings.variants else []),
    ]


def _readings(runs: Runs, sites: Sites, defined: Hashes) -> tuple[Keys, Bools]:
    """Per member: all that decides its spelling and its key under any lexicon; if it has a site."""
    tokens, atoms = runs.tokens, runs.atoms
    in_document = paired(sites.short, sites.document)
    meaning = np.where(find(in_document, defined) >= 0, in_document, sites.short)
    sizes = sites.stop - sites.start
    within = ranges(np.zeros_like(sizes), sizes)
    atom = np.repeat(sites.start, sizes) + within
    member = atoms.word.take(atom)
    has_site = np.zeros(len(runs.role), bool)
    has_site[member] = True

    marks = paired(atoms.keys.value.take(atoms.offsets[:-1]), runs.role)  # "II" may be 2.
    np.add.at(marks, member, paired(paired(np.repeat(meaning, sizes), within), within))
    return Keys(
        paired(marks, _as_written(tokens, runs.position)), np.ones_like(runs.role)
    ), has_site


def _as_written(tokens: Tokens, places: Ints) -> Ints:
    return np.asarray(2 * tokens.word.take(places) + tokens.spaced.take(places) + 1)


def _links(runs: Runs, others: list[Phrase]) -> Hashes:
    """Per phrase: how it was found, and where and by which words its two runs are joined."""
    starts, middles = (np.concatenate([each[at] for each in others]) for at in (0, 1))
    way = owners(np.array([len(each.starts) for each in others])) + 1
    marks = paired(way.astype(np.uint64), middles - starts)
    for places in (runs.position[middles - 1] + 1, runs.position[middles] - 1):
        marks = paired(marks, _as_written(runs.tokens, places))
    return marks


def _with_links(atoms: Keys, variants: bool) -> Keys:
    links = _link_keys(variants)
    return Keys(np.append(atoms.value, links.value), np.append(atoms.length, links.length))


@cache
def _link_keys(variants: bool) -> Keys:
    return Phrases.as_ordered(pa.array(LINKS), variants).keys()


def _join(atoms: Keys, parts: Ints) -> Hashes:
    key = atoms.join(parts[:, 0], parts[:, 1])
    more = np.flatnonzero(parts[:, 3])
    some = parts.take(more, axis=0).T
    key.put(more, key[more] + atoms.join(some[2], some[3]) + atoms.join(some[4], some[5]))
    return key.value


def _open_forms(runs: Runs, form: Ints, parts: Ints, atoms: Keys, sites: Sites) -> OpenForms:
    """Only the runs that these forms are read from are kept, and then the atoms of the links."""
    run = np.cumsum(np.append(~runs.atoms.linked, np.arange(len(LINKS) + 1) == 0))
    is_used = np.zeros(run[-1] + 1, bool)
    is_used[run.take(parts[:, ::2])] = is_used[-1] = True
    is_kept = is_used.take(run[:-1])
    place = offsets_of(is_kept).astype(np.int32)
    sites = sites.take(np.flatnonzero(is_kept.take(sites.start)))
    sites = sites._replace(start=place.take(sites.start), stop=place.take(sites.stop))
    kept = atoms[np.flatnonzero(is_kept)]
    return OpenForms(form.astype(np.int32), place.take(parts).ravel(), kept, sites)


def _short_forms(sites: Sites) -> ShortForms:
    _, _, short, document = sites.take(np.flatnonzero(sites.document >= 0))
    _, first = encode(paired(short, document))
    return ShortForms(short.take(first), document.take(first))


def _with_long_forms(
    runs: Runs, found: Occurrences, kind: Ints, forms: int, definitions: pa.Table, wanted: Bools
) -> Occurrences:
    """Add each long form that fits no pattern, such as "spinal and bulbar muscular atrophy"."""
    tokens = runs.tokens
    places = {"start": definitions["long_start"], "end": definitions["long_end"]}
    numbered = replace(tokens, ids=pa.array(np.arange(len(tokens.ids), dtype=np.int32)))
    first, stop = token_ranges(numbered, pa.table({"document": definitions["row"], **places}))
    is_exact = (tokens.start[first] == places["start"].to_numpy()) & (stop - first < 64)
    is_exact &= np.asarray(pc.equal(tokens.text(first, stop), definitions["meaning"]))
    # "two-dimensional (2D)" and "intravenously (i.v.)" are no terms.
    is_noun = has_tag(tokens.tag[stop - 1], "NN", "NNS", "FW", "CD", "VBG")
    sound = np.flatnonzero(wanted & is_exact & is_noun)
    place = first[sound] << 8 | (stop - first)[sound]

    opens_one = np.zeros(len(tokens), bool)
    opens_one[first[sound]] = True
    near = np.flatnonzero(opens_one.take(found.first) & (kind != Kind.REWORDED.value))
    near_place = found.first[near].astype(np.int64) << 8 | found.length[near]
    found.context[near[find(near_place, place) >= 0]] |= np.uint8(Context.OPENS | Context.DEFINES)
    is_new = find(place, near_place[kind[near] == Kind.PLAIN]) < 0
    new = sound[is_new & (definitions["fit"].to_numpy()[sound] == Fit.WHOLE)]
    added = (forms + new, first[new], (stop - first)[new], np.full(len(new), _WHOLE_DEFINITION))
    return Occurrences._make(
        np.append(column, more.astype(column.dtype))
        for column, more in zip(found, added, strict=True)
    )
