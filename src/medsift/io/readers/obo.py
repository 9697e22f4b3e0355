"""Reads an ontology in OBO format, such as go-basic.obo."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.core.obo_term import Term
from medsift.io.readers.files import read_lines

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
# Trailing {name="value", ...} modifiers, then a comment. Other braces belong to a chemical's name.
_TRAILER = re.compile(
    r"""(?: \s* (?<!\\) \{ \s* [\w:./\#-]+ \s* = (?: "(?:[^"\\]|\\.)*+" | [^"}] )*+ \} )?
        (?: \s+ ! .* )? $""",
    re.VERBOSE,
)
_LOOSE_SCOPE = re.compile(r"\s*(?:BROAD|NARROW|RELATED)\b")
_PART_OF = ("part_of", "BFO:0000050")
_REGULATES = ("regulates", "positively_regulates", "negatively_regulates")

Stanza = dict[str, list[str]]


def read_obo(path: Path, tally: Tally | None = None) -> list[Term]:
    """Every term, obsolete ones included, in the file's order."""
    stanzas = list(map(_term, _term_stanzas(path)))
    terms = [term for term in stanzas if term.term]
    if tally:
        obsolete = sum(term.obsolete for term in terms)
        tally.keep("ontology terms", len(terms) - obsolete)
        tally.drop("ontology terms", obsolete, "obsolete")
        tally.drop("ontology terms", len(stanzas) - len(terms), "no id")
    if not terms:
        raise InputError(path, "holds no [Term] stanza", "Give an OBO file, such as go-basic.obo")
    return terms


def _term_stanzas(path: Path) -> Iterator[Stanza]:
    stanza: Stanza = defaultdict(list)
    is_term = False
    for line in map(str.strip, read_lines(path)):
        if line.startswith("["):
            if is_term:
                yield stanza
            stanza, is_term = defaultdict(list), line.lower() == "[term]"
        elif is_term:
            tag, _, value = line.partition(":")
            if value:
                stanza[tag.rstrip()].append(" ".join(value.split()))
    if is_term:
        yield stanza


def _term(stanza: Stanza) -> Term:
    def plain(tag: str) -> list[str]:
        return [_unescape(_without_trailer(value)) for value in stanza.get(tag, ())]

    def quoted(tag: str) -> list[str]:
        return [_unescape(found[1]) for found in map(_QUOTED.match, stanza[tag]) if found]

    links = [link for link in map(str.split, plain("relationship")) if len(link) > 1]
    synonyms = filter(None, map(_QUOTED.match, stanza["synonym"]))
    exact = [it[1] for it in synonyms if not _LOOSE_SCOPE.match(it.string, it.end())]
    return Term(
        term=_first(plain("id")),
        name=_first(plain("name")),
        namespace=_first(plain("namespace")),
        definition=_first(quoted("def")),
        synonyms=quoted("synonym"),
        parents=plain("is_a") + [link[1] for link in links if link[0] in _PART_OF],
        alt_ids=plain("alt_id"),
        obsolete=_first(plain("is_obsolete")).lower() == "true",
        replaced_by=_first(plain("replaced_by")),
        exact_synonyms=[*map(_unescape, exact), *quoted("exact_synonym")],
        regulates=[link[1] for link in links if link[0] in _REGULATES],
    )


def _without_trailer(value: str) -> str:
    return _TRAILER.sub("", value, 1) if "{" in value else value.partition(" !")[0].rstrip()


def _first(values: list[str]) -> str:
    return values[0] if values else ""


def _unescape(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", re.sub(r"\\[ntW]", " ", value)) if "\\" in value else value
