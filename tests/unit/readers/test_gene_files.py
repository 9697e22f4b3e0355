import gzip

import pytest

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.io.readers.gene_labels import read_labels
from medsift.io.readers.gene_names import read_names


def tabs(*rows):
    return "".join(row.replace("~", "\t") + "\n" for row in rows)


SGD = tabs(
    "S000000001~ORF~Verified~YZZ001C~ZIG1~ZAG1|alpha-1,2-zigzag, large~chr 1~L01~1~5~9~W~~~~x",
    "S000000001~CDS~~~~~YZZ001C~~1~5~9~W~~~~",
    "S000000002~ARS~~ARS999~~~chromosome 1~~1~5~9~~~~~An origin",
)
GENE_INFO = tabs(
    "#tax_id~GeneID~Symbol~LocusTag~Synonyms~dbXrefs~chromosome~map_location~description",
    "11~1~NA~-~NULL|NAN~MIM:9~1~-~zigzag 1~protein-coding~-~-~-~zig protein|zag~20200101~-",
    "11~2~NEWENTRY~-~-~-~-~-~For submissions~other~-~-~-~-~20200101~-",
    "110~3~OTHER1~-~-~-~1~-~other 1~protein-coding~-~-~-~-~20200101~-",
)
GAF_ROW = (
    "DB~Q1~ZIG1~{}~GO:0000010~PMID:7|DB_REF:8~IMP~~P~Zigzag~A1|B1~protein~taxon:11|taxon:5~2020~DB"
)
GENE2GO = tabs(
    "#tax_id~GeneID~GO_ID~Evidence~Qualifier~GO_term~PubMed~Category",
    "11~1~GO:0000010~IMP~NOT involved_in~growing~7|8~Process",
    "11~1~GO:0000020~IEA~-~binding~-~Function",
    "110~3~GO:0000010~IMP~involved_in~growing~9~Process",
)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "genes"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def aliases(path, taxon=None):
    names = read_names(path, taxon, Tally("test")).names
    return [f"{name.kind} {name.alias}" for name in names]


def labels(path, taxon=None):
    return read_labels(path, taxon, Tally("test"))


@pytest.mark.parametrize(
    "content",
    [
        SGD,
        SGD.replace("\n", "\r"),
        gzip.compress(SGD.encode()),
        '"' + SGD.replace("\t", '";"').replace("\n", '"\n"')[:-1],
        "Features of May\n\n"
        + tabs("SGDID~Type~Qualifier~Name~Gene~Alias~Parent")
        + SGD
        + "\t\t\n",
    ],
)
def test_sgd_features_keep_genes_only(saved, content):
    assert aliases(saved(content)) == [
        *("id S000000001", "id YZZ001C", "symbol ZIG1", "synonym ZAG1"),
        *("synonym alpha-1,2-zigzag, large", "xref L01"),
    ]


def test_a_first_row_of_an_unusual_type_is_no_title(saved):
    first = tabs("S000000003~not physically mapped~~~ZOG1~~~~~~~~~~~")
    assert "symbol ZOG1" in aliases(saved(first + SGD))


def test_gene_info_keeps_a_gene_called_na(saved):
    assert aliases(saved(GENE_INFO), taxon=11) == [
        *("id 1", "symbol NA", "synonym NULL", "synonym NAN"),
        *("name zigzag 1", "designation zig protein", "designation zag", "xref MIM:9"),
    ]


def test_tairs_null_is_no_name_and_its_stray_bytes_are_read(saved):
    content = b"locus_name\tsymbol\tfull_name\nAT1G00010\tNULL\tNULL\nAT1G00020\tNA\tzig\xa0zag\n"
    assert aliases(saved(content)) == [
        *("id AT1G00010", "symbol NULL", "id AT1G00020", "symbol NA", "name zig zag")
    ]


def test_a_typed_table_may_list_aliases_in_one_cell(saved):
    content = 'Gene ID,Symbol,Aliases\nG1,ZIG1,"PIP2;1, ZAG1; ZOG1"\nG2,2-Sep,A|B\n'
    assert aliases(saved(content)) == [
        *("id G1", "symbol ZIG1", "synonym PIP2;1", "synonym ZAG1", "synonym ZOG1"),
        *("id G2", "synonym A", "synonym B"),
    ]


@pytest.mark.parametrize("further_columns", ["", "~", "~~"])
def test_a_gaf_of_any_version(saved, further_columns):
    qualifiers = ["involved_in", "NOT|involved_in", "NOT", "notices_somehow", ""]
    rows = (GAF_ROW.format(qualifier) + further_columns for qualifier in qualifiers)
    found = labels(saved("!comment\n" * 200 + tabs(*rows)))
    assert [label.negated for label in found] == [False, True, True, False, False]
    subject = ("Q1", "ZIG1", "Zigzag", ("A1", "B1"), "DB", "protein", "11")
    assert found[0] == (subject, "GO:0000010", "", "P", "IMP", False, ["7"], "involved_in")


def test_gene2go_is_filtered_by_taxon(saved):
    tally = Tally("test")
    found = read_labels(saved(GENE2GO), 11, tally)
    assert [label[1:] for label in found] == [
        ("GO:0000010", "growing", "P", "IMP", True, ["7", "8"], "involved_in"),
        ("GO:0000020", "binding", "F", "IEA", False, [], ""),
    ]
    assert tally.counts["rows of gene labels", "dropped", "of another species"] == 1
    assert labels(saved(GENE2GO.replace("\t", ",")), 11) == found


def test_a_few_rows_of_a_relative_need_no_taxon(saved):
    _, own, _, other = GENE_INFO.splitlines(keepends=True)
    names, _, taxon = read_names(saved(own * 9 + other), None, Tally("test"))
    assert (taxon, {name.gene for name in names}) == (11, {"1"})


def test_the_slim_mapping_leaves_out_complexes_and_rows_with_no_term(saved):
    content = tabs(
        "CPX-1~A complex~S000000009~P~growing~GO:0000010~protein complex",
        "YZZ001C~ZIG1~S000000001~P~growing~GO:0000010~ORF|Verified",
        "YZZ002C~~S000000002~P~other~~ORF|Dubious",
    )
    subject = ("S000000001", "ZIG1", "", ("YZZ001C",), "", "ORF|Verified", "")
    assert labels(saved(content)) == [(subject, "GO:0000010", "growing", "P", "", False, [], "")]


def test_a_typed_table_may_list_labels_in_one_cell(saved):
    content = "gene\tlabel\nG1\tGO:1; go:2\nG2\tkinase, large|lyase\n"
    found = [label.label for label in labels(saved(content))]
    assert found == ["GO:1", "GO:2", "kinase, large", "lyase"]


@pytest.mark.parametrize(
    ("read", "content", "taxon", "message"),
    [
        (labels, GENE2GO, None, "several species.*11, 110.*genes.taxon"),
        (labels, GENE2GO, 12, "no row of taxon 12"),
        (labels, tabs(GAF_ROW.format(""), "DB~Q2~ZAG"), None, "3 cells.*cut off"),
        (labels, "gene,colour\nG1,red\n", None, "no column for label"),
        (labels, "gene,label\n", None, "holds no labels"),
        (labels, SGD, None, "no column"),
        (aliases, "gene,symbol\n", None, "holds no genes"),
        (aliases, "<html><body>Not found</body></html>", None, "HTML"),
    ],
)
def test_bad_files_are_named_with_their_fix(saved, read, content, taxon, message):
    with pytest.raises(InputError, match=message):
        read(saved(content), taxon)


@pytest.mark.parametrize(
    ("gene", "pmid"),
    [("7157.0", "31000001.0"), ("7,157", "31 000 001"), ("7.157E+03", "3.1000001E+07")],
)
def test_ids_that_a_spreadsheet_formatted_as_numbers(saved, gene, pmid):
    [found] = labels(saved(f"gene\tlabel\tpmid\n{gene}\tdeath\t{pmid}\n"))
    assert (found.subject.gene, found.pmids) == ("7157", ["31000001"])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_labels_keep_their_accents(saved, encoding):
    content = "gene;label\nTP53;réparation\nBRCA1;réparation\nEGFR;signalisation\n"
    assert labels(saved(content.encode(encoding)))[0].label == "réparation"


def test_a_row_with_only_a_note_is_counted_as_dropped(saved):
    tally = Tally("test")
    read_names(saved("gene,symbol,note\nG1,ZIG1,\n,,to check\n"), None, tally)
    counts = {key[1]: count for key, count in tally.counts.items() if key[0].startswith("rows")}
    assert counts == {"read": 2, "kept": 1, "dropped": 1}


def test_names_that_look_alike_are_alike(saved):
    pasted = GENE_INFO.replace("zigzag 1", "zigzage\u0301\xa01")
    assert "name zigzagé 1" in aliases(saved(pasted), 11)
    found = labels(saved("gene,label\nG1,re\u0301paration\nG2,réparation\n"))
    assert {each.label for each in found} == {"réparation"}


def test_a_complex_is_no_gene_in_any_letter_case(saved):
    rows = [GAF_ROW.format("").replace("protein", kind) for kind in ("protein", "Protein_COMPLEX")]
    assert len(labels(saved(tabs(*rows)))) == 1
