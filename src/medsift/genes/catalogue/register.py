"""Decides which gene each row of the labels is about.

Files of names and of labels seldom share a key. GO's Arabidopsis GAF, for one, is keyed by
UniProt id, and holds TAIR's locus among its synonyms.
"""

from collections import defaultdict
from collections.abc import Container, Mapping

import pyarrow as pa

from medsift.core.gene_records import GeneList, Kind, Name, Subject

SCHEMA = pa.schema(
    dict.fromkeys(("gene", "symbol", "alias", "kind", "full_name", "type"), pa.string())
)

_RANKS: dict[Kind, int] = {"id": 0, "xref": 0, "symbol": 1}  # Other names come last.
_NINES = str.maketrans("012345678", "9" * 9)
_ID_DIGITS = 5  # With fewer, the shape of an id would fit symbols too.
_MOST_SYMBOLS = 50  # Of one gene, that are compared with each other.
_NCBI = ("", "geneid", "ncbigene", "ncbi_gene", "entrez")  # Its gene numbers stand bare.


class Register:
    """The genes of a file of names, which may be empty, found by any of their names."""

    def __init__(self, names: list[Name]) -> None:
        self._index: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(3)]
        symbols = {(name.gene, name.alias) for name in names if name.kind == "symbol"}
        for gene, alias, kind in names:
            rank = _RANKS.get("symbol" if (gene, alias) in symbols else kind, 2)
            self._index[rank][_fold(alias)].add(gene)
        shapes = map(_shape, {name.gene for name in names})
        self._id_shapes = {shape for shape in shapes if _is_distinctive(shape)}

    def find(self, subject: Subject) -> list[str]:
        """The genes that the subject is. Identical genes can share one protein, and its row."""
        ids, symbols, others = self._index
        if found := ids.get(_fold(subject.gene)):
            return _only(found)
        if loci := self._loci(subject):
            return sorted({gene for locus in loci for gene in ids.get(_fold(locus), ())})
        names = [_fold(name) for name in (subject.gene, subject.symbol) if name]
        synonyms = [_fold(name) for name in subject.synonyms]
        for index, keys in ((ids, names + synonyms), (symbols, names), (others, names[:1])):
            if found := {gene for key in keys for gene in index.get(key, ())}:
                return _only(found)
        return []

    def new_ids(self, subject: Subject) -> list[str]:
        """Ids for a gene that the names lack: its loci, if any, so that all ids are alike."""
        return self._loci(subject) or [subject.gene]

    def _loci(self, subject: Subject) -> list[str]:
        """The subject's names that are shaped like the ids of the file of names."""
        names = "/".join((subject.gene, subject.symbol, *subject.synonyms)).upper().split("/")
        without_isoform = (name.partition(".")[0] for name in names)
        return sorted({name for name in without_isoform if _shape(name) in self._id_shapes})


def names_of(subject: Subject, gene: str, known: Container[str]) -> list[Name]:
    """The names that a row of labels gives its gene. The `known` genes keep their own symbols."""
    synonyms = [subject.gene, *subject.synonyms]
    return [
        Name(gene, gene, "id"),
        Name(gene, subject.symbol, "synonym" if gene in known else "symbol"),
        Name(gene, subject.name, "name"),
        *(Name(gene, alias, "synonym") for alias in synonyms),
    ]


def name_table(listed: GeneList, preferred: Mapping[str, str]) -> pa.Table:
    """A row per distinct name of each gene, with its usual symbol, or else its id, to show.

    TAIR calls all of a gene's aliases symbols. Where one of them is `preferred` for the gene,
    the others become synonyms. The table's metadata holds the taxon, if it is known.
    """
    kinds: dict[tuple[str, str], Kind] = {}
    symbols: dict[str, list[str]] = defaultdict(list)
    full_names: dict[str, str] = {}
    for gene, alias, kind in listed.names:
        if alias and kind != "xref":
            kinds.setdefault((gene, alias), "name" if kind == "designation" else kind)
            if kind == "symbol":
                symbols[gene].append(alias)
            elif kind == "name":
                full_names.setdefault(gene, alias)
    for gene, symbol in preferred.items():
        if chosen := [it for it in symbols.get(gene, ()) if it.upper() == symbol.upper()]:
            kinds |= {(gene, it): "synonym" for it in symbols[gene] if it not in (*chosen, gene)}
            symbols[gene] = chosen
    genes = [gene for gene, _ in kinds]
    shown = {gene: _usual(several) for gene, several in symbols.items()}
    columns = [
        genes,
        [shown.get(gene, gene) for gene in genes],
        [alias for _, alias in kinds],
        list(kinds.values()),
        [full_names.get(gene, "") for gene in genes],
        [listed.types.get(gene, "") for gene in genes],
    ]
    table = pa.table(columns, SCHEMA.with_metadata({"taxon": str(listed.taxon or "")}))
    return table.sort_by([("gene", "ascending"), ("alias", "ascending")])


def _usual(symbols: list[str]) -> str:
    """The symbol that most of the others repeat, as ATPR1 and PR 1 do PR1, or else the first."""
    spellings = [symbol.upper().replace(" ", "") for symbol in symbols[:_MOST_SYMBOLS]]
    votes = [sum(other.endswith(spelling) for other in spellings) for spelling in spellings]
    return max(zip(votes, symbols, strict=False), key=lambda it: (it[0], " " not in it[1]))[1]


def _fold(name: str) -> str:
    """Without case, or the database's prefix that only one side may write. A number keeps it."""
    prefixes, _, bare = name.casefold().rpartition(":")
    database = prefixes.rpartition(":")[2]
    return f"{database}:{bare}" if bare.isdecimal() and database not in _NCBI else bare


def _shape(name: str) -> str:
    return name.upper().translate(_NINES)


def _is_distinctive(shape: str) -> bool:
    return shape.count("9") >= _ID_DIGITS and shape.isalnum() and not shape.isdecimal()


def _only(genes: set[str]) -> list[str]:
    return list(genes) if len(genes) == 1 else []
