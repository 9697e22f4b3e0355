"""Acronym definitions against two gold sets, beside Ab3P."""

import pyarrow as pa

from benchmarks.acronym_peers import ab3p_definitions
from benchmarks.acronym_training import cross_validate, pairs_of, read_gold, score
from medsift.annotation.acronyms.definitions import find_definitions


def _ours(texts):
    found = find_definitions(pa.array([""] * len(texts)), pa.array(texts))
    return pairs_of(found)


def measure(data):
    rows = []
    for name in ("ab3p", "schwartz-hearst"):
        texts, gold = read_gold(data / "acronyms" / f"{name}.jsonl.gz")
        if name == "ab3p":
            found = {
                "medsift, cross-validated": cross_validate(texts, gold),
                "medsift, trained on this set": _ours(texts),
            }
        else:
            found = {"medsift": _ours(texts)}
        found["Ab3P"] = ab3p_definitions(texts)
        rows += [{"set": name, "tool": tool, **score(each, gold)} for tool, each in found.items()]
    return rows
