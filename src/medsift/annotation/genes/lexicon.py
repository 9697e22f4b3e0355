"""The genes' names, found by key."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.spelling import key_of
from medsift.core.arrays import Bools

FAMILY_SIZE = 2  # A name is a family's when this many other genes have it with a number added.
PREFIX_SHARE = 0.01  # Of the genes, those that must be listed with and without a species prefix.

_LAST = "~"  # Sorts after every character of a key.
_SYMBOL = re.compile(r"[a-z]{3,6}\d[a-z\d.]{0,4}")
_DATABASE_ID = re.compile(r"(\d\D*){5}|(^|:)\d+$")  # AT1G01010, 7157 or HGNC:5, and no symbol.


@dataclass(frozen=True)
class Lexicon:
    keys: pa.StringArray  # Sorted, and closed by one that no name has.
    aliases: dict[str, dict[str, str]]  # By key and then by gene: the name as listed.
    keys_of: dict[str, list[str]]  # By gene.
    holders: dict[str, str]  # By shared key: the one gene, if any, whose symbol it is.
    families: frozenset[str]  # Keys such as "arf", where there are ARF1, ARF2 and ARF3.
    species: str  # The species' prefix, as in AtMYB2, in lower case; "" if the names show none.

    @classmethod
    def of(cls, names: pa.Table) -> "Lexicon":
        aliases: dict[str, dict[str, str]] = defaultdict(dict)
        keys_of: dict[str, list[str]] = defaultdict(list)
        official: dict[str, set[str]] = defaultdict(set)
        columns = (names[column].to_pylist() for column in ("gene", "alias", "kind"))
        for gene, alias, kind in zip(*columns, strict=True):
            key = key_of(alias)
            if kind in ("id", "symbol"):
                official[key].add(gene)
            if len(key) > 1 and key.islower() and gene not in aliases[key]:
                aliases[key][gene] = alias
                keys_of[gene].append(key)
        _drop_placeholders(aliases, keys_of)
        families = _families(aliases) - set(map(key_of, set(names["symbol"].to_pylist())))
        species = _species_prefix(keys_of)
        if species:
            aliases = _with_and_without(species, aliases) | aliases
        shared = {key: official[key] & it.keys() for key, it in aliases.items() if len(it) > 1}
        holders = {key: min(genes) for key, genes in shared.items() if len(genes) == 1}
        return cls(
            pa.array([*sorted(aliases), _LAST]),
            dict(aliases),
            dict(keys_of),
            holders,
            families,
            species,
        )

    def look_up(self, starts: pa.StringArray) -> tuple[Bools, Bools]:
        """Which strings are keys, and which are the start of a key."""
        ahead = self.keys.take(pc.search_sorted(self.keys, starts))
        whole = pc.equal(ahead, starts)
        begun = pc.less(ahead, pc.binary_join_element_wise(starts, _LAST, ""))
        return np.asarray(whole), np.asarray(begun)


def _drop_placeholders(aliases: dict[str, dict[str, str]], keys_of: dict[str, list[str]]) -> None:
    """An unmapped locus, listed under its symbol, gives way to a mapped gene of that symbol."""
    mapped = set(filter(_DATABASE_ID.search, keys_of))
    if 2 * len(mapped) > len(keys_of):
        for key, genes in aliases.items():
            if len(genes) > 1 and not mapped.isdisjoint(genes):
                aliases[key] = {gene: alias for gene, alias in genes.items() if gene in mapped}


def _families(aliases: dict[str, dict[str, str]]) -> frozenset[str]:
    members: dict[str, set[str]] = defaultdict(set)
    for key, genes in aliases.items():
        stem = key.rstrip("0123456789").rstrip(".")
        if stem != key and stem in aliases:
            members[stem] |= genes.keys() - aliases[stem].keys()
    return frozenset(stem for stem, genes in members.items() if len(genes) >= FAMILY_SIZE)


def _species_prefix(keys_of: dict[str, list[str]]) -> str:
    prefixes = Counter(prefix for keys in keys_of.values() for prefix in _prefixes(keys))
    prefix = max(sorted(prefixes), key=prefixes.__getitem__, default="")
    return prefix if prefixes[prefix] >= max(2, PREFIX_SHARE * len(keys_of)) else ""


def _prefixes(keys: Iterable[str]) -> set[str]:
    return {key[:2] for key in keys if key[2:] in keys and key[:2].isalpha()}


def _with_and_without(
    species: str, aliases: dict[str, dict[str, str]]
) -> dict[str, dict[str, str]]:
    """Lists hold ATMYB2 or MYB2 as chance has it, and authors write both."""
    added = {species + key: genes for key, genes in aliases.items() if _SYMBOL.fullmatch(key)}
    for key, genes in aliases.items():
        if key.startswith(species) and _SYMBOL.fullmatch(key[2:]):
            added[key[2:]] = genes
    return added
