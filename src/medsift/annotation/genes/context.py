"""Reads the few words on each side of a name for signs that it is, or is not, a gene."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.spans import Spans
from medsift.core.arrays import Bools, matches
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens

LEFT, RIGHT = 6, 9  # Atoms.
LIST_LENGTH = 48  # Atoms.

_GENE_BEFORE = (
    r"(?i)(\b(gene|locus|mutant|(expression|transcription|alleles?|loss|targets?) of"
    r"|mutations? in|overexpressing|encoded by|protein|factor|regulator) |::|\b35S:)$"
)
_GENE_AFTER = (
    r"^( (gene|locus|alleles?|promoter|mRNA|transcripts?|expression|protein|knockout|null)\b"
    r"|( single| double| triple)? mutants?\b| mutations?\b|[ -]overexpress|::|:[A-Z]{3}|-[GY]FP"
    r"|\(?[-+]/[-+])"
)
_SYMBOL = r"([A-Za-z]{3,}\d+[A-Za-z]?|[A-Z]{6,})"
_LIST_BEFORE = rf"\b{_SYMBOL}(,|,? and|,? or) $"
_LIST_AFTER = rf"^(,|,? and|,? or) {_SYMBOL}\b"
_PARTNER = r"(\)?/[A-Z]+)?\)?"  # A family may have two names: AP2/ERF.
_GROUP_AFTER = (
    rf"(?i)^{_PARTNER}[ -](like|type|related|(gene |protein |super|sub)?famil(y|ies)|class|clade"
    r"|domains?|motifs?|box(es)?|(zinc[ -])?fingers?|repeats?|elements?)\b"
)
_PLURAL_AFTER = rf"^{_PARTNER} (genes|proteins|(transcription )?factors|enzymes|isoforms|\w+ases)\b"
_MATERIAL_AFTER = (
    r"(?i)^ (cells|cell lines?|ecotype|accession|(micro|genome )?arrays?|gene ?chips?)\b"
)
_SIBLINGS = re.compile(
    r"(?:/-?|, ?-?|,? (?:and|or) -?)(\d{1,2}(?:[.;]\d+)?[A-Za-z]?|[A-Z])(?![\w%°]|\.\d)"
)
_QUANTITY = re.compile(r"[ -](?:[mnµμu]?[Mg]|h|min|days?|hours?|weeks?|fold|other|more|of)\b")


class Context(NamedTuple):
    """The text on each side of each name, within its sentence."""

    left: pa.StringArray
    right: pa.StringArray

    @classmethod
    def of(cls, atoms: Tokens, spans: Spans, reach: int = RIGHT) -> "Context":
        sentence = atoms.sentence[spans.starts]
        first, last = atoms.sentence_offsets[sentence], atoms.sentence_offsets[sentence + 1]
        left = atoms.text(np.maximum(spans.starts - LEFT, first), spans.starts)
        right = atoms.text(spans.stops, np.minimum(spans.stops + reach, last))
        spaced = np.append(atoms.spaced, False)
        return cls(
            pc.binary_join_element_wise(left, pc.if_else(spaced[spans.starts], " ", ""), ""),
            pc.binary_join_element_wise(pc.if_else(spaced[spans.stops], " ", ""), right, ""),
        )

    def suggests_gene(self, text: pa.StringArray) -> Bools:
        allele = matches(text, "^[a-z]{2,5}$") & matches(self.right, r"^-\d+[A-Z]?\b")
        listed = matches(self.left, _LIST_BEFORE) | matches(self.right, _LIST_AFTER)
        worded = matches(self.left, _GENE_BEFORE) & ~matches(text, "^[a-z]+$")  # Not "gene set".
        worded |= matches(self.right, _GENE_AFTER)
        worded &= ~(matches(self.right, _GROUP_AFTER) | self._is_one_of_a_kind(text))
        return allele | worded | (listed & matches(text, "^[A-Z]([A-Z]+|.*[0-9])$"))

    def suggests_family(self) -> Bools:
        """As in "ARF proteins", but not "ARF and IAA proteins", where each may be one."""
        in_list = matches(self.left, r"( and |/|, )$")
        return matches(self.right, _GROUP_AFTER) | (matches(self.right, _PLURAL_AFTER) & ~in_list)

    def _is_one_of_a_kind(self, text: pa.StringArray) -> Bools:
        """As in "a RING protein", which says what sort of protein it is."""
        kind = matches(self.left, r"\b[Aa]n? $") & matches(self.right, r"^ protein\b")
        return kind & ~matches(text, r"\d")

    def objections(self, text: pa.StringArray) -> dict[str, Bools]:
        """Reasons to refuse a name at this one place, whatever the rest of the abstract says."""
        ion = matches(text, r"^([A-Z][a-z]?|CA|MG|FE|ZN)\d?$") & matches(self.right, r"^\(?\d?\+")
        numbered = matches(text, r"^([A-Z]+|.* [A-Za-z]+)$") & matches(self.right, r"^[-(]\d")
        coded = matches(text, r"^[A-Z]+-?\d+$")
        member = matches(text, r"^[^\d]+\d{1,3}$") & matches(self.right, r"^[.;]\d")
        return {
            "an ion": ion,
            "a strain, a cell line or an array": coded & matches(self.right, _MATERIAL_AFTER),
            "names a family or a domain": matches(self.right, _GROUP_AFTER),
            "part of a longer name": numbered | member,
        }

    def may_have_siblings(self) -> Bools:
        return matches(self.right, r"^(/|, ?|,? and |,? or )-?(\d|[A-Z]\b)")


def is_modified(atoms: Tokens, spans: Spans) -> Bools:
    """Whether the word before may belong to the name, as "receptor" does to "kinase 1".

    A change of case shows where a name starts: "the repressor FLOWERING LOCUS C".
    """
    before = np.maximum(spans.starts - 1, 0)
    modifies = has_tag(atoms.tag[before], *NOUNS, "JJ", "VBG", "VBN") | ~atoms.spaced[spans.starts]
    modifies &= matches(atoms.words, r"^[\pL\pN-]")[atoms.word[before]]
    capitals = matches(atoms.words, "^[A-Z]")
    starts_name = (
        capitals[atoms.word[spans.starts]] & matches(atoms.words, "^[a-z]")[atoms.word[before]]
    )
    return modifies & ~starts_name & ~atoms.opens_sentence[spans.starts]


def siblings(written: str, right: str) -> list[tuple[str, str]]:
    """The further names in PIN1/2, phyA/B or "PIN1, 2 and 3", each with its text as written."""
    found: list[tuple[str, str]] = []
    end = 0
    while item := _SIBLINGS.match(right, end):
        end = item.end()
        name, replaced = re.subn(_ending(item[1], slashed=item[0][0] == "/"), item[1], written)
        counts_something = item[0][0] != "/" and not found and _QUANTITY.match(right, end)
        if not replaced or counts_something:  # "PIN1 and 2 other genes"
            break
        found.append((name, written + right[:end]))
    return found


def _ending(item: str, slashed: bool) -> str:
    """The pattern of the part of a name that this item of its list replaces."""
    if item.isalpha():
        return "[A-Z]$" if slashed else "(?<![A-Z])[A-Z]$"
    return r"\d+[.;]\d+$" if re.search("[.;]", item) else r"\d+[A-Za-z]?$"
