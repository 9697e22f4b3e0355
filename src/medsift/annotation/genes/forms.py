"""Judges how much a name, as it is written, says for itself before any context is read."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.spelling import is_spelling_of, key_of, to_ascii
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.text.stop_words import STOP_WORDS


class Trust(IntEnum):
    NONE = 0  # Never a mention.
    LOW = 1  # Only where the corpus uses it for the gene, and the abstract does too.
    SOME = 2  # Where either of them does.
    FAIR = 3  # Unless either of them uses it for something else.
    HIGH = 4  # Unless the abstract defines it as something else.


class Form(NamedTuple):
    key: str  # "" when the text is not a spelling of any name.
    trust: int = Trust.NONE
    doubt: str = ""  # Why the trust is not higher.
    lower: bool = False  # Written as a word would be. Its usage is counted apart.
    species: str = ""  # A prefix such as the "os" of OsMYB2.
    marked: bool = False  # It has an affix that only genes take.
    plural: bool = False


# The words around these say little: "kinase gene" and "ARF expression" name no one gene.
PHRASE, FAMILY = "a descriptive phrase", "the name of a family"
WORD = "written as a word"  # Its capital says nothing at the start of a sentence.

_PHRASE = re.compile(r"[A-Za-z\d]{2}[ -][A-Za-z]|[A-Za-z]{4} \d|(?:[A-Z]{6}|[A-Za-z][a-z]{5})-?\d")
_GREEK = "(?:alpha|beta|gamma|delta|kappa)"
_ENDS_IN_SYMBOL = re.compile(rf"\b[A-Za-z][A-Z]{{1,4}}(?:\d+|-?{_GREEK}\d?)[A-Za-z]?$")
_SPECIES = re.compile(r"[A-Z][a-z]{1,2}|[hmrdxyz]")
_BEFORE = re.compile(r"(?i:p|pro|delta|anti|amir|si|sh)|35S|GFP")
_AFTER = re.compile(
    r"p|(?i:delta|pro|ox|oe|ko|rnai|ts|fl|flox|null|hi|high|lo|low)|[A-Z]\d+[A-Z]|delta\w+"
)
_MUTANTS = re.compile(r"(?:[a-z]{2,6}(?:\d{1,3}[a-z]?|[A-Z])|\d+)+")  # The cry2 of cry1cry2.
_FORMULA = re.compile(r"(?:(?:[CHNOPS]|Cl|Na|Ca|CA|Mg|MG|Fe|FE|Zn|ZN|Cu|Mn|Cd|Al)[2-6]?){1,2}")
_GREEK_AND_NUMBER = re.compile(rf"(?i){_GREEK}[ -]?\d+")
_RESIDUE = re.compile(
    r"(Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val)-?\d+"
    r"|[A-Z]\d+[A-Z]"
)


@dataclass(frozen=True)
class Judge:
    lexicon: Lexicon
    vocabulary: Vocabulary

    @cached_property
    def organisms(self) -> list[str]:
        """The words that can only be an organism's name. In "ant ail6" the first is a gene's."""
        return [word for word in self.vocabulary.organisms if word not in self.lexicon.aliases]

    def form(self, before: str, written: str, after: str) -> Form:
        """`before` and `after` are the rest of the word in which the name stands."""
        key = key_of(written)
        listed = self.lexicon.aliases.get(key, {}).values()
        if not any(is_spelling_of(written, alias) for alias in listed):
            return Form("")
        before, written, after = to_ascii(before), to_ascii(written), to_ascii(after)
        if re.fullmatch("[A-Z]{2,}s", written) and written not in listed:
            return Form(key, Trust.NONE, FAMILY, plural=True)
        lower = written[1:].islower() and not re.search(r"\d|^.-", written)
        lower |= bool(re.fullmatch(r"[a-z]{2}\d", written))  # ap2 is a mutant; AP2 may be a domain.
        form = Form(key, *self._trust(written, key, lower), lower)
        return _with_affixes(form, before, written, after) if before or after else form

    def _trust(self, written: str, key: str, lower: bool) -> tuple[Trust, str]:
        if written.lower() in STOP_WORDS and lower:
            return Trust.NONE, "a common word"
        if key in self.lexicon.families:
            return Trust.LOW if lower else Trust.SOME, FAMILY
        if _PHRASE.search(written) and len(key) > 6 and not _ENDS_IN_SYMBOL.search(written):
            return self._trust_in_phrase(written, key)
        if re.search(r"\d", written) or _ENDS_IN_SYMBOL.search(written):
            return self._trust_in_code(written, key)
        return self._trust_in_word(written, key) if lower else self._trust_in_letters(written, key)

    def _trust_in_phrase(self, written: str, key: str) -> tuple[Trust, str]:
        numbered = re.search(r"( [A-Z]|\d[A-Za-z]?)$", written)
        named = written.isupper() or key in self.vocabulary.proteins
        if numbered and named:
            return Trust.HIGH, PHRASE if written.isupper() else ""
        return Trust.FAIR if numbered or named else Trust.SOME, PHRASE

    def _trust_in_code(self, written: str, key: str) -> tuple[Trust, str]:
        letters, digits = len(re.findall("[A-Za-z]", written)), len(re.findall(r"\d", written))
        if _FORMULA.fullmatch(written):
            return Trust.SOME, "a chemical formula"
        if _RESIDUE.fullmatch(written):
            return Trust.SOME, "an amino acid's position"
        if (letters < 2 and digits < 6) or _GREEK_AND_NUMBER.fullmatch(written):
            known = written in self.vocabulary.protein_codes and digits > 1
            return Trust.FAIR if known else Trust.SOME, "too short"
        return (Trust.FAIR, "too short") if letters < 3 and digits < 2 else (Trust.HIGH, "")

    def _trust_in_word(self, written: str, key: str) -> tuple[Trust, str]:
        if key in self.vocabulary.proteins and len(key) > 5:
            return Trust.FAIR, "a protein's name"
        if key in self.vocabulary.words or len(key) < 3:
            return Trust.LOW, "a common word"
        return Trust.FAIR if written.istitle() else Trust.SOME, WORD

    def _trust_in_letters(self, written: str, key: str) -> tuple[Trust, str]:
        if len(key) < 3:
            return Trust.SOME, "too short"
        if key in self.vocabulary.acronyms:
            return Trust.SOME, "a common abbreviation"
        if re.fullmatch("[A-Za-z][a-z]{2}[A-Z]", written):  # As bacteria's genes are: psbA.
            return Trust.HIGH, ""
        if key in STOP_WORDS or (key in self.vocabulary.words and len(key) < 7):
            return Trust.SOME, "a common word"
        return Trust.FAIR, "an abbreviation"


def _with_affixes(form: Form, before: str, written: str, after: str) -> Form:
    coded = bool(re.search(r"[A-Za-z]{2}.*\d", written))
    if written.islower() or re.fullmatch("[a-z]{3}[A-Z]", written):
        glued = all(_MUTANTS.fullmatch(rest) for rest in (before, after) if rest)
        if glued and not (written.isalpha() and form.lower) and not after[:1].isdigit():
            return form._replace(marked=True)
    if not (coded or (written.isupper() and len(written) > 1) or "delta" in (before, after)):
        return Form("")
    if after == "s" and not before:
        return form._replace(trust=Trust.NONE, doubt=FAMILY, plural=True)
    species = bool(_SPECIES.fullmatch(before)) and written[0].isupper() and before != "Pro"
    if (before and not species and not _BEFORE.fullmatch(before)) or (
        after and not _AFTER.fullmatch(after)
    ):
        return Form("")
    if not coded and len(written) < 3 and len(before + after) < 2:
        return Form("")
    return form._replace(species=before.lower() if species else "", marked=True)
