"""Reads the few words on each side of a name for signs that it is, or is not, a gene."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.spelling import GREEK
from medsift.core.arrays import Bools, Ints, matches
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens

LEFT, RIGHT = 6, 9  # Pieces.
NEIGHBOURS = ("second_before", "before", "after", "second_after")
FAMILY = "names a family, a complex or a domain"
LONGER = "part of a longer name"
MATERIAL = "a cell line, a strain or an array"

# What the long form of a gene's symbol looks like.
LIKE_A_GENE = (
    r"[A-Z]{4}|\d$|(?i:(protein|gene|locus|factor|receptor|[a-z]{2}[^e]ase|[a-z]{3}in|antigen"
    r"|transporter|channel|molecule|ligand|homolog\w*|regulator|subunit|hormone|peptide|enzyme)\b)"
)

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
    rf"(?i)^{_PARTNER}[ -](like|type|(\w+ |super|sub)?famil(y|ies)|class|clade"
    r"|domains?|motifs?|box(es)?|(zinc[ -])?fingers?|repeats?|elements?)\b"
)
_PLURAL_AFTER = (
    rf"^{_PARTNER}( (genes|proteins|(transcription )?factors|enzymes|isoforms|\w+ases)|-related)\b"
)
_MATERIAL_AFTER = (
    r"(?i)^ (cells|cell lines?|ecotype|accession|strains?|(micro|genome )?arrays?|gene ?chips?)\b"
)
RECEPTOR_AFTER = r"^( \([^)]*\))?\)?[ -]receptors?\b"
# The "X receptor" and the "X-binding protein" are other genes than X.
_ANOTHER_AFTER = (
    r"^( \([^)]*\))?\)?[ -](receptors?|ligands?|homolog\w*|\w+(ed|ing|ible|ent) (\w+ )?"
    r"(protein|factor|kinase|enzyme|gene)\b)"
)
_SPECIFIER = rf"(\d+|[A-Z]\b|[αβγδε]|{'|'.join(GREEK)})"


class Context(NamedTuple):
    """Each name with the text on each side of it, within its sentence."""

    left: pa.StringArray
    text: pa.StringArray
    right: pa.StringArray

    @classmethod
    def of(cls, pieces: Tokens, first: Ints, stop: Ints, text: pa.StringArray) -> "Context":
        opening, closing = _sentence_bounds(pieces, first)
        left = pieces.text(np.maximum(first - LEFT, opening), first)
        right = pieces.text(stop, np.minimum(stop + RIGHT, closing))
        spaced = np.append(pieces.spaced, False)
        return cls(
            pc.binary_join_element_wise(left, pc.if_else(spaced[first], " ", ""), ""),
            text,
            pc.binary_join_element_wise(pc.if_else(spaced[stop], " ", ""), right, ""),
        )

    def signs(self) -> dict[str, Bools]:
        """Wording that suggests a gene (`cued`), a list of genes, or a family (`grouped`)."""
        left, text, right = self
        cued = matches(text, "^[a-z]{2,5}$") & matches(right, r"^-\d+[A-Z]?\b")  # An allele.
        cued |= matches(left, _GENE_BEFORE) & ~matches(text, "^[a-z]+$")  # Not "gene set".
        cued |= matches(right, _GENE_AFTER)
        # "A RING protein" says what sort of protein it is.
        sort = matches(left, r"\b[Aa]n? $") & matches(right, r"^ protein\b") & ~matches(text, r"\d")
        # "ARF proteins" are a family, but in "ARF and IAA proteins" each may be one.
        plural = matches(right, _PLURAL_AFTER) & ~matches(left, r"( and |/|, )$")
        return {
            "cued": cued & ~sort,
            "listed": matches(left, _LIST_BEFORE) | matches(right, _LIST_AFTER),
            "grouped": plural | sort,
            "continued": matches(right, rf"^[ -]?{_SPECIFIER}"),
            "names_another": matches(right, _ANOTHER_AFTER),
        }

    def objections(self) -> dict[str, Bools]:
        """Reasons to refuse a name at this one place, whatever the rest of the abstract says."""
        left, text, right = self
        ion = matches(text, r"^([A-Z][a-z]?|CA|MG|FE|ZN)\d?$") & matches(right, r"^\(?\d?\+")
        band = matches(text, r"^(\d+|[XY])?[pq]\d+$") & (
            matches(text, "^[^pq]")
            | matches(left, r"(\d\)?\(|[pq][\d.]+[-;]|\bband )$")
            | matches(right, r"^(\.\d|[-;][pq]\d+[.)])")
        )
        material = matches(text, r"^[A-Z]+-?\d+$") & matches(right, _MATERIAL_AFTER)
        longer = matches(text, r"^([A-Z]+|.* [A-Za-z]+)$") & matches(right, r"^[-(]\d")
        longer |= matches(text, r"^[^\d]+\d{1,3}$") & matches(right, r"^[.;]\d")
        longer |= matches(right, rf"^ \([A-Za-z]+\)(-{_SPECIFIER}| ?[αβγ]| (alpha|beta|gamma))")
        longer |= matches(text, "^[A-Z][a-z]+$") & matches(right, r"^[ -](I[IV]+|VI*)\b")  # Pol IV.
        return {
            "an ion": ion,
            "a chromosome band": band,
            MATERIAL: material,
            FAMILY: matches(right, _GROUP_AFTER) | matches(text, "family$"),
            LONGER: longer,
        }


def grammar(pieces: Tokens, first: Ints, stop: Ints) -> dict[str, Bools]:
    """Whether the words beside a name may belong to it, as "receptor" does to "kinase 1"."""
    before, after = np.maximum(first - 1, 0), np.minimum(stop, len(pieces) - 1)
    opens = pieces.opens_sentence[first]
    modified = has_tag(pieces.tag[before], *NOUNS, "JJ", "VBG", "VBN") & pieces.spaced[first]
    # A change of case shows where a name starts: "the repressor FLOWERING LOCUS C".
    starts_name = matches(pieces.words, "^[A-Z]")[pieces.word[first]]
    starts_name &= matches(pieces.words, "^[a-z]")[pieces.word[before]]
    return {
        "opens_sentence": opens,
        "modified": modified & ~starts_name & ~opens,
        "hyphenated": matches(pieces.words, "^[-‐‑]$")[pieces.word[before]] & ~pieces.spaced[first],
        "modifies": has_tag(pieces.tag[after], *NOUNS) & pieces.spaced[after],
        "noun": has_tag(pieces.tag[stop - 1], *NOUNS, "CD"),
    }


def neighbours(pieces: Tokens, first: Ints, stop: Ints) -> tuple[pa.StringArray, Ints]:
    """Some words, and for each name the places among them of its `NEIGHBOURS`.

    All numbers are one word, as are all symbols, and "" stands beyond the sentence.
    """
    words = pc.if_else(matches(pieces.words, "^[A-Z]+$"), "A", pc.utf8_lower(pieces.words))
    words = pc.if_else(pc.ascii_is_decimal(words), "0", words)
    opening, closing = _sentence_bounds(pieces, first)
    places = np.column_stack([first - 2, first - 1, stop, stop + 1])
    within = (places >= opening[:, None]) & (places < closing[:, None])
    word = np.where(within, pieces.word.take(places, mode="clip"), len(words))
    return pa.concat_arrays([words, pa.array([""])]), word


def _sentence_bounds(pieces: Tokens, places: Ints) -> tuple[Ints, Ints]:
    sentence = pieces.sentence[places]
    return pieces.sentence_offsets[sentence], pieces.sentence_offsets[sentence + 1]
