"""Turns titles and abstracts, as publishers and exports leave them, into plain prose.

Markup goes, and so do section labels and copyright lines. XML keeps those two apart, but other
formats run them into the text. Finding them there makes an abstract the same in every format.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from html.entities import html5
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import Bools, Ints, any_of, matches, offsets_of, rewrite
from medsift.core.strings import holding

# Only known tags with well-formed attributes go, so "p < 0.05" and "a<b and c>d" stay.
_INLINE = (
    "i|b|u|a|em|strong|sub|sup|inf|sc|scp|small|span|font|tt|pre|italic|bold|underline|monospace|"
    "ext-link|xref|uri|named-content|styled-content|inline-formula|dispformula|math|semantics|"
    "annotation|none|m(?:i|n|o|row|text|su[bp]|subsup|frac|sqrt|root|over|under|underover|"
    "fenced|style|padded|phantom|multiscripts|prescripts|table|tr|td|enclose|space)"
)
_BLOCK = "p|br|div|li|ul|ol|sec|list|list-item|abstract|abstracttext"
_TAG = r"""</?(?:[a-z]+:)?(?:{})(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*+\s*/?>"""
_INLINE_TAG, _BLOCK_TAG, _SPACE_TAG = (
    re.compile(_TAG.format(names), re.IGNORECASE) for names in (_INLINE, _BLOCK, "mspace")
)
_HEADING = re.compile(r"<((?:jats:)?title|h[1-6])>([^<]{0,100})</\1>", re.IGNORECASE)
# White space between the elements of a formula is layout: <mi>T</mi> <mn>2</mn> is T2.
_FORMULA_GAP = re.compile(r"(</?(?:mml:)?m(?!ath)\w+/?>)\s+(?=</?(?:mml:)?m(?!ath))")
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z]\w{1,30};)")
_INVISIBLE = re.compile("\x1b\\[[\\d;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060-\u2064\ufeff]")

# A label needs one of these words, in the singular or the plural.
_LABEL_WORDS = frozenset(
    """
    abbreviation abstract acquisition aim analyses analysis animal answer approach availability
    background case characteristic commentary concern conclusion contact context covered criteria
    data description design diagnoses diagnosis discussion dissemination evidence experiment
    exposure finding funding goal highlight hypothesis identifier impact implication importance
    information interpretation intervention introduction lesson limitation management material
    measure measurement message method methodology motivation objective observation opinion
    outcome participant patient population premise presentation procedure purpose question
    rationale recommendation registration relevance report result sample scope selection setting
    significance source subject summaries summary synthesis unlabelled
    """.split()  # noqa: SIM905
)
# In lower or mixed case, its other words must be among these.
_OTHER_WORDS = frozenset(
    """
    and of the for to this in on area author clinical collection experimental expert extraction
    future general implementation key lay level main major number practical practice primary
    principal recent research review search secondary statement statistical study supplementary
    translational trial used
    """.split()  # noqa: SIM905
)
_LONGEST_LABEL = 90
_COLON = re.compile(r":(?:\s|$)")
_SENTENCE_END = re.compile(r"""(?s).*(?:[.!?:]["'”’)\]]* |\n)""")
_CAPITALS = re.compile(r"(?:[A-Z]{2}|A )(?:[A-Z ,/&'’-]|\([A-Z]+\))+")
_WORD = re.compile(r"[^\s,/&'’()-]+")

# Some publishers leave nothing between a label and its text: "OBJECTIVEThe role of".
_GLUED = re.compile(
    r"(?:^|(?<=[.)]) ?)(?:BACKGROUND|OBJECTIVE|METHODS|RESULTS|CONCLUSION)S?(?!S\b)(?=[A-Z\d])"
)

_NOTICE = re.compile(
    r"""(?mx)
    (?: (?: ^ | (?<=[.!?\])]) [ ]? )
        (?: (?:Crown[ ])? Copyright [ ]? (?:©|\([cC]\)|:|\d{4}|by[ ]) | ©[ ]?[\dA-Z]
          | \([cC]\) [ ] (?:19|20)\d\d (?:[.,]|[ ][A-Z])
          | Published[ ] (?:by[ ][A-Z]|on[ ]behalf[ ]of|\d{4}\.) (?=.{0,200}$)
          | This[ ]journal[ ]is[ ]© | All[ ]rights[ ]reserved )
      | [ ]? (?: This[ ]article[ ]is[ ]protected[ ]by[ ]copyright | Copyright[ ]©
               | \(Psyc(?i:info)[ ]Database[ ]Record
               | (?P<bare>[ ]©[ ]?(?:19|20)\d\d\b) (?![^()]*\)[^.] | ,?[ ](?!by[ ])[a-z]+\b) )
    ) (?= .{0,400} \Z )"""
)
_NOTICE_WITHIN = 450  # Characters from the end.
_NOTICE_MARKS = ("©", "opyright", "ights reserved", "(c) ", "(C) ", "Published ", "Database Record")
# A sentence with words in lower case, and none that a publisher would write after the sign.
_PROSE = re.compile(
    r"\. (?![^.]*(?i:rights|publi|licen[cs]|permi|access|behalf|domain|article|work\b))"
    r"(?:[^.]*? [a-z]{4}){3}"
)
# What NLM, EBSCO and ERIC add at the end.
_DATABASE_NOTE = re.compile(
    r"""(?x) [ ]?\(ABSTRACT[ ]TRUNCATED(?:[ ]AT[ ]\d+[ ]WORDS)?\) | \[ABSTRACT[ ]FROM[ ][A-Z]+\]
    | Copyright[ ]of[ ].{1,200}?[ ]is[ ]the[ ]property[ ]of[ ].*
    | \((?:As[ ]Provided|Author(?:/[A-Z]{2,3})?)\)$"""
)
_NOTE_MARKS = ("ABSTRACT TRUNCATED", "ABSTRACT FROM", "the property of", "(As Provided)", "(Author")

# Most texts need no cleaning. This RE2 pattern picks from a column all those that may.
_MAY_HOLD_MORE_THAN_PROSE = "|".join(
    [
        rf"(?:[A-Z]|(?i:{'|'.join(sorted(_LABEL_WORDS | _OTHER_WORDS))})s?)[\s,/&'’()-]*:(?:\s|$)",
        "^(?:BACKGROUND|OBJECTIVE|METHODS|RESULTS|CONCLUSION)",
        *(mark.replace("(", r"\(").replace(")", r"\)") for mark in _NOTICE_MARKS + _NOTE_MARKS),
    ]
)
_WORTH_A_PATTERN = 20  # Texts. Fewer are cleaned in the time that it takes to compile one.


def clean_titles(titles: Sequence[str]) -> pa.StringArray:
    """Each title as one line of plain text."""
    column = pa.array(titles, pa.string())
    return pc.replace_substring(_plain_texts(column), "\n", " ")


def clean_abstracts(abstracts: Sequence[str | Sequence[str]]) -> pa.StringArray:
    """Each abstract, given whole or as its sections, as prose with a line for each section."""
    parts = [(each,) if isinstance(each, str) else each for each in abstracts]
    sections = pa.array(list(chain.from_iterable(parts)), pa.string())
    sections = _plain_texts(sections)
    filled = np.asarray(pc.binary_length(sections)) > 0
    starts = offsets_of(filled)[offsets_of(np.fromiter(map(len, parts), int, len(parts)))]
    joined = pc.binary_join(pa.ListArray.from_arrays(starts, sections.filter(filled)), "\n")
    if len(joined) < _WORTH_A_PATTERN:
        return _each(prose, joined)
    return rewrite(joined, matches(joined, _MAY_HOLD_MORE_THAN_PROSE), partial(_each, prose))


def _plain_texts(texts: pa.StringArray) -> pa.StringArray:
    is_padded = np.asarray(pc.or_(pc.starts_with(texts, " "), pc.ends_with(texts, " ")))
    return rewrite(texts, holding(texts, _may_be_markup) | is_padded, partial(_each, plain_text))


def _may_be_markup(text: Ints) -> Bools:
    """The bytes past printable ASCII, those that open an entity or a tag, and double spaces."""
    found: Bools = any_of(text, b"&<") | (text.view(np.int8) < ord(" ")) | (text == 127)
    is_space = text == ord(" ")
    found[1:] |= is_space[1:] & is_space[:-1]
    return found


def _each(clean: Callable[[str], str], texts: pa.StringArray) -> pa.StringArray:
    return pa.array(list(map(clean, texts.to_pylist())), pa.string())


def plain_text(text: str) -> str:
    """The text without tags or entities, with single spaces, and "\\n" between paragraphs."""
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" in text:
        text = _without_tags(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if "  " in text or not text.isprintable():
        is_visible = text.replace("\n", "").isprintable()
        text = _join_lines(text if is_visible else _INVISIBLE.sub("", text))
    return text.strip()


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape("&" + name) if name[0] == "#" else html5.get(name, "&" + name)


def _without_tags(text: str) -> str:
    if "math>" in text:
        text = _SPACE_TAG.sub(" ", _FORMULA_GAP.sub(r"\1", text))
    text = _INLINE_TAG.sub("", text)
    if "<" in text:
        text = _BLOCK_TAG.sub("\n\n", _HEADING.sub("\n\n", text))
    return text


def _join_lines(text: str) -> str:
    """A blank line ends a paragraph, as does a break between sentences. Others are wrapping."""
    pieces = []
    previous = ""
    for line in text.splitlines():
        line = " ".join(line.split()) if "  " in line or not line.isprintable() else line.strip()
        if line:
            ended = not previous or (previous[-1] in ".!?:" and not line[0].islower())
            pieces += ["\n" if ended else " ", line]
        previous = line
    return "".join(pieces)


def prose(abstract: str) -> str:
    """A plain-text abstract with a line for each section, and no labels or copyright line."""
    if _GLUED.match(abstract):
        abstract = _GLUED.sub("\n", abstract).lstrip()
    if ":" in abstract:
        abstract = _without_labels(abstract)
    if any(map(abstract.__contains__, _NOTE_MARKS)):
        abstract = plain_text(_DATABASE_NOTE.sub("", abstract).replace("\n", "\n\n"))
    while notice := _copyright_line(abstract):
        abstract = abstract[: notice.start()].rstrip()
    return abstract


def _copyright_line(abstract: str) -> re.Match[str] | None:
    """A sign inside a sentence may belong to a name, as in "the Comfort Scale © 2005"."""
    ending = abstract[-_NOTICE_WITHIN:]
    marks = [place for mark in _NOTICE_MARKS if (place := ending.find(mark)) >= 0]
    if not marks:
        return None
    # The longest wording before a mark is "This article is protected by c".
    earliest = len(abstract) - len(ending) + max(min(marks) - 32, 0)
    for notice in _NOTICE.finditer(abstract, earliest):
        if not (notice["bare"] and _PROSE.search(abstract, notice.end())):
            return notice
    return None


def _without_labels(text: str) -> str:
    colons = [colon.start() for colon in _COLON.finditer(text)]
    starts = [_label_start(text, colon) for colon in colons]
    structured = len(starts) - starts.count(None) >= 2
    sections = []
    position = 0
    for colon, start in zip(colons, starts, strict=True):
        if start is None and structured:
            start = _unknown_label_start(text, colon)
        if start is not None:
            sections.append(text[position:start].strip())
            position = colon + 1
    return "\n".join(filter(None, [*sections, text[position:].strip()]))


def _clause(text: str, colon: int) -> str:
    """What stands between the last sentence and this colon."""
    earliest = max(colon - _LONGEST_LABEL, 0)
    end = _SENTENCE_END.match(text, earliest, colon)
    return text[end.end() if end else earliest : colon]


def _label_start(text: str, colon: int) -> int | None:
    clause = _clause(text, colon)
    words = _WORD.findall(clause)
    if not words or not (words[-1].isupper() or _is_known(words[-1])):
        return None
    opens = len(clause) < _LONGEST_LABEL and clause[0].isupper()
    fits = _CAPITALS.fullmatch(clause) or all(map(_is_known, words))
    if opens and fits and any(map(_is_label_word, words)):
        return colon - len(clause)
    return _unmarked_label_start(clause, colon)


def _unmarked_label_start(clause: str, colon: int) -> int | None:
    """After a section with no full stop, a label shows only by its capitals and its words."""
    start = None
    for word in reversed(list(_WORD.finditer(clause))):
        if not (word[0].isupper() and _is_known(word[0])):
            break
        start = word.start()
    if start is None or not any(map(_is_label_word, _WORD.findall(clause, start))):
        return None
    return colon - len(clause) + start


def _unknown_label_start(text: str, colon: int) -> int | None:
    """Among known labels, any sentence that opens with enough capitals and a colon has one."""
    clause = _clause(text, colon)
    return colon - len(clause) if len(clause) > 5 and _CAPITALS.fullmatch(clause) else None


def _is_label_word(word: str) -> bool:
    word = word.lower()
    return word in _LABEL_WORDS or word.removesuffix("s") in _LABEL_WORDS


def _is_known(word: str) -> bool:
    lower = word.lower()
    return lower in _OTHER_WORDS or lower.removesuffix("s") in _OTHER_WORDS or _is_label_word(word)
