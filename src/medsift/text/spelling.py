"""British spellings rewritten as American ones, which MeSH and most of Medline use."""

import pyarrow as pa
import pyarrow.compute as pc

_VERB_END = r"(e|e[drs]|ers|ing|ations?|ational|able|ability)\b"

# Each rule is a pattern and its replacement, in RE2's syntax.
_RULES = (
    (
        r"(tum|col|behavi|fav|flav|lab|neighb|od|hum|harb|vap|vig|rig|hon|endeav|arm|sav|rum)our",
        r"\1or",
    ),
    (r"(h)ae(m)|(p)ae(d)|(gyn|\bc|\bf|sp)ae(c|sar|si|ol)", r"\1\3\5e\2\4\6"),
    (r"ae(mi[ac]|sthe|tiol|vus|vi\b|ruloplas)", r"e\1"),
    (r"(pal|\bprim|medi|chim)ae(o|val|r)", r"\1e\2"),
    (r"(\b|[^aeiou]|[a-z]o)oe(sophag|dem|strog|stradi|stro|strus|striol)", r"\1e\2"),
    (r"\b(f|c)oe(t[aiou]|liac)", r"\1e\2"),
    (r"(rrh|pn|\bam|hom)oe(a|ic|b|o)", r"\1e\2"),
    (r"manoeuvr(?:e(s?)\b)", r"maneuver\1"),
    (r"(fib|cent|met|lit|tit|calib|theat|goit|spect|lust|och|meag|somb)re(s?)\b", r"\1er\2"),
    (r"(cent|tit)red\b", r"\1ered"),
    (r"\bfibre", "fiber"),
    (r"sulph", "sulf"),
    (r"leuc(o[cdpet]|em|aph)", r"leuk\1"),
    (r"(ana|cata|hydro|para|dia|electro|auto|photo|hemo)lys(e|ed|ers?|ing)\b", r"\1lyz\2"),
    (
        r"([a-z]{2}(?:[aeiou]l|[aeiou]n|rn|[aeo]r|ur|[aiou]m|[ae]t|ot|[iy]t|id|od|rd|ic|rg|og|ph[a]s|hes|iv|yl|ys)|\bion|\breal|\butil)is"
        + _VERB_END,
        r"\1iz\2",
    ),
    (r"(prom|dem|prem|surm|chem|par|\bsunr|\bupr|\bmer)iz(e|e[ds]|ing)\b", r"\1is\2"),
    (
        r"(signal|label|model|travel|channel|tunnel|counsel|cancel|level|fuel|total|ravel|funnel)l(ed|ing|[eo]rs?)\b",
        r"\1\2",
    ),
    (r"(anal|homol|orthol|paral|catal|dial)ogue(s?)\b", r"\1og\2"),
    (r"(defen|offen|licen)ce(s?)\b", r"\1se\2"),
    (r"(program|\bgram|kilogram)me(s?)\b", r"\1\2"),
    (r"\b(enro|fulfi|insta)l(ments?|s?)\b", r"\1ll\2"),
    (r"\b(m|sm)ou(ld|lt)", r"\1o\2"),
    (r"\bageing", "aging"),
    (r"\bgrey", "gray"),
    (r"aluminium", "aluminum"),
    (r"artefact", "artifact"),
    (r"\bpractis(e|ing)", r"practic\1"),
    (r"judgement", "judgment"),
)


def americanise(words: pa.StringArray) -> pa.StringArray:
    """Respell lower-case words or phrases. Those already American come back unchanged."""
    affected = pc.match_substring_regex(words, "|".join(pattern for pattern, _ in _RULES))
    respelled = words.filter(affected)
    for pattern, replacement in _RULES:
        respelled = pc.replace_substring_regex(respelled, pattern, replacement)
    return pc.replace_with_mask(words, affected, respelled)
