"""Compares what an abstract says an acronym stands for with the names of its genes."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsift.annotation.genes import context
from medsift.annotation.genes.names import GeneNames
from medsift.annotation.genes.spelling import PIECE, Pieces, is_word, keys_of, strings_of
from medsift.annotation.genes.vocabulary import Vocabulary
from medsift.core.arrays import Floats, Ints, find, matches, owners
from medsift.text.tokens import Tokens


def read_definitions(
    definitions: pa.Table, ids: pa.StringArray, names: GeneNames, vocabulary: Vocabulary
) -> pd.DataFrame:
    """These documents' definitions, with the short form's key and the long form's name."""
    row = find(definitions["document"], ids)
    here = definitions.filter(row >= 0)
    short, meaning = (here[name].combine_chunks() for name in ("short", "meaning"))
    key = keys_of(short)
    table = here.select(["short", "meaning", "long_start", "long_end"]).to_pandas()
    defined: pd.DataFrame = table.assign(
        row=row[row >= 0],
        key=key.to_pandas(),
        short_is_class=vocabulary.look_up(key)["protein_class"] > 0,
        long_name=names.find(meaning, loosely=True),
        like_a_gene=matches(meaning, context.LIKE_A_GENE),
        plural=matches(meaning, r"[^aiosu]s$"),
    )
    return defined


def _positions(rows: pd.Series, offsets: pd.Series) -> Ints:
    return np.asarray((rows.to_numpy(np.int64) << 32) + offsets.to_numpy(np.int64), np.int64)


def in_long_form(places: pd.DataFrame, defined: pd.DataFrame) -> Ints:
    """Per place: 1 if it is the end of a longer long form, 2 if it stops short of that, else 0."""
    defined = defined.sort_values(["row", "long_start"])
    starts, ends = (_positions(defined["row"], defined[at]) for at in ("long_start", "long_end"))
    start, end = (_positions(places["row"], places[at]) for at in ("start", "end"))
    last = np.searchsorted(starts, start, "right") - 1
    begun, reach = np.append(starts, 0)[last], np.append(ends, 0)[last]
    return np.select([end < reach, (end == reach) & (start > begun)], [2, 1], 0)


def definition_features(
    options: pd.DataFrame,
    places: pd.DataFrame,
    forms: pd.DataFrame,
    defined: pd.DataFrame,
    names: GeneNames,
) -> dict[str, Floats]:
    """How well the long form that the abstract gives for a name suits each gene."""
    written = (
        places[["use", "row", "form"]].drop_duplicates().join(forms[["key", "prefix"]], "form")
    )
    prefixed = written[written["prefix"] != ""]
    written = pd.concat([written, prefixed.assign(key=prefixed["prefix"] + prefixed["key"])])
    # What defines FT-IR as something other than a gene does so for its FT.
    joined = defined[~defined["like_a_gene"] & defined["short"].str.match(r"[A-Z]{2,}-[A-Z]{2}")]
    opening = keys_of(strings_of(joined["short"].str.replace("-.*", "", regex=True)))
    plural = defined[defined["short"].str.fullmatch("[A-Z]{2,}s")]  # And so do crossovers (COs).
    defined = pd.concat([defined, plural.assign(key=plural["key"].str[:-1], long_name=-1)])
    defined = pd.concat([defined, joined.assign(key=opening.to_pandas().array, long_name=-1)])
    pairs = written[["use", "row", "key"]].merge(defined).drop_duplicates(["use", "meaning"])
    pairs = pairs.merge(options[["use", "gene"]].reset_index(names="option"), on="use")
    entries = pairs[["long_name", "gene"]].reset_index()
    named = entries.merge(names.entries, left_on=["long_name", "gene"], right_on=["name", "gene"])
    is_named = pairs.index.isin(named["index"])

    long_forms, profiles = Pieces.of(strings_of(pairs["meaning"])), names.profiles
    counted = is_word(long_forms.spelled)[long_forms.piece]
    pair = owners(np.diff(long_forms.offsets))[counted]
    word = profiles.find(long_forms.spelled)[long_forms.piece[counted]]
    weight = np.append(profiles.rarity, 1)[word]
    shared = weight * profiles.has(pairs["gene"].to_numpy()[pair], word)
    covered = np.bincount(pair, shared, len(pairs)) / np.bincount(pair, weight, len(pairs)).clip(
        0.1
    )
    covered = np.maximum(covered, is_named)
    features = {
        "defined": np.ones(len(pairs)),
        "defined_as_gene": is_named,
        "defined_as_other_gene": (pairs["long_name"] >= 0) & ~is_named,
        "defined_like_a_gene": pairs["like_a_gene"],
        "defined_as_plural": pairs["plural"],
        "definition_covered": covered,
        "definition_unlike": covered < 0.1,
    }
    best = pd.DataFrame(features, dtype=np.float32).groupby(pairs["option"]).max()
    return {
        str(name): column.to_numpy()
        for name, column in best.reindex(options.index).fillna(0).items()
    }


def unlisted_acronyms(places: pd.DataFrame, defined: pd.DataFrame, pieces: Tokens) -> pd.DataFrame:
    """Places for the short forms that an abstract coins for a gene's long name. They echo it."""
    whole = places[places["objection"] == ""].merge(
        defined, left_on=["row", "start", "end"], right_on=["row", "long_start", "long_end"]
    )
    coined = whole.loc[
        ~whole["plural"] & ~whole["short_is_class"], ["row", "use", "form", "short", "objection"]
    ]
    coined = coined.drop_duplicates(["row", "short"])
    coined = coined[coined["short"].str.len() > 2]
    cut = [PIECE.findall(short) for short in coined["short"].tolist()]
    opening = pa.array([parts[0] for parts in cut], pa.string())
    coined = coined.assign(
        word=find(opening, pieces.words), size=np.array(list(map(len, cut)), int)
    )
    first = np.flatnonzero(np.isin(np.arange(len(pieces.words)), coined["word"])[pieces.word])
    found = pd.DataFrame(
        {"piece": first, "row": pieces.document[first], "word": pieces.word[first]}
    )
    found = found.merge(coined.astype({"row": found["row"].dtype, "word": found["word"].dtype}))
    first = found["piece"].to_numpy()
    stop = np.minimum(
        first + found["size"].to_numpy(), pieces.sentence_offsets[pieces.sentence[first] + 1]
    )
    text = pieces.text(first, stop)
    around = context.Context.of(pieces, first, stop, text)
    fits = np.asarray(pc.equal(text, strings_of(found["short"])))
    fits = fits & ~matches(around.left, r"[\pL\pN]$") & ~matches(around.right, r"^[\pL\pN]")
    fits &= ~np.any(list(around.objections().values()), axis=0)
    echoes: pd.DataFrame = found[["row", "use", "form", "piece", "objection"]].assign(
        text=text.to_pandas(),
        sentence=pieces.sentence_in_document(first),
        start=pieces.start[first],
        end=pieces.end(stop - 1),
        sibling=False,
        before_receptor=matches(around.right, context.RECEPTOR_AFTER),
        echo=True,
    )[fits]
    return echoes
