"""The genes' names, indexed for matching, with what the list itself says about each."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes.spelling import Pieces, is_word, strings_of
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.arrays import Bools, Floats, Ints, find, matches, offsets_of, owners, substitute
from medsift.core.errors import InputError
from medsift.core.species import SPECIES, Species
from medsift.ontology.lexicon import Lexicon
from medsift.text.atoms import SYMBOLS
from medsift.text.keys import Hashes, paired

FAMILY_SIZE = 2  # A name may be a family's when this many other genes have it with a number added.
PREFIX_SHARE = 0.01  # Of the genes, those that must be listed with and without a species prefix.
MESH_SHARE = 0.2  # Of the symbols of a list with no taxon, those that MeSH must have in a species.
MOST_GENES = 12  # A name that more genes share, such as "zinc finger protein", is no one's.

# Where an entry comes from. The first three are the list's own.
SYMBOL, FULL_NAME, SYNONYM, MESH, DERIVED, SHORTENED, PINNED = range(7)

_DATABASE_ID = r"(\d\D*){5}|(^|:)\d+$"  # AT1G01010, 7157 or HGNC:5, and no symbol.
_CODE = r"[A-Za-z]{3,6}\d[A-Za-z\d.;]{0,4}$"


@dataclass(frozen=True)
class GeneNames:
    """A *name* is a distinct key or loose key. An *entry* is one gene's alias under a name."""

    genes: pd.DataFrame  # id, symbol, and the features of the gene.
    keys: pa.StringArray  # Per name. The loose keys come last, and show a key after "~".
    entries: pd.DataFrame  # name, gene, alias and source, in order of name.
    offsets: Ints  # Each name's first entry, then the number of entries.
    lexicon: Lexicon  # Its targets are names.
    loose_keys: Hashes
    relatives: Ints  # Per name: the other genes that have it with a number or a letter added.
    profiles: "Profiles"
    species: Species | None
    taxon: int  # Or else the one that the symbols suggest, or else 0.
    prefix: str  # As in AtMYB2, in lower case, if the list shows that its authors use one.

    @classmethod
    def of(
        cls, names: pa.Table, vocabulary: Vocabulary, pins: Mapping[str, str] | None = None
    ) -> "GeneNames":
        """`names` is the catalogue's table. `pins` gives aliases a gene, by any of its names."""
        genes, listed = _listed(names)
        taxon = int((names.schema.metadata or {}).get(b"taxon") or 0)
        species = _species(taxon, genes["id"])
        taxon = species.taxa[0] if species else taxon or _likeliest_taxon(genes, vocabulary)
        prefix = _shown_prefix(listed, len(genes))
        from_mesh = _mesh_names(listed, taxon, vocabulary)
        aliases = pd.concat([listed, from_mesh], ignore_index=True)
        extra = [
            _derived(aliases, prefix, species),
            _shortened(listed),
            _pinned(pins or {}, listed),
        ]
        aliases = pd.concat([aliases, *extra], ignore_index=True)

        pieces = Pieces.of(strings_of(aliases["alias"]))
        keys = pc.dictionary_encode(pieces.keys())
        aliases["name"] = keys.indices.to_numpy()
        has_letters = matches(keys.dictionary, "[a-z].|.[a-z]")[aliases["name"]]
        has_letters |= aliases["source"].to_numpy() == PINNED
        mapped = matches(strings_of(genes["id"]), _DATABASE_ID)
        exact = _strongest_claims(aliases[has_letters], mapped)

        phrases = np.flatnonzero(_is_phrase(pieces, aliases))
        loose = pc.dictionary_encode(pieces.loose_keys()[phrases])
        shown = keys.take(phrases[np.unique(loose.indices, return_index=True)[1]])
        shown = pc.binary_join_element_wise("~", shown.dictionary_decode(), "")
        loosely = aliases.iloc[phrases].assign(name=loose.indices.to_numpy() + len(keys.dictionary))
        entries = pd.concat([exact, _strongest_claims(loosely, mapped)]).sort_values(
            ["name", "gene", "source"]
        )
        all_keys = pa.concat_arrays([keys.dictionary, shown])
        used = exact["name"].unique().astype(np.int32)
        return cls(
            _described(genes, aliases, pieces),
            all_keys,
            entries.reset_index(drop=True),
            offsets_of(np.bincount(entries["name"], minlength=len(all_keys))),
            Lexicon.of(keys.dictionary.take(used), used, SYMBOLS),
            loose.dictionary.to_numpy(),
            _relatives(exact, all_keys),
            Profiles.of(pieces, aliases["gene"].to_numpy(), len(genes)),
            species,
            taxon,
            prefix,
        )

    @property
    def first_loose(self) -> int:
        return len(self.keys) - len(self.loose_keys)

    def find(self, strings: pa.StringArray, loosely: bool = False) -> Ints:
        """The name that each string is, or -1."""
        pieces = Pieces.of(strings)
        entry = self.lexicon.find(SYMBOLS.keys(pieces.keys()).value)
        name = np.append(self.lexicon.target, -1)[entry]
        return np.where(name < 0, self.find_loose(pieces.loose_keys()), name) if loosely else name

    def find_loose(self, keys: Hashes) -> Ints:
        place = find(keys, self.loose_keys)
        return np.where(place < 0, -1, place + self.first_loose)

    def find_all(self, aliases: Iterable[str]) -> Ints:
        """The names of these aliases, by key and loose key, with and without the prefix."""
        written = pa.array(
            [start + it for it in aliases for start in ("", self.prefix)], pa.string()
        )
        found = np.append(self.find(written), self.find_loose(Pieces.of(written).loose_keys()))
        return found[found >= 0]


@dataclass(frozen=True)
class Profiles:
    """The words of all of each gene's names. Those in an abstract show which gene it is about."""

    words: Hashes
    rarity: Floats  # Per word: 1 if one gene has it, falling to 0 if all do.
    word: Ints  # Per word of a gene, by gene: its place in `words`.
    offsets: Ints  # Each gene's first word, then the number of words.
    pairs: Ints  # Per word of a gene: the two as one number, ascending.

    @classmethod
    def of(cls, pieces: Pieces, gene: Ints, genes: int) -> "Profiles":
        words = pc.dictionary_encode(stem_hashes(pieces.spelled))
        size = len(words.dictionary)
        pairs = gene[owners(np.diff(pieces.offsets))] * np.int64(size)
        pairs += words.indices.to_numpy()[pieces.piece]
        pairs = np.unique(pairs[is_word(pieces.spelled)[pieces.piece]])
        owner, word = np.divmod(pairs, max(size, 1))
        rarity = 1 - np.log(np.maximum(np.bincount(word, minlength=size), 1)) / np.log(genes + 1000)
        offsets = offsets_of(np.bincount(owner, minlength=genes))
        return cls(words.dictionary.to_numpy(), rarity, word, offsets, pairs)

    def find(self, spelled: pa.StringArray) -> Ints:
        """Each piece's place in `words`, or -1."""
        return np.where(is_word(spelled), find(stem_hashes(spelled), self.words), -1)

    def has(self, gene: Ints, word: Ints) -> Bools:
        asked = gene * np.int64(len(self.words)) + word
        found: Bools = np.append(self.pairs, -1)[np.searchsorted(self.pairs, asked)] == asked
        return found & (word >= 0)


def stem_hashes(spelled: pa.StringArray) -> Hashes:
    """The first letters stand for a word, so that "inhibitor" meets "inhibitory"."""
    stems = pc.utf8_slice_codeunits(pc.utf8_rtrim(spelled, "s"), 0, 6)
    keys = SYMBOLS.keys(stems)
    return paired(keys.value, keys.length)


def _listed(names: pa.Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = names.to_pandas()
    rows["number"] = pd.factorize(rows["gene"])[0]
    genes = rows.drop_duplicates("number").rename(columns={"gene": "id"}).reset_index(drop=True)
    official = rows["kind"].isin(["id", "symbol"]) | (rows["alias"] == rows["symbol"])
    source = np.select([official, rows["alias"] == rows["full_name"]], [SYMBOL, FULL_NAME], SYNONYM)
    listed = pd.DataFrame({"gene": rows["number"], "alias": rows["alias"], "source": source})
    return genes[["id", "symbol", "type"]], listed


def _species(taxon: int, ids: pd.Series) -> Species | None:
    if taxon:
        return next((species for species in SPECIES if taxon in species.taxa), None)
    some = ids[:: len(ids) // 200 + 1]
    fits = (
        it for it in SPECIES if 2 * sum(bool(re.fullmatch(it.ids, i)) for i in some) > len(some)
    )
    return next(fits, None)


def _shown_prefix(listed: pd.DataFrame, genes: int) -> str:
    """The two letters that many genes' symbols are listed both with and without."""
    codes = listed[matches(strings_of(listed["alias"]), f"^{_CODE}")]
    codes = codes.assign(alias=codes["alias"].str.lower())[["gene", "alias"]].drop_duplicates()
    cut = codes.assign(alias=codes["alias"].str[2:], prefix=codes["alias"].str[:2]).merge(codes)
    counts = cut.groupby("prefix")["gene"].nunique()
    return str(counts.idxmax()) if len(cut) and counts.max() >= max(2, PREFIX_SHARE * genes) else ""


def _likeliest_taxon(genes: pd.DataFrame, vocabulary: Vocabulary) -> int:
    """The species for which MeSH has most of these symbols, or 0 if it has few of them."""
    records = vocabulary.proteins.filter(vocabulary.proteins["is_heading"])
    taxa = records["taxon"].filter(pc.is_in(records["name"], strings_of(genes["symbol"])))
    counts = taxa.to_pandas().value_counts()
    return int(counts.idxmax()) if counts.max() > MESH_SHARE * len(genes) else 0


def _mesh_names(listed: pd.DataFrame, taxon: int, vocabulary: Vocabulary) -> pd.DataFrame:
    """The names in each MeSH record whose heading, or else whose other names, are one gene's."""
    records = vocabulary.proteins_of(taxon).to_pandas().rename(columns={"name": "alias"})

    def folded(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(alias=rows["alias"].str.lower().str.replace("-", ""))

    shared = folded(records).merge(folded(listed), on="alias")
    shared["votes"] = 1 + (shared["source"] <= FULL_NAME) * (1 + 2 * shared["is_heading"])
    shared = shared.sort_values("votes").drop_duplicates(["record", "gene", "alias"], keep="last")
    votes = shared.groupby(["record", "gene"], as_index=False)["votes"].sum()
    votes = votes[votes["votes"] == votes.groupby("record")["votes"].transform("max")]
    chosen = votes.drop_duplicates("record", keep=False).query("votes > 1")
    joined: pd.DataFrame = records.merge(chosen)[["gene", "alias"]]
    return joined.assign(source=MESH)


def _derived(aliases: pd.DataFrame, prefix: str, species: Species | None) -> pd.DataFrame:
    """Names without their remarks in brackets, CNTFR as "CNTF receptor", and AtMYB2 as MYB2.

    Lists hold ATMYB2 or MYB2 as chance has it, and authors write both.
    """
    written = strings_of(aliases["alias"])
    variants = [substitute(written, r" \([^()]*\)", "")]
    receptors = np.isin(
        aliases["gene"], aliases["gene"][matches(written, "receptor")], kind="table"
    )
    spelled_out = substitute(
        written, r"^([A-Z][A-Za-z]+-?\d*)-?R(\d?[A-Z]?\d?)$", r"\1 receptor \2"
    )
    variants.append(pc.if_else(receptors, pc.utf8_rtrim(spelled_out, " "), written))
    if species:
        variants.append(substitute(written, rf"^{species.prefixes.split()[0]}([A-Z].{{2}})", r"\1"))
    if prefix:
        variants.append(substitute(written, rf"^(?i:{prefix})({_CODE})", r"\1"))
        variants.append(substitute(written, rf"^({_CODE})", rf"{prefix.title()}\1"))
    return _changed(aliases, variants, DERIVED)


def _shortened(listed: pd.DataFrame) -> pd.DataFrame:
    """Authors leave out a number, what follows a comma, or a full name's first word."""
    written = strings_of(listed["alias"])
    headless = substitute(written, r"^[a-z]+ ([^ ]*[a-z]{6}[^ ]* .+|[^ ]+-[a-z]+ase)$", r"\1")
    variants = [
        substitute(written, r"^(.*[a-z]{4}.*?)( type)?[ -]1$", r"\1"),
        substitute(written, r"^([^,]+ [^,]+), .*", r"\1"),
        substitute(written, r"^(.*[a-z]) \d+(?:, | \()([a-z ]+)\)?$", r"\1 \2"),
        pc.if_else(listed["source"].to_numpy() == FULL_NAME, headless, written),
    ]
    return _changed(listed, variants, SHORTENED)


def _changed(aliases: pd.DataFrame, variants: list[pa.StringArray], source: int) -> pd.DataFrame:
    written = strings_of(aliases["alias"])
    changed = [np.flatnonzero(pc.not_equal(variant, written)) for variant in variants]
    return pd.concat(
        aliases.iloc[rows].assign(alias=variant.take(rows).to_pandas().array, source=source)
        for variant, rows in zip(variants, changed, strict=True)
    )


def _pinned(pins: Mapping[str, str], listed: pd.DataFrame) -> pd.DataFrame:
    genes = []
    for alias, target in pins.items():
        found = listed[listed["alias"].str.lower() == target.strip().lower()]
        found = found[found["source"] == found["source"].min()]["gene"].unique()
        if len(found) != 1:
            problem = f"{target!r}, given for {alias!r}, names {len(found) or 'none'} of the genes"
            raise InputError("setting `genes.pin_aliases`", problem, "Give one gene's id or symbol")
        genes.append(found[0])
    pinned = {"gene": np.array(genes, int), "alias": pd.array(list(pins), str), "source": PINNED}
    return pd.DataFrame(pinned)


def _strongest_claims(aliases: pd.DataFrame, mapped: Bools) -> pd.DataFrame:
    """A pin ousts the other genes of its name, and a listed alias ousts a derived one.

    An unmapped locus, listed under its symbol, gives way to a mapped gene of that symbol.
    """
    source = aliases["source"].to_numpy()
    placeholder = ~mapped[aliases["gene"]] & (2 * mapped.sum() > len(mapped))
    rank = np.select([source == PINNED, placeholder, source >= DERIVED], [0, 9, source], 1)
    strongest: pd.DataFrame = aliases[
        rank == pd.Series(rank).groupby(aliases["name"].to_numpy()).transform("min").array
    ]
    return strongest


def _is_phrase(pieces: Pieces, aliases: pd.DataFrame) -> Bools:
    """Which aliases get a loose key: those of several words, not all of them symbols."""
    several = aliases["alias"].str.contains(r"[A-Za-z]{4}.*[ -]|[ -].*[A-Za-z]{4}").to_numpy()
    phrase: Bools = several & (pieces.total(is_word(pieces.spelled)) > 0)
    phrase &= aliases["source"].to_numpy() != PINNED
    return phrase


def _relatives(entries: pd.DataFrame, keys: pa.StringArray) -> Ints:
    """ARF has the relatives ARF1 and ARF2, and HSP90 has HSP90A and HSP90B."""
    own = entries.loc[entries["source"] != SHORTENED, ["name", "gene"]].drop_duplicates()
    written = keys.take(own["name"].to_numpy())
    stems = substitute(written, r"^(.{2,}?)(?:\d+;|[abc])$", r"\1")
    members = own.assign(name=find(stems, keys)).query("name >= 0").drop_duplicates()
    others = pd.concat([members, own, own]).drop_duplicates(keep=False)
    return np.bincount(others["name"], minlength=len(keys))


def _described(genes: pd.DataFrame, aliases: pd.DataFrame, pieces: Pieces) -> pd.DataFrame:
    """A gene with many names has been much studied."""

    def count(chosen: Bools | pd.Series) -> Ints:
        return np.bincount(aliases["gene"][chosen], minlength=len(genes))

    names = count(aliases["source"] <= MESH)
    return genes[["id", "symbol"]].assign(
        stem=pd.factorize(genes["symbol"].str.replace(r"\d.*", "", regex=True))[0],
        binds=count(aliases["alias"].str.contains("receptor|kinase|channel|antigen")) > 0,
        in_mesh=count(aliases["source"] == MESH) > 0,
        has_long_name=count(_is_phrase(pieces, aliases) & aliases["alias"].str.contains(" ")) > 0,
        pseudogene=genes["type"].str.contains("pseudo"),
        unplaced=genes["type"].isin(["unknown", "other"]),
        studied=np.log(names / np.mean(names[names >= np.median(names)])).clip(-1.5, 1.5),
    )
