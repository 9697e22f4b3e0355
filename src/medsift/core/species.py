"""The species that most gene studies are about: their taxa, and what authors call them."""

from typing import NamedTuple


class Species(NamedTuple):
    taxa: tuple[int, ...]  # NCBI's number for the species, then those of its reference strains.
    kingdom: str
    prefixes: str  # As in hTERT and AtMYB2, in lower case.
    words: str  # In lower case.
    ids: str = "(?!)"  # The pattern of its genes' ids, where that shows the species.


SPECIES = (
    Species((9606,), "animal", "h hs hu rh", "human humans homo sapiens", r"ENSG\d+|HGNC:\d+"),
    Species((10090,), "animal", "m mm mu", "mouse mice murine musculus", r"ENSMUSG\d+|MGI:\d+"),
    Species((10116,), "animal", "r rn", "rat rats rattus norvegicus", r"ENSRNOG\d+"),
    Species((9913,), "animal", "b bt", "bovine cattle cow cows bos taurus"),
    Species((9823,), "animal", "p ss", "pig pigs piglets porcine swine scrofa"),
    Species((9940,), "animal", "o", "sheep ovine ewes lambs ovis"),
    Species((9615,), "animal", "c", "dog dogs canine canis"),
    Species((9986,), "animal", "rb", "rabbit rabbits"),
    Species((9031,), "animal", "c ch gg", "chicken chickens chick gallus"),
    Species((8355,), "animal", "x xl", "xenopus frog laevis"),
    Species((7955,), "animal", "z zf dr", "zebrafish danio rerio", r"ZDB-GENE-.+"),
    Species((7227,), "animal", "d dm", "drosophila melanogaster fly flies", r"FBgn\d+"),
    Species((6239,), "animal", "ce", "caenorhabditis elegans worm worms", r"WBGene\d+"),
    Species((4932, 559292), "fungus", "y sc", "yeast saccharomyces cerevisiae", r"S\d{9}"),
    Species((4896, 284812), "fungus", "sp", "schizosaccharomyces pombe", r"SP[A-Z]+\d\w*\.\d+c?"),
    Species((5476, 237561), "fungus", "ca", "candida albicans"),
    Species((5141, 367110), "fungus", "nc", "neurospora crassa"),
    Species((162425, 227321), "fungus", "an", "aspergillus nidulans"),
    Species((3702,), "plant", "at ath", "arabidopsis thaliana", r"AT[1-5CM]G\d{5}"),
    Species((4530, 39947), "plant", "os", "rice oryza", r"(LOC_)?Os\d\dg\d+"),
    Species((4577, 381124), "plant", "zm", "maize corn zea mays", r"Zm\d{5}\w+"),
    Species((4565,), "plant", "ta", "wheat triticum aestivum"),
    Species((4513, 112509), "plant", "hv", "barley hordeum"),
    Species((4081,), "plant", "sl le", "tomato lycopersicum lycopersicon", r"Solyc\w+"),
    Species((4113,), "plant", "st", "potato tuberosum"),
    Species((4097,), "plant", "nt", "tobacco tabacum"),
    Species((3847,), "plant", "gm", "soybean soybeans", r"Glyma.+"),
    Species((3635,), "plant", "gh", "cotton gossypium"),
    Species((3694,), "plant", "pt ptr", "poplar populus"),
    Species((3708,), "plant", "bn bna", "rapeseed canola brassica napus"),
    Species((3880,), "plant", "mt", "medicago truncatula"),
    Species((3888,), "plant", "ps", "pea pisum"),
    Species((3750,), "plant", "md", "apple malus"),
    Species((29760,), "plant", "vv", "grape grapevine vitis vinifera"),
    Species((3659,), "plant", "cs", "cucumber cucumis"),
    Species((3218,), "plant", "pp", "moss physcomitrella physcomitrium patens"),
    Species((3055,), "plant", "cr", "chlamydomonas reinhardtii"),
    Species((44689, 352472), "protist", "dd", "dictyostelium discoideum"),
    Species((5833, 36329), "protist", "pf", "plasmodium falciparum"),
    Species((562, 83333, 511145), "bacterium", "ec", "escherichia coli"),
    Species((1423, 224308), "bacterium", "bs", "bacillus subtilis"),
    Species((1773, 83332), "bacterium", "mt mtb", "mycobacterium"),
    Species((287, 208964), "bacterium", "pa", "pseudomonas aeruginosa"),
)


def same_species(taxon: int) -> tuple[int, ...]:
    """The taxon, and the others that files use for its species: 4932 and 559292 for yeast."""
    return next((species.taxa for species in SPECIES if taxon in species.taxa), (taxon,))
