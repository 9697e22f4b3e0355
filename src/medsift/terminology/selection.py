"""Decides which candidates are terms, and which of them are one term.

Candidates that name one MeSH concept share a row. A linked phrase is a term only if it is a unit.
A fragment, which stands as a phrase of its own hardly ever, is none.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.concepts.linker import ConceptLinker
from medsift.annotation.terms.runs import Kind
from medsift.annotation.terms.stop_list import QUANTITIES
from medsift.core.arrays import Bools, Floats, Ints, among, encode, find, in_one_piece, matches
from medsift.ontology.thesaurus import Form, Thesaurus, has
from medsift.terminology.background import Background
from medsift.terminology.forms import choose_names, list_variants, sums
from medsift.text.atoms import WORDS
from medsift.text.keys import Hashes
from medsift.text.stop_words import STOP_WORDS
from medsift.text.transliteration import GREEK_LETTERS

LEAST_WHOLE = 0.02  # Less often than this, a phrase stands whole only through a tagging error.
# The number of "protein 1" belongs to a longer name, if this seldom opens its phrase.
LEAST_OPENING = 0.25
# "X of Y" is a unit when it is frequent, is seldom part of a longer phrase or written "Y X", and
# makes up a fair share of its words' uses: frequency / sqrt(frequency of X * frequency of Y).
UNIT_FREQUENCY = 5
UNIT_FREEDOM = 0.25
UNIT_COHESION = 0.05
UNIT_SHARE = 0.02
UNIT_SHOWN = 0.1

REFUSED = -2  # MeSH has the name, but probably in another sense.

_BARE_ACRONYM = r"^[^ ]{1,5}s?$"
_NUMBERED = r"\b[a-z]{{4,}}[ -](\d{{1,2}}[A-Za-z]?|[A-Z]|[IVX]+|\p{{Greek}}|{})$".format(
    "|".join(GREEK_LETTERS)
)
# Too short to name anything unless spelt out or in MeSH: "OR", "N/A", "H. G.", "T1".
_TWO_LETTERS = r"^\pL[./&-]?\pL?\.?$|^\p{Lu}\p{Lu}s$|^(\pL\. ?)+$|^\pL[ (-]?\d\)?$|^\d-?\pL$"


class Selection(NamedTuple):
    terms: pa.Table  # term, variants, key (of the name shown), concept (a row of MeSH) and so on.
    keys: pa.Table  # key, its `row` of `terms`, and is_unit: its linked forms count.
    heads: pa.Table  # text, concept: the names in MeSH that a longer term may go under.


def select_terms(
    forms: pa.Table,
    frequent: pa.Table,
    mesh: Thesaurus,
    background: Background,
    min_frequency: int,
    variants: bool,
) -> Selection:
    """From the rows of `WRITTEN_FORMS`. `frequent` has each common candidate's `frequency`."""
    text = in_one_piece(forms["text"])
    normalised = forms["literal"].to_numpy() if variants else WORDS.keys(text).value
    forms = forms.append_column("normalised", [normalised])
    forms = forms.append_column("concept", [_link(forms, mesh)])
    forms = forms.filter(_admitted(forms, background.units, frequent))

    key, first = encode(forms["key"].to_numpy())
    concept = _commonest_concepts(forms, key)
    own = np.arange(len(first)) + len(mesh.concepts)
    term = encode(np.where((concept >= 0) & variants, concept, own))[0].take(key)
    names = choose_names(forms, term, _is_heading(forms, concept.take(key), mesh))
    term, names = _merge_look_alikes(forms, term, names, variants)

    text = in_one_piece(forms["text"])
    terms = pa.table(
        {
            "term": text.take(names),
            "variants": list_variants(forms, term),
            "key": forms["normalised"].take(names),
            "concept": concept.take(key.take(names)),
            "background": _background_documents(forms, term, names, background),
        }
    )
    is_name = (terms["concept"].to_numpy() >= 0) | (sums(forms, "definitions", term) > 0)
    terms = terms.append_column("is_name", [is_name])
    listed = _listed(terms, forms, term) & (sums(forms, "frequency", term) >= min_frequency)
    row = (np.cumsum(listed, dtype=np.int32) - 1).take(term[first])
    is_unit = np.bincount(key, forms["is_linked"].to_numpy()) > 0
    keys = pa.table({"key": forms["key"].take(first), "row": row, "is_unit": is_unit})
    heads = _heads(forms, concept.take(key), mesh)
    return Selection(terms.filter(listed), keys.filter(listed[term[first]]), heads)


def usual_senses(
    mesh: Thesaurus, background: Background, short: Hashes, long: Hashes
) -> tuple[Ints, Ints]:
    """The lexicon's `UsualSense`: by the background, and by MeSH if it has the short form."""
    sense = background.usual_sense(short, long)
    entries = mesh.lexicon.find(short), mesh.lexicon.find(long)
    of_short, of_long = np.full((2, len(short)), -1)
    for concept, entry in zip((of_short, of_long), entries, strict=True):
        concept[entry >= 0] = mesh.rows(entry[entry >= 0])
    named = np.flatnonzero(of_short >= 0)
    is_descriptor = (
        np.asarray(pc.list_value_length(mesh.concepts["tree_numbers"].take(of_short[named]))) > 0
    )
    sense[named[is_descriptor & (sense[named] == 0)]] = -1
    named = named[of_long[named] >= 0]
    sense[named[mesh.record[of_short[named]] == mesh.record[of_long[named]]]] = 1
    return sense, of_long


def _link(forms: pa.Table, mesh: Thesaurus) -> Ints:
    """Per form: the row of MeSH that has it as a name, or else -1 or `REFUSED`."""
    entry = mesh.lexicon.find(forms["normalised"].to_numpy())
    found = np.flatnonzero((entry >= 0) & (forms["kind"].to_numpy() != Kind.REWORDED))
    text = in_one_piece(forms["text"]).take(found)
    entry = mesh.choose(entry[found], text)
    # What the corpus says that an acronym means goes before what MeSH says.
    is_defined = (forms["key"].to_numpy() != forms["literal"].to_numpy())[found]
    fits = (entry >= 0) & ~(is_defined & matches(text, _BARE_ACRONYM))
    found, entry, text = found[fits], entry[fits], text.filter(fits)
    concept = np.full(len(forms), -1, np.int32)
    concept[found] = mesh.rows(entry)
    doubtful = _may_mean_otherwise(text, entry, mesh)
    concept[found[doubtful][~ConceptLinker(mesh).trusts(text.filter(doubtful))]] = REFUSED
    return concept


def _may_mean_otherwise(text: pa.StringArray, entry: Ints, mesh: Thesaurus) -> Bools:
    """Short words and codes: "fall" is seldom an accident, and COP1 seldom a coat protein."""
    concepts = mesh.concepts.select(["type", "tree_numbers"]).take(mesh.rows(entry))
    is_descriptor = np.asarray(pc.list_value_length(concepts["tree_numbers"])) > 0
    is_heading = has(mesh.forms(entry), Form.HEADING) & is_descriptor
    is_word = matches(text, "^[A-Za-z][a-z]{1,14}$") & ~among(concepts["type"], ["organism"])
    is_code = matches(text, r"^\pL{1,4}-?\d$") | matches(text, "^.{1,5}$") & ~is_descriptor
    is_code |= matches(text, "^[A-Za-z][A-Z][A-Za-z]{0,2}$")
    return np.asarray(~is_heading & (is_word | is_code))


def _admitted(forms: pa.Table, known_units: Hashes, frequent: pa.Table) -> Bools:
    """Leaves out the linked phrases that are no units, and the rewordings of no plain term."""
    key, _ = encode(forms["key"].to_numpy())
    kind, text = forms["kind"].to_numpy(), in_one_piece(forms["text"])
    is_linked, is_reworded = kind == Kind.LINKED, kind == Kind.REWORDED
    is_plain, frequency = ~is_linked & ~is_reworded, sums(forms, "frequency", key)
    # "loss-of-function" or "quality of life (QoL)" shows a unit, unless it is a rare slip.
    shown = sums(forms, "frequency", key, is_plain) + sums(forms, "definitions", key)
    vouches = (shown >= UNIT_SHOWN * frequency).take(key) | (forms["concept"].to_numpy() >= 0)
    vouches[is_linked] |= find(forms["normalised"].to_numpy()[is_linked], known_units) >= 0
    vouches[is_linked] |= _behaves_as_unit(forms.filter(is_linked), frequent)
    is_unit, has_plain = (np.bincount(key, each).take(key) > 0 for each in (vouches, is_plain))
    admitted: Bools = np.where(is_linked, is_unit, has_plain | is_unit & ~is_reworded)
    units = text.filter(admitted & (is_linked | (kind == Kind.DEFINED)))
    admitted[is_reworded] &= find(text.filter(is_reworded), units) < 0
    return admitted


def _behaves_as_unit(linked: pa.Table, frequent: pa.Table) -> Bools:
    """Per linked form: it is the commonest form of a phrase like "mode of action"."""
    key, first = encode(linked["key"].to_numpy())
    frequency, text = sums(linked, "frequency", key), in_one_piece(linked["text"]).take(first)
    freedom = np.minimum(sums(linked, "opens", key), sums(linked, "closes", key))
    is_likely = (frequency >= UNIT_FREQUENCY) & (freedom >= UNIT_FREEDOM * frequency)
    is_likely &= (linked["key"].to_numpy() == linked["literal"].to_numpy())[first]
    tried = np.flatnonzero(is_likely & matches(text, "^[^ ]+ of [^ ]+( [^ ]+)?$"))
    sides = pc.split_pattern(text.take(tried), " of ", max_splits=1).flatten()
    keys = WORDS.keys(sides)
    left, right = keys[np.arange(0, len(sides), 2)], keys[np.arange(1, len(sides), 2)]
    asked = np.concatenate([left.value, right.value, (right + left).value])
    place = find(asked, frequent["key"].to_numpy())
    of_left, of_right, turned = np.append(frequent["frequency"].to_numpy(), 0)[place].reshape(3, -1)
    frequency = frequency[tried]
    is_unit = (frequency >= UNIT_COHESION * np.sqrt(of_left * of_right)) & (
        np.minimum(of_left, of_right) >= frequency
    )
    # A rare phrase on the right is too easily explained by a common word on the left.
    is_unit &= (frequency >= UNIT_SHARE * of_left) | ~matches(sides, " ")[1::2]
    is_unit &= frequency >= 0.8 * turned  # Which counts the phrase itself, as a rewording.
    is_unit &= ~among(pc.utf8_lower(sides), QUANTITIES)[::2]
    found = np.zeros(len(linked), bool)
    found[first[tried[is_unit]]] = True
    return found


def _commonest_concepts(forms: pa.Table, key: Ints) -> Ints:
    """Per key: the concept of its commonest form that MeSH has, or less than 0."""
    concept = forms["concept"].to_numpy()
    linked = np.flatnonzero(concept >= 0)[::-1]
    chosen = np.full(int(key.max(initial=-1)) + 1, -1, np.int32)
    chosen[key[concept == REFUSED]] = REFUSED
    chosen[key[linked]] = concept[linked]
    return chosen


def _is_heading(forms: pa.Table, concept: Ints, mesh: Thesaurus) -> Bools:
    """Which forms are an acronym that MeSH itself prefers, as it does COVID-19 and DNA."""
    text = in_one_piece(forms["text"])
    found: Bools = (concept >= 0) & (forms["key"].to_numpy() != forms["literal"].to_numpy())
    headings = mesh.concepts["name"].take(concept[found])
    found[found] = np.asarray(pc.equal(text.filter(found), headings)) & matches(headings, "^[^ ]+$")
    return found


def _merge_look_alikes(
    forms: pa.Table, term: Ints, names: Ints, variants: bool
) -> tuple[Ints, Ints]:
    """No reader could tell apart two rows "MS patients", so the rarer joins the commoner."""
    order = np.argsort(-sums(forms, "frequency", term), kind="stable")
    text = in_one_piece(forms["text"]).take(names[order])
    number, first = encode(pc.utf8_lower(text) if variants else text)
    merged = np.empty_like(number)
    merged[order] = number
    return merged.take(term), names[order[first]]


def _background_documents(
    forms: pa.Table, term: Ints, names: Ints, background: Background
) -> Floats:
    """Per term: the most of any of its names. An acronym there may have another sense."""
    counts = forms["key"].to_numpy() == forms["literal"].to_numpy()
    counts[names] = True
    documents = np.zeros(len(names))
    np.maximum.at(
        documents, term[counts], background.documents(forms["normalised"].to_numpy()[counts])
    )
    return documents


def _heads(forms: pa.Table, concept: Ints, mesh: Thesaurus) -> pa.Table:
    """The forms that are sure to mean their concept at the end of any phrase."""
    is_acronym = forms["key"].to_numpy() != forms["literal"].to_numpy()
    rows = np.flatnonzero((concept >= 0) & (forms["kind"].to_numpy() != Kind.REWORDED))
    text = in_one_piece(forms["text"])
    senses = pc.value_counts(text.filter(is_acronym))
    ambiguous = senses.field("values").filter(pc.greater(senses.field("counts"), 1))
    text = text.take(rows)
    is_sure = matches(text, "...") & (find(text, ambiguous) < 0)
    is_sure &= ~among(mesh.concepts["type"].take(concept[rows]), ["other"])  # "positive charge"
    return pa.table({"text": text, "concept": concept[rows]}).filter(is_sure)


def _listed(terms: pa.Table, forms: pa.Table, term: Ints) -> Bools:
    text, in_mesh = in_one_piece(terms["term"]), terms["concept"].to_numpy() >= 0
    frequency, whole = sums(forms, "frequency", term), sums(forms, "whole", term)
    is_unit = np.bincount(term, forms["is_linked"].to_numpy()) > 0
    is_name = terms["is_name"].to_numpy() | is_unit
    listed: Bools = is_name | (whole >= np.maximum(1, LEAST_WHOLE * frequency))
    goes_back = sums(forms, "opens", term) < LEAST_OPENING * frequency
    goes_back[goes_back] = matches(text.filter(goes_back), _NUMBERED)
    listed &= is_name | ~goes_back
    listed &= in_mesh | ~(matches(text, _TWO_LETTERS) | among(pc.utf8_lower(text), STOP_WORDS))
    # One "Arabidopsis thaliana seedlings" must not hide the only "Arabidopsis thaliana".
    hidden = text.filter(in_mesh & (whole == 0) & matches(text, " "))
    once = np.flatnonzero(listed & ~is_name & (frequency == 1))
    modifiers = pc.replace_substring_regex(text.take(once), " [a-z]{4,}$", "")
    listed[once[find(modifiers, hidden) >= 0]] = False
    return listed
