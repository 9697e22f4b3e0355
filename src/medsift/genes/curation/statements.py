"""Reads a sentence word by word, to judge how plainly it says that a gene has a term.

The index knows which words a sentence holds, but not their order. That cannot tell "RPA is located
in the Golgi" from "KOM, unlike RPA, is located in the Golgi", nor interleukin-1 from -15. Only the
few likely suggestions are read in this way.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from math import prod
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from medsift.core.arrays import Floats, Ints
from medsift.genes.abstracts import Abstracts
from medsift.genes.index import Index
from medsift.genes.vocabulary import stems_of
from medsift.text.atoms import symbol_spellings
from medsift.text.stop_words import STOP_WORDS

GENE, OTHER = "\ue000", "\ue001"  # These stand in for the gene's name, and for other genes'.
# What is left of a statement's worth. GO's synonyms may be broader than the term, or just related.
SYNONYM, LOOSE_SYNONYM, ALIAS = 0.85, 0.55, 0.9
MAX_GAP = 3  # How many other words may stand among a term's own.
NEAR, FADE = 6, 14  # In words between gene and term: no loss up to NEAR, then a half for each FADE.
NO_CLAIM, RIVAL, MODIFIER, DOUBT, HEDGE = 0.4, 0.5, 0.5, 0.3, 0.75

_TOKEN = re.compile(rf"[^\W_]+|[,;:.(){GENE}{OTHER}]")
# GO's own turns of phrase, which authors leave out.
_FILLER = STOP_WORDS | {
    "process",
    "cellular",
    "pathway",
    "mediated",
    "stimulus",
    "type",
    ",",
}
_ION = re.compile(r"(?<! of)(?<! to) ion\b")  # In "zinc ion binding", but not "ion transport".
_ROLE = (
    r"requir|essential|necessar|role|involv|mediat|promot|regulat|control|function|contribut|crucial"
    r"|critical|important|participat|modulat|inhibit|impair|defect|enhanc|suppress|facilitat|confer"
    r"|repress|stimulat|reduc|increas|block|abolish|driv|trigger|cataly|induces|activates|acts?\b"
)
# The words that must link gene and term, by aspect.
_CLAIMS = {
    "P": re.compile(rf"\b(?:{_ROLE})"),
    "C": re.compile(
        r"\b(?:(?:co)?locali[sz]|located|target(?:ed|ing) to|resid|accumulat|found (?:in|at)"
        r"|present (?:in|at)|detected|recruited|enriched|associate[sd] with|component|subunit"
        r"|part of|anchored)"
    ),
}
_DOUBT = re.compile(
    r"\b(?:not|no|neither|nor|independent(?:ly)?|dispensable|unlike(?:ly)?|without|rather|whether"
    r"|unclear|unknown|little|hypothesi\w+|investigated?|examined?|explored?"
    r"|fail\w* to|prevent\w*"
    r"|to (?:determine|test|study|understand))\b"
)
_UNSETTLED = re.compile(  # Wherever it stands in the sentence.
    r"\b(?:w(?:as|ere) (?:determined|assessed|analy[sz]ed|evaluated|measured)|respectively)\b"
)
_HEDGE = re.compile(
    r"\b(?:may|might|could|possibl[ey]|probabl[ey]|putative|predicted|potential(?:ly)?|likely"
    r"|(?:homo|ortho)log\w*|similar(?:ity)?|previous(?:ly)?|known)\b"
)
_LOSS = re.compile(
    r"\b(?:silenc|knock|deplet|delet|loss|lack|deficien|mutant|null|ablat|s[hi]rna|rnai)"
    rf"|(?:inhibition|down ?regulation) of {GENE}|{GENE} (?:inhibition|down ?regulation)"
)
_ALTERED = re.compile(r"\b(?:mutant|truncat|delet|fused|chimer)")
_PLACE = re.compile(
    r"\b(?:in|to|at|into|on|within|with|(?:component|subunit|part|member)s? of)"
    r"(?: (?:the|both|an?))*(?: \w+ (?:and|,)(?: the)?)?$"
)
_HAS = re.compile(
    r"(?:\b(?:is|are|as|encodes?)|^,) (?:an?|the)\b(?: \w+){0,3}$|\bare$"
    r"|\b(?:ha[sd]|have|exhibit\w*|display\w*|possess\w*|show(?:s|ed))(?: \w+){0,2}$"
)
_OTHERS_PLACE = re.compile(  # As in "X directs the localization of receptors to".
    r"\b(?:locali[sz]ation|targeting|accumulation|recruitment) of (?!both|it\b|this|the protein)"
)
_PRODUCTION = re.compile(r"(?:gene )?(?:expression|induction|transcription|promoter|mrna)\b")
_ITS_GENE = re.compile(r"gene (?:expression|induction|transcription)\b")
_ACTS_ON = re.compile(
    r"\b(?:involved in|required for|(?:regulat|induc|activat|increas|reduc)es)(?: \w+){0,3}$"
)
_NEXT_VERB = re.compile(r"and (?:is|locali[sz]es|binds|\w+ates)\b")
_JOINERS, _BREAKS = {"and", "or", ",", "nor"}, {";", ":", "but", "whereas", "while"}
_PREPOSITIONS = {"of", "to", "in", "with", "from", "for", "at", "on", "into"}
_IN_LIST = {GENE, OTHER, "and", "or", ",", "(", ")"}
_NEW_CLAUSE = {"whereas", "while", "but", "although", "where", "when", "its", "their", "whose"}
# What may follow a term without making it the mere modifier of another noun.
_AFTER = re.compile(
    r"\W|.*(?:ed|ing|ly)$|(?:activity|pathways?|process(?:es)?|proteins?|responses?|stress)$"
    r"|(?:requires|depends|involves|occurs)$"
)


class Phrase(NamedTuple):
    """A term's name or synonym."""

    stems: list[str]  # With the head last: "response to heat" is held as "heat response".
    distinct: set[str]
    has_list: bool
    is_signed: bool  # As "negative regulation of" is.

    @classmethod
    def of(cls, words: list[str], stem: dict[str, str]) -> "Phrase":
        turn = next((at for at, word in enumerate(words) if word in _PREPOSITIONS), 0)
        stems = [stem[it] for it in words[turn:] + words[:turn] if it not in _FILLER]
        if turn or len(stems) > MAX_GAP:  # Authors do not repeat the words of a long name.
            stems = list(dict.fromkeys(stems))
        is_signed = words[:2] in (["positive", "regulation"], ["negative", "regulation"])
        return cls(stems, set(stems), not (_JOINERS | _BREAKS).isdisjoint(words), is_signed)


def rate_statements(index: Index, abstracts: Abstracts, mention: Ints, term: Ints) -> Floats:
    """From 0 to 1, for each cell of `abstracts.mentions` and row of `index.terms`."""
    cells, which = np.unique(mention, return_inverse=True)
    sentences = [_TOKEN.findall(text) for text in _masked(abstracts, cells)]
    rows, of_term = np.unique(term, return_inverse=True)
    terms = index.terms.select(["name", "synonyms", "aspect"]).take(rows).to_pylist()
    names = [
        [_TOKEN.findall(_ION.sub("", it.lower())) for it in (row["name"], *row["synonyms"])]
        for row in terms
    ]
    words = list({word for texts in (sentences, *names) for text in texts for word in text})
    stem = dict(zip(words, stems_of(pa.array(words, pa.string())).to_pylist(), strict=True))
    stems = [[stem[word] for word in sentence] for sentence in sentences]
    phrases = [[Phrase.of(name, stem) for name in own] for own in names]
    rates = (
        rate_statement(sentences[at], stems[at], phrases[number], terms[number]["aspect"])
        for at, number in zip(which, of_term, strict=True)
    )
    return np.fromiter(rates, np.float32, len(which)) * _trust(index, abstracts, mention)


def rate_statement(words: list[str], stems: list[str], phrases: list[Phrase], aspect: str) -> float:
    """`phrases` are the term's name, and then each synonym."""
    best, present, name = 0.0, set(stems), phrases[0].distinct
    genes = [at for at, word in enumerate(words) if word == GENE]
    if phrases[0].is_signed:  # "Silencing X inhibits apoptosis" says that X promotes it.
        genes = [at for at in genes if not _LOSS.search(" ".join(words[max(at - 3, 0) : at + 3]))]
    for number, phrase in enumerate(phrases):
        if (own := phrase.distinct) and own <= present:
            is_close = len(own) > 1 and own & name and not own < name
            worth = 1 if number == 0 else SYNONYM if is_close else LOOSE_SYNONYM
            for places in _places(stems, phrase):
                if phrase.has_list or _is_one_phrase(words, stems, places, phrase):
                    first, stop = places[0], places[-1] + 1
                    links = (_link(words, gene, first, stop, aspect) for gene in genes)
                    gaps = sum(it not in _FILLER for it in words[first:stop]) - len(places)
                    best = max(best, worth * 0.8 ** max(gaps, 0) * max(links, default=0))
    return best


def _places(stems: list[str], phrase: Phrase) -> Iterator[list[int]]:
    """Where the phrase's stems stand, in each short stretch that holds them all."""
    for first in (at for at, stem in enumerate(stems) if stem in phrase.distinct):
        missing, places = list(phrase.stems), []
        for at in range(first, min(first + len(missing) + MAX_GAP, len(stems))):
            if stems[at] in missing:
                missing.remove(stems[at])
                places.append(at)
        if not missing:
            yield places


def _is_one_phrase(words: list[str], stems: list[str], places: list[int], phrase: Phrase) -> bool:
    """Whether the words at these places belong together.

    Iron transport is in "iron and zinc transport", "iron uptake and transport" and "transport of
    zinc and iron", but not in "zinc transport and iron storage" or "iron loss and zinc transport".
    """
    for left, right in pairwise(places):
        gap = words[left + 1 : right]
        if _BREAKS.intersection(gap):
            return False
        if _JOINERS.intersection(gap):
            if _PREPOSITIONS.intersection(words[places[0] : right]):
                continue
            is_in_order = phrase.stems.index(stems[left]) <= phrase.stems.index(stems[right])
            if not is_in_order or _JOINERS.isdisjoint((gap[0], gap[-1])):
                return False
    # In "calcium-binding protein of the S100 family" it is calcium that is bound.
    first, second = places[0], places[0] + 1
    is_inverted = len(places) > 1 and stems[first] == phrase.stems[-1] != phrase.stems[0]
    is_compound = first > 0 and words[first].endswith("ing") and words[first - 1] not in _FILLER
    return not (is_inverted and is_compound and words[second] not in _PREPOSITIONS)


def _link(words: list[str], gene: int, first: int, stop: int, aspect: str) -> float:
    """How surely the words from `first` to `stop` are said of the gene at this place."""
    between = words[gene + 1 : first] if gene < first else words[stop:gene]
    low, high = min(gene, first), max(gene + 1, stop)
    clause = " ".join(words[max(low - 3, 0) : high + 2])
    lead = " ".join(words[: high + 4]).replace("not only", "")
    # Genes that are listed together with this one, or are its other names, are no rivals.
    beyond_list = list(dropwhile(_IN_LIST.__contains__, between if gene < first else between[::-1]))
    following = words[stop] if stop < len(words) else "."
    is_far_behind = gene >= stop and len(between) > 2  # The gene is seldom the subject then.
    faults = [
        (aspect in _CLAIMS and not _CLAIMS[aspect].search(clause), NO_CLAIM),
        (aspect == "C" and not _is_place(words, gene, first, stop), NO_CLAIM),
        (aspect == "F" and not _is_own_function(words, gene, first, stop), NO_CLAIM),
        (aspect != "P" and _ALTERED.search(clause), RIVAL),
        (OTHER in beyond_list or ";" in between, RIVAL),
        (_is_acted_on(words, gene, first, stop), RIVAL),
        (is_far_behind, RIVAL if aspect == "C" else HEDGE),
        (any(word in _NEW_CLAUSE for word in beyond_list), HEDGE),
        (following not in STOP_WORDS and not _AFTER.match(following), MODIFIER),
        (_DOUBT.search(lead) or _UNSETTLED.search(" ".join(words)), DOUBT),
        (_HEDGE.search(lead), HEDGE),
    ]
    fade = 0.5 ** (max(len(between) - NEAR, 0) / FADE)
    return float(fade * prod(factor for applies, factor in faults if applies))


def _is_acted_on(words: list[str], gene: int, first: int, stop: int) -> bool:
    """As in "acetylation induces X", "X gene expression" or "Y is a kinase for X and binds"."""
    after = " ".join(it for it in words[gene + 1 : gene + 7] if it not in (GENE, "(", ")"))
    if gene >= stop:
        return bool(_PRODUCTION.match(after) or _ACTS_ON.search(" ".join(words[stop:gene])))
    is_object = gene > 0 and words[gene - 1] in _PREPOSITIONS
    return gene < first and bool((is_object and _NEXT_VERB.match(after)) or _ITS_GENE.match(after))


def _is_place(words: list[str], gene: int, first: int, stop: int) -> bool:
    """As in "in the nucleus", "part of the exocyst" or "nucleus-localized"."""
    before, after = " ".join(words[max(first - 6, 0) : first]), " ".join(words[stop : stop + 1])
    if _OTHERS_PLACE.search(" ".join(words[gene + 1 : first])):
        return False
    return bool(_PLACE.search(before)) or after.startswith(("locali", "associated"))


def _is_own_function(words: list[str], gene: int, first: int, stop: int) -> bool:
    """As in "X binds DNA", "X is a kinase" or "kinase activity of X", but not "Y binds X"."""
    if gene >= first:
        return gene >= stop and words[stop:gene] in (["of"], ["activity", "of"])
    between = [word for word in words[gene + 1 : first] if word not in (GENE, OTHER, "(", ")")]
    if words[stop - 1] in ("activating", "activated"):  # These stem as "activity" does.
        return False
    if words[first] in ("bind", "binds", "bound", "interacts"):
        return len(between) < NEAR
    return bool(_HAS.search(" ".join(between)))


def _trust(index: Index, abstracts: Abstracts, mention: Ints) -> Floats:
    """How surely the name is this gene. Other species' genes hide mostly behind its aliases."""
    gene = np.searchsorted(abstracts.mentions.indptr, mention, "right") - 1
    names = (index.genes["symbol"].take(gene).combine_chunks(), abstracts.alias.take(mention))
    symbols, written = (symbol_spellings(it).to_pylist() for it in names)
    is_symbol = [it.endswith(symbol) for symbol, it in zip(symbols, written, strict=True)]
    return np.asarray(abstracts.certainty[mention] * np.where(is_symbol, 1, ALIAS))


def _masked(abstracts: Abstracts, cells: Ints) -> Iterator[str]:
    """Each cell's sentence in lower case, with a mark in place of each gene's name."""
    sentence = abstracts.mentions.indices
    others = np.flatnonzero(np.isin(sentence, sentence[cells]))
    aliases = defaultdict(list)
    for at, alias in zip(
        sentence[others].tolist(), abstracts.alias.take(others).to_pylist(), strict=True
    ):
        aliases[at].append(alias)
    texts, own = (
        abstracts.text.take(sentence[cells]).to_pylist(),
        abstracts.alias.take(cells).to_pylist(),
    )
    for at, text, name in zip(sentence[cells].tolist(), texts, own, strict=True):
        for alias in sorted(aliases[at], key=lambda it: (-len(it), it)):
            text = text.replace(alias, f" {GENE if alias == name else OTHER} ")
        yield text.lower()
