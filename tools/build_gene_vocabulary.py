"""Builds the gene tagger's vocabulary from MeSH and from word counts in PubMed XML.

python tools/build_gene_vocabulary.py DATA/mesh pubmed20n0014.xml.gz pubmed21n1298.xml.gz
"""

import csv
import sys
from pathlib import Path

import pandas as pd
import pyarrow as pa

from medsift.annotation.acronyms.definitions import find_definitions
from medsift.annotation.genes.context import LIKE_A_GENE
from medsift.annotation.genes.spelling import keys_of
from medsift.annotation.genes.vocabulary import BUNDLED, KIND, VERSION
from medsift.core.arrays import matches
from medsift.core.saving import save_model
from medsift.core.species import SPECIES
from medsift.io.readers.abstracts import read_abstracts
from medsift.text.atoms import uninverted

# Enzymes, peptides, proteins, peptide hormones, cytokines, antigens and genes.
PRODUCTS = (
    r"(?:D08\.811|D12\.644|D12\.776|D06\.472\.699|D23\.529|D23\.050|G05\.360\.340\.024\.340)\."
)
CELL_LINES = r"A11\.251\."
KINGDOMS = {
    "B01.050.": "animal",
    "B01.300.": "fungus",
    "B01.650.": "plant",
    "B03.": "bacterium",
    "B04.": "virus",
}
GENERIC = r"(?i)\b(proto-oncogene|oncogene|tumor suppressor|protein|gene|antigen)s?\b"
HUMAN = "patient patients women men children infants volunteers subjects hela jurkat"
MIN_DOCUMENTS = 3
EVERYDAY = 8  # A genus that this many abstracts write in lower case is a word too: Cancer, Iris.


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, **options)


def keyed(strings):
    return pd.Series(keys_of(pa.array(list(strings), pa.string())).to_pylist(), dtype=str)


def medline_counts(paths):
    records = [record for path in paths for record in read_abstracts(path) if record.abstract]
    titles, abstracts = ([getattr(it, part) for it in records] for part in ("title", "abstract"))
    texts = pd.Series(titles) + " " + pd.Series(abstracts)
    words = texts.str.findall(r"[^\W_]+(?:-\d+\b)?").map(set).explode().value_counts()
    words = pd.DataFrame({"key": keyed(words.index), "word": words.index, "count": words.array})
    plain = words["word"].str.fullmatch("[A-Za-z]?[a-z]+")
    lower = words["word"].str.islower()
    defined = find_definitions(pa.array(titles), pa.array(abstracts))
    other = ~matches(defined["meaning"].combine_chunks(), LIKE_A_GENE)
    counts = {
        "as_word": words[plain & lower].groupby("key")["count"].sum(),
        "in_capitals": words[~plain].groupby("key")["count"].sum(),
    }
    counts = {name: column[column >= MIN_DOCUMENTS] for name, column in counts.items()}
    return counts | {"as_other": keyed(defined["short"].filter(other).to_pylist()).value_counts()}


def read_descriptors(descriptors, terms):
    """What each key is in MeSH, and the names of each concept that is a single protein.

    A class of proteins has others below it, or a plural heading. Its narrower concepts are single.
    """
    trees = descriptors["tree_numbers"].str.split("|").explode()
    product = trees.str.match(PRODUCTS)
    has_children = product & trees.isin(trees.str.rpartition(".")[0])
    plural = descriptors["heading"].str.contains(r"(?:ase|in|or|el|er|one|ide|gen|it|ine)s$")
    classes = [*trees.index[has_children], *plural.index[plural]]
    is_product = terms["DescriptorUI"].isin(trees.index[product])
    is_class = terms["DescriptorUI"].isin(classes)
    preferred = terms["ConceptUI"].isin(terms.query("RecordPreferredTermYN == 'Y'")["ConceptUI"])
    is_class &= is_product & preferred
    is_line = terms["DescriptorUI"].isin(trees.index[trees.str.match(CELL_LINES)])
    names = pd.Series(uninverted(pa.array(list(terms["TermName"]))).to_pylist())
    bare = names.str.replace(GENERIC, "", regex=True)
    # "ERK MAP Kinases" and "JNK Kinase" also give the symbol that they start with.
    symbol = names.str.extract(r"^([A-Z]{3,5}|p\d\d)(?:s| (?:[\w-]+ ){0,2}Kinases?)$")[0].dropna()
    # So do "HSP90 Heat-Shock Proteins" and "rab5 GTP-Binding Proteins".
    numbered = names.str.extract(r"^([A-Za-z]+\d+) (?:[\w-]+ )?(?:Proteins|Factors)$")[0].dropna()
    symbol = pd.concat([symbol, numbered]).reindex(names.index).dropna()
    groups = {
        "protein": [names[is_product & ~is_class], bare[is_product & ~is_class]],
        "protein_class": [names[is_class], bare[is_class], symbol[is_class[symbol.index]]],
        "cell_line": [names[is_line].str.replace(r"(?i) cell.*", "", regex=True)],
        "other_concept": [names[~is_product & (names.str.count(" ") < 3)]],
    }
    flags = {name: pd.Series(1, keyed(pd.concat(it)).unique()) for name, it in groups.items()}
    # VEGF is a term of one protein's descriptor, though "VEGFs" is one of its family's.
    own_terms = keyed(names[is_product & ~is_class & preferred])
    flags["protein_class"] = flags["protein_class"].drop(own_terms, errors="ignore")
    single = is_product & ~is_class & (terms["IsPermutedTermYN"] == "N")
    concepts = pd.DataFrame({"record": -1 - pd.factorize(terms["ConceptUI"])[0], "name": names})
    concepts = pd.concat([concepts[single], concepts.assign(name=bare.str.strip())[single]])
    return flags, concepts.drop_duplicates().assign(taxon=0, is_heading=False)


def protein_records(records, concepts):
    """MeSH names a protein "AKT1 protein, human", and each of its synonyms likewise."""
    taxa = {word: species.taxa[0] for species in SPECIES for word in species.words.split()}
    ending = records["name"].str.extract(r", (?:[A-Z][a-z]* )?(\w+)$")[0]
    records = records.assign(taxon=ending.str.lower().map(taxa)).dropna(subset="taxon")
    names = (records["name"] + "|" + records["synonyms"]).str.split("|").explode()
    table = pd.DataFrame({"taxon": records["taxon"].astype("int32"), "record": 0}).join(
        names.str.replace(r"( (protein|peptide|microRNA))?, [A-Za-z ]+$", "", regex=True).rename(
            "name"
        )
    )
    table = table.assign(record=table.index.astype("int32"), is_heading=~table.index.duplicated())
    table = pd.concat([table, concepts]).astype({"taxon": "int32", "record": "int32"})
    table = table[table["name"].str.len().between(2, 70)].sort_values("taxon", kind="stable")
    return pa.Table.from_pandas(table, preserve_index=False)


def viral_proteins(records):
    names = (records["name"] + "|" + records["synonyms"]).str.split("|").explode()
    names = names[records["name"].str.contains(r", .*(?:virus|HIV|HTLV)")[names.index].to_numpy()]
    first = names.str.extract(r"^(\S+) (?:protein|antigen|oncoprotein|gene product)")[0].dropna()
    return pd.Series(1, keyed(first).unique())


def organisms(descriptors, as_word):
    rows = [(word, it.words, it.kingdom) for it in SPECIES for word in it.words.split()]
    rows += [(word, SPECIES[0].words, "animal") for word in HUMAN.split()]
    for branch, kingdom in KINGDOMS.items():
        pattern = rf"(?:^|\|){branch}(?:\d+\.){{2}}"  # Below such broad groups as "Seedlings".
        for row in descriptors[descriptors["tree_numbers"].str.contains(pattern)].itertuples():
            if kingdom == "animal" and row.heading.endswith("s"):  # Mammals, Rodents.
                continue
            names = [row.heading, *row.entry_terms.split("|")] if kingdom == "plant" else []
            words = [row.heading.split()[0]] + [name for name in names if " " not in name]
            rows += [
                (word.lower(), words[0], kingdom)
                for word in words
                if word.isalpha() and word.istitle() and len(word) > 3
                if kingdom == "plant" or as_word.get(word.lower(), 0) < EVERYDAY
            ]
    table = pd.DataFrame(rows, columns=["word", "organism", "kingdom"]).drop_duplicates("word")
    table["organism"] = table["organism"].str.lower().str.split().str[0]
    return pa.Table.from_pandas(table, preserve_index=False)


def main(mesh, paths):
    descriptors = read_tsv(mesh / "mesh2024.tsv.gz", index_col="descriptor_id")
    terms = read_tsv(mesh / "mesh2024-all-terms.tsv.gz")
    columns = ["id", "name", "synonyms", "mapped"]
    records = read_tsv(mesh / "mesh2024-supplementary.tsv.gz", names=columns, usecols=range(4))
    counts = medline_counts(paths)
    flags, concepts = read_descriptors(descriptors, terms)
    flags["viral"] = viral_proteins(records)
    facts = pd.DataFrame(counts | flags).fillna(0).astype("int32")
    facts = facts[facts.index.str.len().isin(range(1, 40))].sort_index().reset_index(names="key")
    parts = {
        "facts": pa.Table.from_pandas(facts, preserve_index=False),
        "proteins": protein_records(records, concepts),
        "organisms": organisms(descriptors, counts["as_word"]),
    }
    save_model(BUNDLED, KIND, VERSION, {name: plain(table) for name, table in parts.items()})


def plain(table):
    """Without pandas' metadata and its 64-bit strings."""
    fields = [it.with_type(pa.string()) if it.type == "large_string" else it for it in table.schema]
    return table.cast(pa.schema(fields))


if __name__ == "__main__":
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
