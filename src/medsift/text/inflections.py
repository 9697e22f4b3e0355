"""The base forms of lower-case verbs, and of comparative and superlative adjectives."""

import re

from medsift.text.rewriting import Endings


def _bases(table: str) -> dict[str, str]:
    entries = (entry.split() for entry in table.split(","))
    return {form: base for base, *forms in entries for form in forms}


_IRREGULAR_VERBS = _bases("""
    be am is are was were been being, have has had having, do does did done, go goes went gone,
    arise arose arisen, bear bore borne born, beat beaten, become became, begin began begun,
    bend bent, bind bound, bite bitten, bleed bled, blow blew blown, break broke broken, breed bred,
    bring brought, build built, buy bought, catch caught, choose chose chosen, come came,
    deal dealt, die died dying, draw drew drawn, drink drank drunk, drive drove driven, dye dyed,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
    forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, grind ground,
    grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known,
    lay laid, lead led, learn learnt, leave left, lie lain lied lying, lose lost, make made,
    mean meant, meet met, pay paid, prove proven, rise rose risen, run ran, say said, see saw seen,
    seek sought, sell sold, send sent, shake shook shaken, show shown, shrink shrank shrunk,
    sit sat, sleep slept, sow sown, speak spoke spoken, spend spent, spin spun, stand stood,
    strike struck, swell swollen, swim swam, take took taken, teach taught, tear torn, tell told,
    think thought, throw threw thrown, tie tied tying, wear wore worn, win won, write wrote written,
    underlie underlying, overlie overlying, free freed, agree agreed, guarantee guaranteed
""")
_PREFIX = re.compile(r"(?:.*-|under|over|with|breast|cross|mis|out|dis|up|re(?!l)|un|co|in)?")
_IRREGULAR_DEGREES = _bases("good better best, bad worse worst, far farther farthest furthest")
_NOT_DEGREES = {"further", "other", "latter", "former", "upper", "inner", "outer", "rather"}

_THIRD_PERSON = Endings(
    (r"\b(?:[dltv]|underl)ie(s)", ""),
    (r"(ies)", "y"),
    (r"(?:ss|sh|ch|x|zz|o|focus|bias)(es)", ""),
    (r"[^s](s)", ""),
)

# What is left when "-ed", "-ing", "-er" or "-est" has gone may lack an "e" or double a consonant.
_DOUBLES_L = "trol | pel | label | model | signal | cancel | ravel | nnel | level | fuel | counsel"
_NEEDS_NO_E = r"""
    \b(?:add|err|ebb|egg|odd|purr|butt) | boycott | spell | focus | \bbias | develop | ss | zz | tz
  | combat | eau | ccur | pyramid
  | [ae]{2}d | [ao]{2}[dkmlp]
"""
_NEEDS_E = r"""
    [cvzus] | [^gn]g | [^aeiouwrl]l | (?:ch|rr|\br|der|str)ang | (?:lle|ve|\bhi|fri|impi|plu|spo)ng
  | (?:[^aeo]|cre|ucle|line|perme|nause)at
  | (?:[^aeiou]|qu|gu) (?:[aiou][bdk]|[aiu]m|in|[aiu]r|ut|[ai]p|[oui]l)
  | typ | scop | \b[cdh]op | slop | velop | \bhom | com | rhym | styl
  | \b(?:up|down|re|un)?[^aeiou]+(?:al|ot|on|it|or|an|un|af|yt)
  | mot | not | vot | quot | (?:ex|in|re)cit | ignit | \b(?:re)?unit | invit | xpedit | writ
  | plet | delet | compet | cret | ced | mped | plor | stor | ignor | scor | clon | pon | phon | zon
  | hal | adher | coher | interfer | ven(?<=[nr]ven) | breath | bath | \bach | cach
  | \b[ptw]ast | \bdy | \bey | \bow | persed | centr
"""
_STEM = Endings(
    (r"(?:mimi|traffi|pani)c(k) | focus(s)", ""),
    (_NEEDS_NO_E, ""),
    (rf"(?:{_DOUBLES_L})(l) | b(b) | d(d) | g(g) | m(m) | n(n) | p(p) | r(r) | t(t)", ""),
    (_NEEDS_E, "e"),
)


def verb_base(word: str) -> str:
    """The infinitive of any form of a verb."""
    prefix = _PREFIX.match(word)
    for start in (0, prefix.end() if prefix else 0):
        if (base := _IRREGULAR_VERBS.get(word[start:])) and (not start or len(word) > start + 2):
            return word[:start] + base
    if word.endswith("s"):
        return _THIRD_PERSON.rewrite(word)
    return word if word.endswith("eed") else _without(word, "ed", "ing")


def positive_degree(word: str) -> str:
    """The plain form of a comparative or superlative."""
    if word in _NOT_DEGREES:
        return word
    return _IRREGULAR_DEGREES.get(word) or _without(word, "er", "est")


def _without(word: str, *suffixes: str) -> str:
    for suffix in suffixes:
        stem = word.removesuffix(suffix)
        if stem != word and re.search("[aeiouy][a-z]*$", stem):
            ends_in_y = suffix != "ing" and re.search("[^aeiou]i$", stem)
            return stem[:-1] + "y" if ends_in_y else _STEM.rewrite(stem)
    return word
