"""Counts the phrases that bracketing stands on, in abstracts and in the names of MeSH and GO.

    python tools/count_phrases.py --obo go-basic.obo abstracts...

Only hashes of phrases and their counts are kept, and no text. docs/methods/compounds.md names the
files behind the bundled table.
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.api.abstracts import Documents, read_abstracts
from medsift.compounds.phrases import BUNDLED_COUNTS, HYPHENATED, USES, PhraseCounts, word_keys
from medsift.core.arrays import Ints, among, matches, substitute
from medsift.core.bundled import BUNDLED_MESH
from medsift.io.readers.obo import read_obo
from medsift.text.keys import Keys
from medsift.text.tags import NOUNS, has_tag
from medsift.text.tokens import Tokens

LONGEST = 4  # Words.
PREPOSITIONS = ("of", "for", "in", "from", "to", "on", "with", "by", "against", "at")


def counted(phrases: Keys, use: str) -> PhraseCounts:
    return PhraseCounts.of(phrases.value, use)


def runs(tokens: Tokens) -> tuple[Ints, Ints]:
    """The first and stop of each run of nouns."""
    noun = has_tag(tokens.tag, *NOUNS)
    continues = noun & np.roll(noun, 1) & ~tokens.opens_sentence
    return np.flatnonzero(noun & ~continues), np.flatnonzero(noun & ~np.roll(continues, -1)) + 1


def count_text(tokens: Tokens, longer: list[pa.StringArray]) -> Iterator[PhraseCounts]:
    """Runs of several words are added to `longer`, since only distinct ones count there."""
    vocabulary = word_keys(tokens.words)
    keys = vocabulary[tokens.word]
    first, stop = runs(tokens)
    adjective = has_tag(tokens.tag, "JJ", "VBN", "VBG")
    led = adjective[first - 1] & ~tokens.opens_sentence[first]
    starts, stops = np.append(first, first[led] - 1), np.append(stop, stop[led])
    short = stops - starts <= LONGEST
    yield counted(keys.join(starts[short], stops[short]), "alone")
    longer.append(pc.unique(tokens.text(starts[stops - starts > 1], stops[stops - starts > 1])))
    yield counted(keys[np.flatnonzero(adjective)], "adjective")
    hyphen = matches(tokens.words, HYPHENATED)[tokens.word]
    yield counted(keys[np.flatnonzero(hyphen)], "hyphen")

    between = first[1:] - stop[:-1]
    article = has_tag(tokens.tag[first[1:] - 1], "DT", "JJ")
    turned = among(tokens.words, PREPOSITIONS)[tokens.word[stop[:-1]]] & (between <= 1 + article)
    yield counted(keys[stop[1:][turned] - 1] + keys[stop[:-1][turned] - 1], "reworded")


def parts(phrases: pa.StringArray, where: str) -> Keys:
    """The shorter phrases that open, close or stand inside each of these."""
    words = pc.utf8_split_whitespace(phrases)
    offsets = words.offsets.to_numpy()
    owner = pc.list_parent_indices(words).to_numpy()
    start, end, place = offsets[owner], offsets[owner + 1], np.arange(len(owner))
    firsts, stops = [], []
    for size in range(1, LONGEST):
        fits = {"opens": place == start, "closes": place + size == end}
        chosen = place[fits.get(where, place + size <= end) & (size < end - start)]
        firsts.append(chosen)
        stops.append(chosen + size)
    return word_keys(words.values).join(np.concatenate(firsts), np.concatenate(stops))


def count_names(names: Iterable[str]) -> PhraseCounts:
    written = pa.array(sorted(set(names)), pa.string())
    plain = substitute(written, r"^([^,]+), ([^,]+)$", r"\2 \1")
    plain = pc.unique(plain.filter(~matches(plain, r"[,(]|( .*){8}")))
    words = pc.utf8_split_whitespace(plain)
    offsets = words.offsets.to_numpy()
    whole = word_keys(words.values).join(offsets[:-1], offsets[1:])
    named = counted(whole[np.flatnonzero(np.diff(offsets) <= LONGEST + 1)], "name")
    named = PhraseCounts(named.keys, named.counts.clip(max=1))
    return named + counted(parts(plain, "inside"), "in_name")


def count_corpus(documents: Documents) -> PhraseCounts:
    longer: list[pa.StringArray] = []
    total = reduce(add, (reduce(add, count_text(shard, longer)) for shard in documents.tokens()))
    distinct = pc.unique(pc.utf8_lower(pa.concat_arrays(longer)))
    for use in ("opens", "closes"):
        total += counted(parts(distinct, use), use)
    for shard in documents.shards():
        long_forms = find_definitions(shard["title"], shard["abstract"])["long"].combine_chunks()
        total += counted(word_keys(long_forms), "acronym")
    return total


def worth_keeping(counts: PhraseCounts) -> PhraseCounts:
    """Most phrases are seen once, in a way that says little."""
    weights = {"alone": 1, "name": 2, "hyphen": 1, "acronym": 1, "in_name": 0.7}
    kept = counts.counts @ [weights.get(use, 0.5) for use in USES] >= 2
    return PhraseCounts(counts.keys[kept], counts.counts[kept])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--obo", type=Path, required=True)
    parser.add_argument("--output", type=Path, default=BUNDLED_COUNTS)
    arguments = parser.parse_args()

    mesh = pq.read_table(BUNDLED_MESH).to_pylist()
    names = [name for row in mesh for name in (row["heading"], *row["entry_terms"])]
    names += [term.name.removesuffix(" activity") for term in read_obo(arguments.obo)]
    documents = Documents.of(read_abstracts(*arguments.corpus))
    worth_keeping(count_corpus(documents) + count_names(names)).save(arguments.output)


if __name__ == "__main__":
    main()
