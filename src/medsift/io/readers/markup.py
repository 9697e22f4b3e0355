"""Turns text as publishers and exports leave it into plain text."""

import html
import re
import unicodedata
from html.entities import html5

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
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060-\u2064\ufeff]")


def plain_text(text: str) -> str:
    """The text without tags or entities, with single spaces, and "\\n" between paragraphs.

    Each step is behind a cheap test, since most abstracts need none of them.
    """
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" in text:
        text = _without_tags(text)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    if "  " in text or not text.isprintable():
        text = _join_lines(_INVISIBLE.sub("", text))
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
        line = " ".join(line.split())
        if line:
            ended = not previous or (previous[-1] in ".!?:" and not line[0].islower())
            pieces += ["\n" if ended else " ", line]
        previous = line
    return "".join(pieces)
