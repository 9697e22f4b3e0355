"""Gathers what one abstract says about each name in it. A name has one sense in an abstract."""

from functools import cache

import numpy as np
import pandas as pd

from medsift.annotation.genes.definitions import fit
from medsift.annotation.genes.forms import Trust
from medsift.annotation.genes.lexicon import Lexicon
from medsift.annotation.genes.spelling import key_of

USE = ["row", "key", "lower", "species"]  # A name, written one way, in one abstract.


def weigh_uses(
    candidates: pd.DataFrame, definitions: pd.DataFrame, lexicon: Lexicon
) -> pd.DataFrame:
    """A row per use. `definitions` has the columns row, short and meaning.

    `gene` is "" where several genes have the name and the abstract does not choose. `backed` and
    `opposed` say whether the abstract shows that the name is, or is not, that of a gene.
    """
    uses = candidates.groupby(USE, as_index=False, sort=False).agg(
        trust=("trust", "max"),
        doubt=("doubt", "first"),
        count=("cued", "size"),
        cued=("cued", "sum"),
        grouped=("grouped", "sum"),
    )
    options = _options(uses, definitions, lexicon)
    options["named"] = _named_otherwise(options)
    best = _best_options(options).reindex(uses.index)
    defined, other = best["fit"] > 0, best["fit"] < 0
    family = (uses["grouped"] > uses["cued"]) & (uses["trust"] < Trust.HIGH)
    family &= 3 * uses["grouped"] >= uses["count"]
    signs = defined | best["named"] | (uses["cued"] > 0)
    return uses.drop(columns=["count", "cued", "grouped"]).assign(
        gene=best["gene"].where(~best["tied"], ""),
        confirmed=defined | best["named"],
        backed=signs & ~other & ~family,
        opposed=other | family,
        redefined=other,
    )


def _options(uses: pd.DataFrame, definitions: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """A row per use and gene of that name, with the fit of the abstract's definition."""
    listed = [(key, gene) for key in uses["key"].unique() for gene in lexicon.aliases[key]]
    genes = pd.DataFrame(listed, columns=["key", "gene"], dtype=str)
    options = uses.reset_index(names="use").merge(genes, on="key")
    shorts = pd.Series([key_of(short) for short in definitions["short"].tolist()], dtype=str)
    defined = options.reset_index().merge(definitions.assign(key=shorts.array), on=["row", "key"])
    fit_once = cache(lambda short, long, gene: fit(short, long, gene, lexicon))
    fits = map(fit_once, *(defined[name].tolist() for name in ("key", "meaning", "gene")))
    best = pd.Series(list(fits), defined["index"], float).groupby(level=0).max()
    return options.assign(fit=best.reindex(options.index, fill_value=0))


def _named_otherwise(options: pd.DataFrame) -> pd.Series:
    """Whether the abstract also calls the gene by a name that needs no help."""
    alone = options.groupby("use")["gene"].transform("size") == 1
    plain = (options["trust"] >= Trust.FAIR) | (~options["lower"] & (options["cued"] > 0))
    defined = (options["fit"] > 0) & (
        options["fit"] == options.groupby("use")["fit"].transform("max")
    )
    anchor = ((alone & plain & (options["fit"] == 0)) | defined) & (options["species"] == "")
    anchor &= (options["trust"] > Trust.LOW) & (options["grouped"] <= options["cued"])
    return anchor.groupby([options["row"], options["gene"]]).transform("sum") > anchor


def _best_options(options: pd.DataFrame) -> pd.DataFrame:
    """Per use, the gene that the definition fits best, or else the one that is named otherwise."""
    # Fits within a tenth of each other leave the choice to the other names.
    merit = np.round(options["fit"], 1) + 0.01 * options["named"]
    best = options[merit == merit.groupby(options["use"]).transform("max")]
    tied = best["use"].duplicated(keep=False)
    chosen: pd.DataFrame = best.assign(tied=tied).drop_duplicates("use")
    return chosen.set_index("use")
