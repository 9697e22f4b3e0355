"""Words that a short form drops, or writes with something other than their own letters."""


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


def _numbered(*series: str) -> dict[str, str]:
    return {word: str(n) for words in series for n, word in enumerate(words.split(), start=1)}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names hold these, and short forms often skip them: "Food and Drug Administration (FDA)".
LINKING_WORDS = _words("a an and at by de for from in of on per plus the to with")
# These seldom stand inside a name.
CLAUSE_WORDS = _words(
    "after also among are as be been being between both but called can could designated during "
    "each either had has have here however if including into is it its known may named namely "
    "not or our respectively see such termed than that their these this those through used using "
    "versus via vs was we were when whereas whether which while who whose within"
)
FUNCTION_WORDS = LINKING_WORDS | CLAUSE_WORDS

NUMBERS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "i ii iii iv v vi vii viii ix",
)
# Only the elements whose symbols cannot be read off their English names.
ELEMENTS = _pairs(
    "antimony:sb copper:cu ferric:fe ferrous:fe gold:au iron:fe lead:pb mercuric:hg mercury:hg "
    "potassium:k silver:ag sodium:na tin:sn tungsten:w"
)
SYMBOLS = NUMBERS | ELEMENTS | _pairs("cross:x crossed:x trans:x")
