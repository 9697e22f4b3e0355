"""Lemmas, by rule from each word and its part of speech."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.core.arrays import matches
from medsift.text.inflections import positive_degree, verb_base
from medsift.text.plurals import singulars
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens


def _plural_nouns(words: pa.StringArray) -> pa.StringArray:
    """The tag tells "RATS" in a title from "AIDS", which spelling alone cannot."""
    return singulars(pc.if_else(matches(words, "[A-Z]{3}S$"), pc.ascii_lower(words), words))


def _other_nouns(words: pa.StringArray) -> pa.StringArray:
    """A Latin plural is often tagged as a singular. So is "Kansas", which must keep its "s"."""
    return pc.if_else(pc.ends_with(words, "s"), words, singulars(words))


def _each(rule: Callable[[str], str]) -> Callable[[pa.StringArray], pa.StringArray]:
    """Applies a rule to words in lower case, and remembers its results for later shards."""
    cached = lru_cache(maxsize=1 << 16)(rule)
    return lambda words: pa.array(map(cached, pc.utf8_lower(words).to_pylist()), pa.string())


_RULES = {
    ("NNS",): _plural_nouns,
    ("NN",): _other_nouns,
    ("VBD", "VBG", "VBN", "VBZ"): _each(verb_base),
    ("VBP",): _each(lambda word: "be" if word in ("am", "are") else word),
    ("JJR", "JJS", "RBR", "RBS"): _each(positive_degree),
}


def lemmatise(tokens: Tokens) -> pa.DictionaryArray:
    """Each token's lemma, in lower case. The dictionary holds each lemma once."""
    rule_of_tag = np.zeros(len(TAGS), np.int32)
    for number, tags in enumerate(_RULES, 1):
        rule_of_tag[np.isin(TAGS, tags)] = number
    pair = rule_of_tag.take(tokens.tag) * len(tokens.words) + tokens.word
    occurs = np.zeros((len(_RULES) + 1, len(tokens.words)), bool)
    occurs.ravel()[pair] = True

    lemmas = [tokens.words.filter(occurs[0])]
    for rule, chosen in zip(_RULES.values(), occurs[1:], strict=True):
        lemmas.append(rule(tokens.words.filter(chosen)))
    encoded = pc.dictionary_encode(pc.utf8_lower(pa.concat_arrays(lemmas)))
    lemma_of_pair = np.zeros(occurs.size, np.int32)
    lemma_of_pair[occurs.ravel()] = encoded.indices.to_numpy()
    return pa.DictionaryArray.from_arrays(lemma_of_pair.take(pair), encoded.dictionary)
