"""Gathers what each abstract says about each name in it, as features for the model.

A *use* is a name in one abstract, where it has one sense. An *option* is a use with one of the
genes that have the name.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes import context
from medsift.annotation.genes.candidates import Candidates, find_candidates
from medsift.annotation.genes.definitions import (
    definition_features,
    in_long_form,
    read_definitions,
    unlisted_acronyms,
)
from medsift.annotation.genes.names import (
    DERIVED,
    FAMILY_SIZE,
    FULL_NAME,
    MESH,
    MOST_GENES,
    PINNED,
    SHORTENED,
    SYMBOL,
    SYNONYM,
    GeneNames,
)
from medsift.annotation.genes.organisms import find_organisms
from medsift.annotation.genes.spelling import (
    GREEK,
    PIECE,
    keys_of,
    spell,
    strings_of,
)
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.arrays import Bools, Floats, Ints, among, find, matches, owners, ranges
from medsift.text.atoms import symbol_spellings
from medsift.text.spans import split_words
from medsift.text.stop_words import STOP_WORDS
from medsift.text.tokens import Tokens

USE = ["row", "name", "lower", "prefix"]

_GREEK = "|".join(GREEK)
_SHAPES = {
    "has_digit": r"\d",
    "code": r"[A-Za-z]{3}.*\d",
    "letter_and_number": r"^[A-Za-z][ -]?\d+$",
    "capitals": r"^[^a-z]+$",
    "no_capital": r"^[^A-Z]+$",
    "mixed_case": r"[a-z][^ ]*[A-Z]|[A-Z]{2}[^ ]*[a-z]",
    "phrase": r"[A-Za-z]{4}.* |^[^ ]+ .*[A-Za-z]{4}",
    "specified": rf"(\d[A-Za-z]?|[ -][A-Z]|[IVX]{{2}}|{_GREEK})$|^({_GREEK})",
    "greek": _GREEK,
    "two_letters": r"^[^A-Za-z]*([A-Za-z][^A-Za-z]*){1,2}$",
    "three_letters": r"^[A-Za-z]{3}$",
    "database_id": r"^[A-Za-z]+\d?[A-Za-z]\d{5,}$|(?i)^Y[A-P][LR]\d{3}[CW]$",
    "substitution": r"^[A-Z]\d\d+[A-Z]$",
    "formula": r"^(([CHNOPS]|Cl|Na|Ca|CA|Mg|MG|Fe|FE|Zn|ZN|Cu|Mn|Cd|Al)[2-6]?){1,2}$",
}
_VIRUS = r"(?i:vir(us|al|ion))|^(HIV|HTLV|EBV|H[BCP]V|H?CMV|HSV|KSHV|SARS)$"
_RESIDUE = (
    r"^((Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val)-?\d\d+"
    r"|Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Phe|Pro|Ser|Thr|Trp|Tyr|Val)$"
)


@dataclass(frozen=True)
class Evidence:
    """What one shard shows. Nothing in it depends on the model's weights."""

    places: pd.DataFrame  # use, row, sentence, piece, start, end, text and objection.
    words: pa.StringArray
    neighbours: Ints  # Per place: see `context.neighbours`.
    uses: pd.DataFrame  # The columns of USE.
    options: pd.DataFrame  # use, gene and entry, then the features. In order of use.
    organisms: pd.DataFrame


def gather_evidence(
    tokens: Tokens, definitions: pa.Table, names: GeneNames, vocabulary: Vocabulary
) -> Evidence:
    """`definitions` are the acronyms that these documents define."""
    pieces = split_words(tokens, PIECE)
    spelled = spell(pieces.words)
    found = find_candidates(pieces, spelled, names)
    forms = _describe_forms(found.forms, names, vocabulary)
    senses = _describe_senses(found, forms, names)
    defined = read_definitions(definitions, tokens.ids, names, vocabulary)

    first, stop, form = (found.places[name].to_numpy() for name in ("first", "stop", "form"))
    around = context.Context.of(pieces, first, stop, strings_of(found.places["text"]))
    places = found.places[["form", "text"]].assign(
        row=pieces.document[first],
        sentence=pieces.sentence_in_document(first),
        piece=first,
        start=pieces.start[first],
        before_receptor=matches(around.right, context.RECEPTOR_AFTER),
        objection=_objections(around, forms.iloc[form]),
    )
    listing = np.asarray(pc.utf8_length(around.text)) - np.asarray(
        pc.utf8_length(pieces.text(first, stop))
    )
    places["end"] = pieces.end(stop - 1) + listing
    places["sibling"] = (listing > 0) | found.places.duplicated(["first", "stop"]) & forms[
        "marked"
    ].to_numpy()[form]
    keyed = forms[USE[1:]].iloc[form].reset_index(drop=True).assign(row=places["row"])
    places["use"] = keyed.groupby(USE, sort=False).ngroup()
    uses = keyed.drop_duplicates(ignore_index=True)[USE]

    signs = pd.DataFrame(around.signs() | context.grammar(pieces, first, stop)).assign(
        in_title=places["sentence"] == 0,
        inside_loose=found.places["inside_loose"],
        ends_long_form=in_long_form(places, defined) == 1,
        within_long_form=in_long_form(places, defined) == 2,
    )
    options = _options(places, forms, senses)
    options = options.join(_describe_uses(places, signs, uses), on="use")
    options = options.assign(row=uses["row"].to_numpy()[options["use"]])
    options = options.assign(
        **definition_features(options, places, forms, defined, names),
        topic=_topics(options, places, stop, pieces, names.profiles.find(spelled), names),
    )
    viral = np.bincount(
        pieces.document, matches(pieces.words, _VIRUS)[pieces.word], len(tokens.ids)
    )
    options["viral"] *= viral[options["row"]] > 0
    options = options.assign(**_in_brackets(options, places, stop, pieces))
    options = _with_rivals(_with_other_names(options, uses, names)).drop(columns="row")
    features = pd.DataFrame(options.iloc[:, 3:].to_numpy(np.float32), columns=options.columns[3:])
    options = pd.concat([options.iloc[:, :3], features], axis=1)

    words, neighbours = context.neighbours(pieces, first, stop)
    echoes = unlisted_acronyms(places, defined, pieces)
    places = pd.concat([places.assign(echo=False), echoes], ignore_index=True).drop(columns="form")
    places["document"] = tokens.ids.take(places["row"].to_numpy()).to_pandas()
    return Evidence(places, words, neighbours, uses, options, find_organisms(pieces, vocabulary))


def _describe_forms(forms: pd.DataFrame, names: GeneNames, vocabulary: Vocabulary) -> pd.DataFrame:
    written, name = strings_of(forms["written"]), forms["name"].to_numpy()
    key = keys_of(written)
    facts = vocabulary.look_up(key)
    shapes = {shape: matches(written, pattern) for shape, pattern in _SHAPES.items()}
    lower = matches(written, "^[A-Za-z][a-z]+$")  # As a word would be. Its usage is counted apart.
    as_word, in_capitals, as_other = map(facts.pop, ("as_word", "in_capitals", "as_other"))
    relatives = names.relatives[name]
    return forms.assign(
        **shapes,
        **facts,
        key=key.to_pandas(),
        lower=lower,
        prefixed=forms["prefix"] != "",
        loose=name >= names.first_loose,
        length=np.log(np.asarray(pc.utf8_length(key)).clip(1, 30)),
        words=np.log1p(np.asarray(pc.count_substring(written, " ")).clip(0, 5)),
        common_word=as_word * lower * (facts["protein"] + facts["protein_class"] == 0) / 4,
        common_protein=as_word * lower * (facts["protein"] + facts["protein_class"] > 0) / 4,
        word_in_capitals=as_word * ~lower / 4,
        in_capitals=in_capitals * ~lower / 4,
        as_other=as_other * ~lower / 2,
        has_relative=relatives > 0,
        has_family=relatives >= FAMILY_SIZE,
        relatives=np.log1p(relatives.clip(0, 12)),
        function_word=lower & among(pc.ascii_lower(written), STOP_WORDS),
        code_of_something=matches(written, rf"{_RESIDUE}|^(?i:{_GREEK})[ -]?\d*$"),
    )


def _describe_senses(found: Candidates, forms: pd.DataFrame, names: GeneNames) -> pd.DataFrame:
    """A row per form and gene, with how closely the form is one of the gene's aliases."""
    form, entry = (found.readings[name].to_numpy() for name in ("form", "entry"))
    written, alias = strings_of(forms["written"], form), strings_of(names.entries["alias"], entry)
    source = names.entries["source"].to_numpy()[entry]

    gene = names.entries["gene"].to_numpy()[entry]
    bare = pc.ascii_lower(
        pc.replace_substring_regex(written, f"^((?i:{names.prefix or '$'})|[A-Z][a-z]|h)", "")
    )
    prefixed_symbol = np.asarray(
        pc.equal(bare, pc.ascii_lower(strings_of(names.genes["symbol"], gene)))
    )

    def same(change: Callable[[pa.StringArray], pa.StringArray]) -> Bools:
        return np.asarray(pc.equal(change(written), change(alias)))

    def gaps(strings: pa.StringArray, pattern: str) -> Ints:
        return np.asarray(pc.count_substring_regex(strings, pattern))

    senses = pd.DataFrame({"form": form, "gene": gene}).assign(
        entry=-entry,  # The best source comes first, and the maximum is taken below.
        symbol=(source == SYMBOL) | prefixed_symbol,
        full_name=source == FULL_NAME,
        listed_alias=source <= SYNONYM,
        mesh_alias=source == MESH,
        derived=source == DERIVED,
        shortened=source == SHORTENED,
        pinned=source == PINNED,
        identical=np.asarray(pc.equal(written, alias)),
        same_but_case=same(pc.ascii_lower),
        same_letters=same(symbol_spellings),
        no_new_space=gaps(written, " ") - gaps(written, f" ({_GREEK})") <= gaps(alias, "[ -]"),
        no_new_hyphen=gaps(written, "-") <= gaps(alias, "[ -]"),
    )
    senses = senses.groupby(["form", "gene"], as_index=False).max()
    crowded = senses.groupby("form")["gene"].transform("size") > MOST_GENES
    # One row of a crowded name stays, so that it is counted among the refused.
    stays = ~crowded | senses["symbol"] | senses["full_name"] | ~senses["form"].duplicated()
    return senses.assign(crowded=crowded)[stays].join(names.genes.iloc[:, 4:], on="gene")


def _objections(around: context.Context, forms: pd.DataFrame) -> "pd.Categorical[str]":
    reasons = {
        "a common word": forms["function_word"].to_numpy(),
        "a plural": forms["plural"].to_numpy(),
        "a residue or a subunit's number": forms["code_of_something"].to_numpy(),
    } | around.objections()
    codes = np.select(list(reasons.values()), range(1, len(reasons) + 1), 0)
    return pd.Categorical.from_codes(codes, pd.Index(["", *reasons]))


def _options(places: pd.DataFrame, forms: pd.DataFrame, senses: pd.DataFrame) -> pd.DataFrame:
    """A use that is written in several ways has the features of them all."""
    skipped = ["name", "written", "prefix", "key", "plural", "function_word", "code_of_something"]
    described = senses.join(forms.drop(columns=skipped), on="form")
    # MeSH may list a protein's variants below it, but a gene's own name is no family's.
    official = described["symbol"] | described["full_name"]
    described["protein"] = (described["protein"] + described["protein_class"] * official) > 0
    described["class_name"] = described["protein_class"] > 0
    described["protein_class"] = (described["protein_class"] > 0) & ~official
    described["database_id"] &= described["listed_alias"] & described["same_but_case"]
    described["own_protein"] = described["protein"] & official
    values = described.iloc[:, 3:].to_numpy(np.float32)
    pairs = places[["use", "form"]].drop_duplicates()
    pairs = pairs.merge(described.iloc[:, :3].assign(sense=np.arange(len(described))))
    pairs = pairs.sort_values(["use", "gene", "entry"], ascending=[True, True, False])
    opens = ~pairs.duplicated(["use", "gene"]).to_numpy()
    sense = pairs["sense"].to_numpy()
    merged = values[sense[opens]]
    np.maximum.at(merged, np.cumsum(opens)[~opens] - 1, values[sense[~opens]])
    options = pairs.loc[opens, ["use", "gene", "entry"]].reset_index(drop=True)
    features = pd.DataFrame(merged, columns=described.columns[3:])
    return pd.concat([options.assign(entry=-options["entry"]), features], axis=1)


def _describe_uses(places: pd.DataFrame, signs: pd.DataFrame, uses: pd.DataFrame) -> pd.DataFrame:
    """The share of each use's places that show each sign."""
    use, free = places["use"].to_numpy(), (places["objection"] == "").to_numpy()
    count = np.bincount(use, free, len(uses))
    shares = {
        name: np.bincount(use, sign & free, len(uses)) / count.clip(1)
        for name, sign in signs.items()
    }
    total = np.bincount(use, minlength=len(uses))
    family = places["objection"].isin([context.FAMILY, "a plural"])
    described: pd.DataFrame = pd.DataFrame(shares).assign(
        repeats=np.log(count.clip(1, 12)),
        ever_cued=shares["cued"] > 0,
        ever_in_title=shares["in_title"] > 0,
        called_family=np.bincount(use, family, len(uses)) / total,
        objected=1 - count / total,
    )
    return described


def _topics(
    options: pd.DataFrame,
    places: pd.DataFrame,
    stop: Ints,
    pieces: Tokens,
    word: Ints,
    names: GeneNames,
) -> Floats:
    """How much of each gene's profile the abstract holds, outside the candidate's own words."""
    profiles, word = names.profiles, word[pieces.word]
    size, weight = np.int64(len(profiles.words)), np.append(profiles.rarity**2, 0)
    held = (pieces.document * size + word)[word >= 0]
    gene = options["gene"].to_numpy()
    counts = np.diff(profiles.offsets)[gene]
    option, wanted = owners(counts), profiles.word[ranges(profiles.offsets[gene], counts)]
    # The options' words are far fewer than the text's, so they make the hash table.
    asked = pc.dictionary_encode(options["row"].to_numpy()[option] * size + wanted)
    present = np.zeros(len(asked.dictionary) + 1, bool)
    present[find(held, asked.dictionary)] = True
    total = np.bincount(option, weight[wanted] * present[asked.indices.to_numpy()], len(options))

    one = np.unique(places["use"], return_index=True)[1]
    lengths = stop[one] - places["piece"].to_numpy()[one]
    inside = weight[word[ranges(places["piece"].to_numpy()[one], lengths)]]
    own = np.bincount(owners(lengths), inside, len(one))
    topic: Floats = np.log1p((total - own[options["use"]]).clip(0, 4))
    return topic


def _in_brackets(
    options: pd.DataFrame, places: pd.DataFrame, stop: Ints, pieces: Tokens
) -> dict[str, Bools]:
    """In "TP53 (p53)" each name shows which gene the other means."""
    opens = among(pieces.words, ["("])[pieces.word.take(stop, mode="clip")]
    outer = pd.DataFrame({"use": places["use"][opens], "piece": stop[opens] + 1})
    closes = among(pieces.words, [")", ",", "/", ";"])[pieces.word.take(stop, mode="clip")]
    pairs = outer.merge(places.loc[closes, ["use", "piece"]], on="piece")
    one, other = pairs["use_x"].to_numpy(), pairs["use_y"].to_numpy()
    pairs = pd.DataFrame({"use": np.append(one, other), "partner": np.append(other, one)})
    genes = options[["use", "gene"]].reset_index()
    partners = pairs.drop_duplicates().query("use != partner")
    same = partners.merge(genes).merge(genes, left_on=["partner", "gene"], right_on=["use", "gene"])
    agrees = options.index.isin(same["index_x"])
    return {
        "bracket_agrees": agrees,
        "bracket_differs": options["use"].isin(partners["use"]).to_numpy() & ~agrees,
    }


def _with_other_names(options: pd.DataFrame, uses: pd.DataFrame, names: GeneNames) -> pd.DataFrame:
    """Whether the abstract also calls the gene something else, or names its numbered relatives."""
    name = uses["name"].to_numpy()[options["use"]]
    plain = (options["common_word"] < 0.5) & (options["objected"] < 1) & (options["crowded"] == 0)
    official = (options["symbol"] + options["full_name"] > 0) & (options["two_letters"] == 0)
    kinds = pd.DataFrame({"alias": plain, "official": plain & official})
    kinds["long"] = plain & (options["phrase"] > 0) & (options["loose"] == 0)
    kinds["code"] = plain & (options["code"] > 0)
    of_gene = [options["row"], options["gene"]]
    others = kinds.groupby(of_gene).transform("sum") - kinds.groupby([*of_gene, name]).transform(
        "sum"
    )

    sure = (kinds["official"] & kinds["code"]).to_numpy()
    stem = names.genes["stem"].to_numpy()[options["gene"]]
    by_stem = pd.Series(sure).groupby([options["row"], stem]).transform("sum")
    relatives = by_stem - pd.Series(sure).groupby(of_gene).transform("sum")
    symbols = np.bincount(options["row"], sure)[options["row"]] - sure
    return options.assign(
        **{f"also_{kind}": column > 0 for kind, column in others.items()},
        relative_named=relatives > 0,
        other_symbols=np.log1p(symbols.clip(0, 5)),
    )


def _with_rivals(options: pd.DataFrame) -> pd.DataFrame:
    """Each gene is also compared with the best of the others that have the name."""
    compared = ["symbol", "full_name", "mesh_alias", "identical", "in_mesh", "also_alias"]
    compared += ["definition_covered", "topic", "bracket_agrees"]
    use = options["use"].to_numpy()
    rivals = {
        f"rival_{name}": best_other(options[name].to_numpy(float), use, 0) for name in compared
    }
    studied = options["studied"].to_numpy()
    return options.assign(
        **rivals,
        rivals=np.log(np.bincount(use))[use],
        less_studied=(best_other(studied, use, -9) - studied).clip(0),
    )


def best_other(values: Floats, group: Ints, default: float) -> Floats:
    """For each value, the highest of the others in its group, and at least `default`."""
    best, second = np.full((2, int(group.max(initial=0)) + 1), float(default))
    np.maximum.at(best, group, values)
    tops = np.flatnonzero(values == best[group])
    is_top = np.zeros(len(values), bool)
    is_top[tops[np.unique(group[tops], return_index=True)[1]]] = True
    np.maximum.at(second, group[~is_top], values[~is_top])
    others: Floats = np.where(is_top, second[group], best[group])
    return others
