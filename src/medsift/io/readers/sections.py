"""Removes what an abstract holds besides its prose: section labels and copyright lines.

XML keeps these apart, but MEDLINE text, PubTator and tables run them into the text. Finding
them there is what makes an abstract the same in every format.
"""

import re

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

_MARKS = ("©", "opyright", "ights reserved", "(c) ", "(C) ", "Published ", "Database Record")
_NOTICE = re.compile(
    r"""(?mx)
    (?: (?: ^ | (?<=[.!?\])]) [ ]? )
        (?: (?:Crown[ ])? Copyright [ ]? (?:©|\([cC]\)|:|\d{4}|by[ ]) | ©[ ]?[\dA-Z]
          | \([cC]\) [ ] (?:19|20)\d\d (?:[.,]|[ ][A-Z])
          | Published[ ] (?:by[ ][A-Z]|on[ ]behalf[ ]of|\d{4}\.) (?=.{0,200}$)
          | This[ ]journal[ ]is[ ]© | All[ ]rights[ ]reserved )
      | [ ]? (?: This[ ]article[ ]is[ ]protected[ ]by[ ]copyright | Copyright[ ]©
               | \(Psyc(?i:info)[ ]Database[ ]Record | [ ]©[ ]?(?:19|20)\d\d\b(?![^()]*\)[^.]) )
    ) .{0,400} \Z"""
)
_NOTICE_WITHIN = 450  # Characters from the end.
_TRUNCATED = re.compile(r"\s*\(ABSTRACT TRUNCATED(?: AT \d+ WORDS)?\)")


def prose(abstract: str) -> str:
    """A plain-text abstract with a line for each section, and no labels or copyright line."""
    if _GLUED.match(abstract):
        abstract = _GLUED.sub("\n", abstract).lstrip()
    if ":" in abstract:
        abstract = _without_labels(abstract)
    ending = abstract[-_NOTICE_WITHIN:]
    if any(map(ending.__contains__, _MARKS)):
        notice = _NOTICE.search(abstract, len(abstract) - len(ending))
        abstract = abstract[: notice.start()].rstrip() if notice else abstract
    return _TRUNCATED.sub("", abstract) if "TRUNCATED" in ending else abstract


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
