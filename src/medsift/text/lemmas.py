"""Lemmas, by rule from each word and its part of speech."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.text.inflections import positive_degree, verb_base
from medsift.text.plurals import singular
from medsift.text.tags import TAGS
from medsift.text.tokens import Tokens

__all__ = ["lemmatise", "singular"]


def _plural_noun(word: str) -> str:
    """The tag tells "RATS" in a title from "AIDS", which spelling alone cannot."""
    return singular(word.lower() if len(word) > 3 and word.isupper() else word)


def _other_noun(word: str) -> str:
    """A Latin plural is often tagged as a singular. So is "Kansas", which must keep its "s"."""
    return word if word.endswith("s") else singular(word)


_RULES: dict[tuple[str, ...], Callable[[str], str]] = {
    ("NNS",): _plural_noun,
    ("NN",): _other_noun,
    ("VBD", "VBG", "VBN", "VBZ"): lambda word: verb_base(word.lower()),
    ("VBP",): lambda word: "be" if word.lower() in ("am", "are") else word,
    ("JJR", "JJS", "RBR", "RBS"): lambda word: positive_degree(word.lower()),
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
        lemmas.append(pa.array(map(rule, tokens.words.filter(chosen).to_pylist()), pa.string()))
    encoded = pc.dictionary_encode(pc.utf8_lower(pa.concat_arrays(lemmas)))
    lemma_of_pair = np.zeros(occurs.size, np.int32)
    lemma_of_pair[occurs.ravel()] = encoded.indices.to_numpy()
    return pa.DictionaryArray.from_arrays(lemma_of_pair.take(pair), encoded.dictionary)
