"""A shard's candidates as the corpus reads them: keyed, counted by written form, and named."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.terms.candidates import Occurrences, Shard
from medsift.annotation.terms.glossary import Glossary
from medsift.annotation.terms.runs import Context, Kind, is_in
from medsift.core.arrays import Bools, Floats, Ints, encode, find, in_one_piece, matches, offsets_of
from medsift.text.keys import Hashes, paired
from medsift.text.tokens import Tokens

# An acronym that is hardly ever spelt out, such as DNA, has become the word itself.
RARE_FULL_FORM = 0.02
RARE_FULL_PHRASE = 0.25  # "DNA synthesis" needs no "deoxyribonucleic acid".
_MISREAD = r" \([^)]*\) | (is|are|was|were|that) "  # A long form that ran into its sentence.

_COUNTS = ("frequency", "whole", "opens", "closes", "inside", "definitions")
# Each term's written forms lie together, the commonest first.
WRITTEN_FORMS = f"""
    SELECT key, text, kind = {Kind.LINKED} AS is_linked, min(kind) AS kind,
           min(literal) AS literal, {", ".join(f"sum({n})::INTEGER AS {n}" for n in _COUNTS)}
    FROM written GROUP BY ALL ORDER BY key, frequency DESC, text, is_linked
"""
# C-value's T_a, from the pairs of `Reading.nesting`.
NESTED = """
    SELECT shorter, count(DISTINCT longer) AS longer_terms, sum(frequency)::BIGINT AS nested
    FROM nesting GROUP BY shorter
"""


@dataclass(frozen=True)
class Reading:
    """A shard with its acronyms settled."""

    shard: Shard
    key: Hashes  # Per form: its term's, which all variants share.
    intact: Bools  # Per form: it cuts no acronym in two.

    @classmethod
    def of(cls, shard: Shard, glossary: Glossary) -> "Reading":
        return cls(shard, *shard.candidates.keys(glossary))

    @cached_property
    def tokens(self) -> Tokens:
        return self.shard.load_tokens()

    @property
    def kind(self) -> Ints:
        return self.shard.candidates.forms.kind

    def occurrences(self, chosen: Bools) -> Occurrences:
        """Those of the chosen forms, in the documents kept."""
        found = self.shard.candidates.occurrences
        return found.take(np.flatnonzero((chosen & self.intact).take(found.form) & self._kept))

    @cached_property
    def frequency(self) -> Ints:
        """Per form: its occurrences in the documents kept."""
        form = self.shard.candidates.occurrences.form
        form = form if self.shard.keep.all() else form.compress(self._kept)
        return np.bincount(form, minlength=len(self.key)).astype(np.int32) * self.intact

    def occurs_in(self, context: Context) -> Bools:
        """Per form: a document kept has it in this context."""
        found = self.shard.candidates.occurrences
        occurs = np.zeros(len(self.key), bool)
        occurs[found.form.compress(self._kept & is_in(found.context, context))] = True
        return occurs & self.intact

    @cached_property
    def _kept(self) -> Bools:
        """Per occurrence."""
        first, keep = self.shard.candidates.occurrences.first, self.shard.keep
        if keep.all():
            return np.ones(len(first), bool)
        return np.repeat(keep, self.tokens.lengths).take(first)

    def written(self, chosen: Bools) -> pa.Table:
        """A row for each chosen form that the documents have: the input of `WRITTEN_FORMS`."""
        candidates, frequency = self.shard.candidates, self.frequency
        rows = np.flatnonzero(chosen & ((frequency > 0) | self.defined))
        form, _, _, context = self.occurrences(chosen)
        place = np.zeros(len(chosen), np.intp)
        place[rows] = np.arange(len(rows))
        place = place.take(form)
        wanted = {
            "whole": is_in(context, Context.WHOLE),
            "opens": is_in(context, Context.OPENS),
            "closes": is_in(context, Context.CLOSES),
            "inside": context & (Context.INITIAL | Context.IN_TITLE).value == 0,
        }
        counts = {"frequency": frequency.take(rows)} | {
            name: np.bincount(place.compress(counted), minlength=len(rows)).astype(np.int32)
            for name, counted in wanted.items()
        }
        columns = {"key": self.key, "kind": self.kind, "literal": candidates.forms.literal}
        columns["definitions"] = self.defined.view(np.int8)
        table = pa.table({name: column.take(rows) for name, column in columns.items()} | counts)
        return table.append_column("text", candidates.texts(self.tokens, rows))

    @cached_property
    def defined(self) -> Bools:
        """Per form: it is the long form of a kept document's definition."""
        candidates = self.shard.candidates
        kept = self.shard.keep[candidates.definitions.table["row"].to_numpy()]
        defined: Bools = self.kind == Kind.DEFINED.value
        defined[len(candidates.forms.example) :] &= kept
        return defined

    def nesting(self, term: Hashes, is_shorter: Bools, is_longer: Bools) -> pa.Table:
        """For the chosen forms: how often the `term` of one stands within that of another."""
        is_outer, is_inner = is_longer & (self.frequency > 0), is_shorter & self.intact
        found = [
            self.shard.candidates.nested(is_outer & is_kind, is_inner & is_kind)
            for is_kind in (self.kind == Kind.PLAIN.value, self.kind == Kind.LINKED.value)
        ]
        outer, inner = map(np.concatenate, zip(*found, strict=True))
        shorter = term.take(inner)
        pairs = np.flatnonzero(shorter != term.take(outer))
        pairs = pairs.take(encode(paired(shorter.take(pairs), outer.take(pairs)))[1])
        outer = outer.take(pairs)
        columns = [shorter.take(pairs), term.take(outer), self.frequency.take(outer)]
        return pa.table(columns, names=["shorter", "longer", "frequency"])


def c_values(words: Ints, frequency: Ints, nested: Ints, longer_terms: Ints) -> Floats:
    """log2|a| * (f(a) - mean of f(b) over T_a), after Frantzi, Ananiadou and Mima (2000).

    T_a holds every longer candidate that contains a, however rare. Of b's occurrences, those count
    that hold a: "BCC" is an occurrence of "basal cell carcinoma", but not of "cell carcinoma".
    """
    return np.asarray(np.log2(words) * (frequency - nested / np.maximum(longer_terms, 1)))


def count_words(texts: pa.StringArray) -> Ints:
    return np.asarray(pc.add(pc.count_substring(texts, " "), 1))


def sums(forms: pa.Table, name: str, term: Ints, which: Bools | bool = True) -> Ints:
    """Per term: the total of a column over its forms."""
    return np.bincount(term, forms[name].to_numpy() * which).astype(np.int64)


def choose_names(forms: pa.Table, term: Ints, preferred: Bools | None = None) -> Ints:
    """Per term: its commonest full form, in the case that it has inside a sentence."""
    chosen = np.zeros(int(term.max(initial=-1)) + 1, np.intp)
    chosen[term] = np.arange(len(term))
    several = np.flatnonzero(np.bincount(term).take(term) > 1)
    forms, term = forms.take(several), term.take(several)
    text, kind = in_one_piece(forms["text"]), forms["kind"].to_numpy()
    frequency = np.maximum(forms["frequency"].to_numpy(), 1)
    is_plain = (kind != Kind.REWORDED) & ~matches(text, _MISREAD)
    lower = pc.dictionary_encode(pc.utf8_lower(text)).indices.to_numpy()
    any_case, _ = encode(term.astype(np.int64) << 32 | lower)
    uses = np.bincount(any_case, frequency).take(any_case).astype(np.int64)
    # MeSH may bring in an acronym from the few abstracts that leave it undefined. It is still one.
    is_literal = forms["literal"].to_numpy() == forms["key"].to_numpy()
    is_literal &= 2 * np.bincount(any_case, frequency * is_literal).take(any_case) > uses
    full = is_plain & is_literal
    total = np.bincount(term, frequency).take(term)
    has_acronym = np.bincount(term, forms["definitions"].to_numpy()).take(term) > 0
    rare = np.maximum(RARE_FULL_FORM * total, np.minimum(2, total / 10))
    rare = np.where(has_acronym, rare, RARE_FULL_PHRASE * total)
    is_spelt_out = np.bincount(term, frequency * full).take(term) >= rare
    # "early-onset AD" is no full form, but says more than "EOAD". Two letters say too little.
    is_defined = (forms["definitions"].to_numpy() > 0) & (uses >= rare)
    is_telling = np.asarray(pc.binary_length(text)) > 2
    rank = is_plain * (1 + is_telling + np.where(full & is_spelt_out, 4, 2 * is_defined))
    if preferred is not None:
        rank[preferred[several] & is_plain] = 7
    left: Ints = np.arange(len(term))
    for merit in (rank, uses, forms["inside"].to_numpy()):
        left = _best(left, merit[left], term)
    left = _best(left, -np.asarray(pc.count_substring_regex(text.take(left), "[A-Z][a-z]")), term)
    left = _best(left, -left, term)
    chosen[term[left]] = several[left]
    return chosen


def _best(forms: Ints, merit: Ints, term: Ints) -> Ints:
    """The forms that no other of their term beats."""
    term, merit = term.take(forms), merit.astype(np.int64)
    best = np.full(int(term.max(initial=-1)) + 1, np.iinfo(np.int64).min)
    np.maximum.at(best, term, merit)
    return forms.compress(merit == best.take(term))


def list_variants(forms: pa.Table, term: Ints) -> pa.StringArray:
    """Per term: its written forms, the commonest first, joined by "|"."""
    frequency = forms["frequency"].to_numpy()
    order = np.argsort((term.astype(np.int64) << 32) - frequency, kind="stable")
    text = in_one_piece(forms["text"]).take(order)
    distinct = encode(term[order].astype(np.int64) << 32 | find(text, text))[1]
    offsets = offsets_of(np.bincount(term[order[distinct]]))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, text.take(distinct)), "|")
