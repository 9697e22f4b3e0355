"""The Penn Treebank tags, as small integers."""

from medsift.core.arrays import Bools, Ints, any_of

# Proper nouns count as nouns: GENIA and CRAFT disagree on which names are proper.
TAGS = (
    *("PUNCT", "NN", "NNS", "JJ", "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ"),
    *("RB", "RBR", "RBS", "RP", "IN", "TO", "CC", "CD", "DT", "PDT", "EX", "FW", "LS", "MD"),
    *("POS", "PRP", "PRP$", "SYM", "WDT", "WP", "WP$", "WRB", "AFX"),
)
NOUNS = ("NN", "NNS")


def has_tag(tag: Ints, *names: str) -> Bools:
    """Which of these tag numbers stand for one of the named tags."""
    return any_of(tag, map(TAGS.index, names))
