"""British spellings rewritten as American ones, which MeSH and most of Medline use."""

import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import matches, rewrite

_IN_OUR = "tum|col|behavi|fav|flav|lab|neighb|od|hum|arb|vap|vig|rig|hon|endeav|arm|sav|rum"
_IN_RE = "fib|cent|met|lit|tit|calib|theat|goit|spect|lust|och|meag|somb"
_IN_LL = "signal|label|model|ravel|[auh]nnel|counsel|cancel|level|fuel|total|equal|trial|parallel"
# Only after these is "-ise" a suffix: not in "exercise", "comprise", "advise" or "noise".
_IN_IZE = r"[a-z]{2}(?:[aeiouly]l|[aeiourg]n|[aeou]r|[aiouy]m|[aeioynp]t|[iory]d|ic|[ro]g|phas|hes)"
_VERB_END = r"(e|e[drs]|ers|ing|ations?|ational|able|ability)\b"

# Each rule is a pattern and its replacement, in RE2's syntax. They apply in this order.
_RULES = (
    (rf"({_IN_OUR})our", r"\1or"),
    (r"(h)ae(m)|(p)ae(d|nia)|(gyn|\bc|\bf|def)ae(c[aeou]|sar|si)", r"\1\3\5e\2\4\6"),
    (r"ae(mi[ac]|sthe|tio[lp]|vus|vi\b|ruloplas|ochromo)", r"e\1"),
    (r"(pal|\bprim|medi|chim|\bl)ae(o|val|vo|r)", r"\1e\2"),
    # A prefix keeps its own "o": "gastroesophageal" and "phytoestrogen" are American already.
    (r"(\b|[ao]|anti|trans|non|papill|\ban|\bmyx|lymph|\bmet)oe(sophag|dem|str[aiou])", r"\1e\2"),
    (r"\b(f|c)oe(t[aiou]|liac)", r"\1e\2"),
    (r"(rrh|pn|\bam|hom)oe(as?\b|al|agen|ic|b|o)", r"\1e\2"),
    (r"manoeuvre(s?)\b", r"maneuver\1"),
    (rf"({_IN_RE})re(s?)\b", r"\1er\2"),
    (r"(cent|tit)red\b", r"\1ered"),
    (r"\bfibre", "fiber"),
    (r"sulph", "sulf"),
    (r"leuc(ocyt|oderm|open|oplak|oenceph|odystr|otri|em|aph)", r"leuk\1"),
    # Not "analyses" or "hydrolyses", which are also nouns in "-is".
    (r"(ana|cata|hydro|para|dia|electro|auto|hemo)lys(e|ed|ers?|ing|able)\b", r"\1lyz\2"),
    (rf"({_IN_IZE}|\bion|\breal|\butil|\bcycl|tiv)is{_VERB_END}", r"\1iz\2"),
    (r"(prom|prem|treat|\bsunr|metropol|clitor|pract|\bpen)iz(e|e[ds]|ing)\b", r"\1is\2"),
    (rf"({_IN_LL})l(ed|ing|[eo]rs?)\b", r"\1\2"),
    (r"(anal|homol|homeol|orthol|paral|catal)ogue(s?)\b", r"\1og\2"),
    (r"(defen|offen|licen)ce(s?)\b", r"\1se\2"),
    (r"(gram)me(s?)\b", r"\1\2"),
    (r"\b(enro|fulfi|insta)l(ments?|s?)\b", r"\1ll\2"),
    (r"\b(m|sm)ou(ld|lt)", r"\1o\2"),
    (r"\bageing", "aging"),
    (r"\bgrey(s|ish|ing|scale)?\b", r"gray\1"),
    (r"aluminium", "aluminum"),
    (r"artefact", "artifact"),
    (r"\bpractis(e|ing)", r"practic\1"),
    (r"judgement", "judgment"),
)


def americanise(words: pa.StringArray) -> pa.StringArray:
    """Respell lower-case words or phrases. Those already American come back unchanged."""
    return rewrite(words, matches(words, "|".join(pattern for pattern, _ in _RULES)), _respelled)


def _respelled(words: pa.StringArray) -> pa.StringArray:
    for pattern, replacement in _RULES:
        words = pc.replace_substring_regex(words, pattern, replacement)
    return words
