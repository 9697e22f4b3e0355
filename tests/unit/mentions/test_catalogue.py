import pandas as pd
import pyarrow.parquet as pq
import pytest

from medsift.core.errors import InputError
from medsift.core.gene_records import GeneList, Name
from medsift.genes.catalogue.register import name_table
from medsift.jobs.catalogue import write_catalogue
from medsift.ontology.graph import Ontology

OBO = """format-version: 1.2

[Term]
id: GO:0008150
name: biological_process
namespace: biological_process

[Term]
id: GO:0000010
name: growing
namespace: biological_process
alt_id: GO:0000011
def: "Getting \\"bigger\\"! Slowly." [GOC:x]
synonym: "swelling" EXACT []
is_a: GO:0008150 ! biological_process

[Term]
id: GO:0000020
name: stretching
namespace: biological_process
relationship: part_of GO:0000010 {source="x"} ! growing

[Term]
id: GO:0000030
name: control of growing
namespace: biological_process
is_a: GO:0008150
relationship: regulates GO:0000010 ! growing

[Term]
id: GO:0000040
name: obsolete lengthening
is_obsolete: true
replaced_by: GO:0000020

[Term]
id: GO:0000050
name: obsolete looming
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
TAIR = "locus_name\tsymbol\tfull_name\nAT1G00010\tAAA1\tNULL\nAT1G00010\tZIG1\tZIGZAG 1\n"
TAIR += "AT1G00020\tZAG2\tNULL\nZAG2\tZAG2\tNULL\n"
OUTPUTS = ("names", "annotations", "ontology", "classes", "tally")


def gaf(*rows):
    """Each row is a symbol, synonyms, a qualifier, a term's number and an evidence code."""
    return "!gaf-version: 2.2\n" + "".join(
        f"UniProtKB\tQ{symbol}\t{symbol}\t{qualifier}\tGO:{term:07}\tPMID:7|GO_REF:0000001\t{code}"
        f"\t\tP\tProtein {symbol}\t{synonyms}\tprotein\ttaxon:3702\t20200101\tTAIR\t\t\n"
        for symbol, synonyms, qualifier, term, code in rows
    )


ONE_ROW = gaf(("ZIG1", "At1g00010", "involved_in", 10, "IMP"))


@pytest.fixture
def build(tmp_path):
    def run(labels, names=None, ontology=None, wanted=(), evidence=None):
        files = {}
        for role, text in {"labels": labels, "names": names, "ontology": ontology}.items():
            files[f"{role}_file"] = text and tmp_path / f"{role}.txt"
            (tmp_path / f"{role}.txt").write_text(text or "")
        paths = {name: tmp_path / name for name in OUTPUTS}
        write_catalogue(**files, wanted=wanted, evidence=evidence, taxon=None, **paths)
        return {name: pd.read_parquet(path) for name, path in paths.items()}

    return run


def rows(table, columns):
    return table[columns.split()].to_numpy().tolist()


def test_a_gaf_keyed_by_protein_joins_names_keyed_by_locus(build):
    labels = ONE_ROW + gaf(
        ("At1g00020", "F1.2", "", 20, "IMP"),
        ("ZAG2", "At1g00030/F1.3|At1g00040.1", "", 20, "IMP"),
    )
    built = build(labels, TAIR, OBO, ["GO:0000010"])
    assert built["annotations"]["gene"].tolist() == [f"AT1G000{n}0" for n in (1, 2, 3, 4)]
    names = built["names"].set_index(["gene", "alias"])
    assert names.loc["AT1G00010", "symbol"].unique().tolist() == ["ZIG1"]
    assert names.loc[("AT1G00010", "AAA1"), "kind"] == "synonym"
    assert names.loc[("AT1G00030", "ZAG2"), "kind"] == "symbol"


def test_which_annotations_count(build):
    cases = [("", 11, "IMP"), ("", 40, "IDA"), ("NOT|involved_in", 30, "IMP"), ("", 30, "IEA")]
    cases += [("", 8150, "IMP"), ("", 30, "ND"), ("", 50, "IMP"), ("", 99, "IMP")]
    labels = gaf(*(("ZIG1", "", *case) for case in cases))
    built = build(labels, ontology=OBO, wanted=["growing"])
    assert rows(built["annotations"], "gene term evidence negated accepted") == [
        ["QZIG1", "GO:0000010", "IMP", False, True],
        ["QZIG1", "GO:0000020", "IDA", False, True],
        ["QZIG1", "GO:0000030", "IEA", False, False],
        ["QZIG1", "GO:0000030", "IMP", True, False],
    ]
    assert built["annotations"]["pmids"][0].tolist() == ["7"]
    tally = built["tally"].query("item == 'annotations'").groupby("outcome")["count"].sum()
    assert tally.to_dict() == {"read": 8, "kept": 2, "dropped": 6}
    chosen = build(labels, ontology=OBO, wanted=["growing"], evidence=["iea"])
    assert chosen["annotations"]["accepted"].tolist() == [False, False, True, False]


def test_classes_are_resolved_or_reported(build):
    wanted = ["go:0000011", "GO:0000040", "Control of Growing", "GO:0000050", "GO:1", "GO:0000010"]
    classes = build(ONE_ROW, TAIR, OBO, wanted)["classes"]
    assert classes["class"].tolist() == wanted
    assert rows(classes, "term problem") == [
        ["GO:0000010", ""],
        ["GO:0000020", ""],
        ["GO:0000030", ""],
        ["GO:0000050", "obsolete, with no replacement"],
        ["GO:1", "not in the ontology"],
        ["GO:0000010", "the same term as go:0000011"],
    ]


def test_the_hierarchy_follows_is_a_and_part_of_only(build, tmp_path):
    growing = build(ONE_ROW, TAIR, OBO, ["growing"])["ontology"].iloc[1]
    assert growing["definition"] == 'Getting "bigger"! Slowly.'
    assert growing["synonyms"].tolist() == ["swelling"]
    ontology = Ontology(pq.read_table(tmp_path / "ontology"))
    assert ontology.descendants("GO:0000010") == {"GO:0000010", "GO:0000020"}
    assert ontology.ancestors("GO:0000020") == {"GO:0000020", "GO:0000010", "GO:0008150"}
    assert ontology.descendants("kinase") == {"kinase"}


def test_plain_labels_find_genes_by_any_name_and_are_all_classes(build):
    labels = "gene,class\nat1g00010,Tall\nzigzag 1,tall\nAAA1,short\nOTHER9,short\n"
    built = build(labels, TAIR, evidence=["IMP"])
    assert rows(built["annotations"], "gene term aspect accepted") == [
        ["AT1G00010", term, "", True] for term in ("Tall", "Tall", "short")
    ]
    assert built["classes"]["term"].tolist() == ["Tall", "short"]
    assert built["ontology"].empty


def test_labels_alone_give_the_names(build):
    assert set(build("gene,class\nZIG1,a\nzig1,b\n")["annotations"]["gene"]) == {"ZIG1"}
    assert set(build(ONE_ROW)["names"]["alias"]) == {"QZIG1", "ZIG1", "Protein ZIG1", "At1g00010"}


def test_another_databases_id_joins_but_its_bare_number_does_not(build):
    names = "tax_id\tGeneID\tSymbol\tdbXrefs\n1\t5\tZIG1\tHGNC:HGNC:7\n1\t7\tZAG2\tSGD:S000000009\n"
    built = build("gene\tlabel\nHGNC:7\ta\n7\tb\nS000000009\tc\n", names)
    assert rows(built["annotations"], "gene term") == [["5", "a"], ["7", "b"], ["7", "c"]]


def test_names_alone_make_a_catalogue(build):
    built = build(None, TAIR)
    assert rows(built["names"].query("alias == 'ZIG1'"), "gene full_name") == [
        ["AT1G00010", "ZIGZAG 1"]
    ]
    assert built["annotations"].empty
    assert built["classes"].empty


def test_go_annotations_need_no_classes_and_keep_what_a_gaf_export_needs(build):
    built = build(ONE_ROW, TAIR, OBO)
    assert built["classes"].empty
    assert rows(built["annotations"], "gene qualifier database object_id object_type taxon") == [
        ["AT1G00010", "involved_in", "UniProtKB", "QZIG1", "protein", "3702"]
    ]


@pytest.mark.parametrize(
    ("qualifier", "counts"),
    [
        ("acts_upstream_of", False),
        ("acts_upstream_of_negative_effect", False),
        ("colocalizes_with", False),
        ("contributes_to", False),
        ("acts_upstream_of_or_within", True),
        ("acts_upstream_of_or_within_positive_effect", True),
        ("located_in", True),
    ],
)
def test_some_relations_do_not_put_a_gene_in_the_class(build, qualifier, counts):
    built = build(ONE_ROW + gaf(("ZAG2", "At1g00020", qualifier, 20, "IMP")), TAIR, OBO)
    assert rows(built["annotations"], "accepted indirect")[1] == [counts, not counts]


def test_placeholders_are_no_class_and_every_row_is_counted(build):
    labels = "gene\tlabel\nA1\tdeath\nB1\tdeath; transport\nC1\tNA\nD1\t-\nE1\t#N/A\n\tdeath\n"
    built = build(labels)
    assert rows(built["annotations"], "gene term") == [
        ["A1", "death"],
        ["B1", "death"],
        ["B1", "transport"],
    ]
    tally = built["tally"].query("item == 'rows of gene labels'").groupby("outcome")["count"].sum()
    assert tally.to_dict() == {"read": 6, "kept": 2, "dropped": 4}


@pytest.mark.parametrize(("in_names", "in_labels"), [(559292, 4932), (4932, 559292)])
def test_a_strains_taxon_joins_its_species(build, in_names, in_labels):
    names = f"tax_id\tGeneID\tSymbol\n{in_names}\t5\tZIG1\n"
    labels = f"tax_id\tGeneID\tlabel\n{in_labels}\t5\ta\n9606\t6\tb\n"
    assert rows(build(labels, names)["annotations"], "gene term") == [["5", "a"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": "gene,class\nYAL001C,a\n", "names": TAIR}, "YAL001C.*AT1G00010"),
        ({"labels": ONE_ROW, "evidence": ["IDA"]}, "IMP.*genes.evidence"),
        ({"labels": ONE_ROW, "wanted": ["GO:2"]}, "GO:2 is not among the labels.*GO:0000010"),
        ({"labels": ONE_ROW, "ontology": TAIR}, r"no \[Term\]"),
    ],
)
def test_a_study_that_cannot_work_says_why(build, arguments, message):
    with pytest.raises(InputError, match=message):
        build(**arguments)


def test_of_equal_symbols_the_one_that_the_others_repeat_is_shown():
    listed = {"g1": ["AtCAPE9", "ATPR1", "PR 1", "PR1"], "g2": ["FT", "RSB8"]}
    names = [Name(gene, alias, "symbol") for gene, aliases in listed.items() for alias in aliases]
    table = name_table(GeneList(names, {}, None), {})
    assert table["symbol"].unique().to_pylist() == ["PR1", "FT"]
