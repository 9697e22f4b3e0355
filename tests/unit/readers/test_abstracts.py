import csv
import gzip
import io
import json
import textwrap

import pandas as pd
import pytest

from medsift.core.accounting import Tally
from medsift.core.errors import InputError
from medsift.io.readers import abstracts
from medsift.io.readers.abstracts import read_abstracts
from support.medline import article, article_set, medline_record, plain

TITLE = "Ca2+ waves in β cells"
FIRST = 'Islets of the pancreas make "waves" of Ca2+, which spread from cell to cell in seconds.'
SECOND = "They slowed with age (p < 0.05)."
INLINE = f"BACKGROUND: {FIRST} METHODS AND RESULTS: {SECOND} Copyright © 2020 Some Press."
EXPECTED = ("12345", TITLE, f"{FIRST}\n{SECOND}")


def as_csv(*rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


FORMATS = {
    "xml": article_set(
        article(
            12345,
            "Ca<sup>2+</sup> waves in &#x3b2; cells",
            f'<AbstractText Label="BACKGROUND">{FIRST}</AbstractText>'
            f'<AbstractText Label="RESULTS">{SECOND.replace("<", "&lt;")}</AbstractText>',
        )
    ),
    "medline": medline_record(("PMID", 12345), ("TI", TITLE), ("AB", INLINE)),
    "pubtator": f"12345|t|{TITLE}\n12345|a|{INLINE}\n12345\t0\t4\tCa2+\tChemical\tD002118\n\n",
    "tsv": f"pmid\ttitle\tabstract\n12345\tCa<sup>2+</sup> waves in &beta; cells\t{INLINE}\n",
    "csv": as_csv(["Title", "Abstract", "PubMed ID", "EID"], [TITLE, INLINE, "12345.0", "2-s2"]),
    "jsonl": json.dumps({"id": 12345, "title": TITLE, "abstractText": INLINE}),
    "ris": f"TY  - JOUR\nTI  - {TITLE}\nAB  - {INLINE}\nPM  - 12345\nER  - \n",
    "text": f"{TITLE}\n{INLINE}\n",
    "wrapped text": f"{TITLE}\n\n{textwrap.fill(INLINE, 60)}\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="12345.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return plain(read_abstracts(path))

    return read


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, lambda data: data.decode().encode("utf-16")]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_record_whatever_its_name(read, name, newline, pack):
    content = FORMATS[name].replace("\r\n", "\n").replace("\n", newline)
    assert read(pack(content.encode())) == [EXPECTED]


def test_medline_fields_survive_wrapping_and_blank_continuations(read):
    content = (
        "\nPMID- 1\nDP  - 1998 Winter-1999\nTI  - A long\n      title.\nAB  - First\n      \n"
        "      PMID- 7 is cited.\nMH  - *Receptors, Cell\n      Surface/metabolism\n"
        "PMC - PMC9\nPT  - Retracted Publication\nPMID- 2\nBTI - A book\n"
    )
    mesh = ("Receptors, Cell Surface",)
    assert read(content) == [
        ("1", "A long title.", "First PMID- 7 is cited.", 1998, mesh),
        ("2", "A book"),
    ]


def test_pmc_exports_start_with_their_own_id(read):
    content = "PMC - PMC1\nPMID- 5\nTI  - One\n\nPMC - PMC2\nTI  - Two\n"
    assert read(content) == [("5", "One"), ("PMC2", "Two")]


def test_optional_columns_and_missing_values(read):
    header = ["PM", "UT", "TI", "AB", "PY", "MeSH terms", "DT"]
    first = ["NA", "WOS:1", "One", "[No abstract available]", "2001", "Mice; Liver/*cytology", ""]
    second = ["2", "WOS:2", "Two", "Text.", "", "", "Article; Retracted Publication"]
    assert read(as_csv(header, first, second)) == [
        ("WOS:1", "One", "", 2001, ("Mice", "Liver")),
        ("2", "Two", "Text."),
    ]


@pytest.mark.parametrize("accession", ["UT", "UT (Unique WOS ID)"])
def test_web_of_sciences_keywords_are_no_id(read, accession):
    content = f"TI\tID\tPM\t{accession}\nOne\tMICE\t\tWOS:1\nTwo\tMICE\t\tWOS:2\n"
    assert read(content, "savedrecs.txt") == [("WOS:1", "One"), ("WOS:2", "Two")]


@pytest.mark.parametrize(
    "cell",
    ["PMID: 1234567", "1,234,567", "1 234 567", "1.234567E+06", "https://pubmed.example/1234567/"],
)
def test_a_dressed_up_pmid(read, cell):
    assert read(f"pmid\tabstract\n{cell}\tText.\n")[0][0] == "1234567"


def test_cores_do_not_change_a_tables_records(tmp_path, monkeypatch):
    monkeypatch.setattr(abstracts, "_WORTH_A_POOL", 0)
    path = tmp_path / "a.csv"
    path.write_text(as_csv(["id", "text"], *([n, f"<i>Text</i> {n}"] for n in range(3000))))
    assert plain(read_abstracts(path, 2)) == [(str(n), "", f"Text {n}") for n in range(3000)]


def test_rows_without_ids_are_known_by_their_text(read):
    one, two = read("abstract\nOne.\nTwo.\n", "a.csv")
    assert one[0] != two[0]
    assert read("abstract\nThree.\nOne.\n", "b.csv")[1] == one


@pytest.mark.parametrize(
    ("content", "title", "abstract"),
    [
        ("Only one line.", "", "Only one line."),
        ("A line that was\nwrapped here.", "", "A line that was wrapped here."),
        ("Title\nOne.\nTwo.\n\nThree.", "Title", "One.\nTwo.\nThree."),
        ("AIM: One.\nRESULTS: Two.", "", "One.\nTwo."),
        ("<i>Zea</i> roots\n\nText, and more.", "Zea roots", "Text, and more."),
    ],
)
def test_title_of_a_text_file(read, content, title, abstract):
    assert read(content, "note.txt") == [("note", title, abstract)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ('<?xml version="1.0"?><pmc-articleset><article/></pmc-articleset>', "PMC full-text"),
        ('<!DOCTYPE article PUBLIC "a" "b">\n<article><body/></article>', "PMC full-text"),
        ("<!DOCTYPE html>\n<html><body>Not found</body></html>", "HTML page"),
        ("<eFetchResult><ERROR>No ids</ERROR></eFetchResult>", "error reply"),
        ("%PDF-1.7\n", "PDF"),
        ("RT Journal Article\nT1 A title\n", "RefWorks.*RIS"),
        ("<1>\nUI  - 31000001\nTI  - A title\n", "Ovid.*RIS"),
        ("title\tabstract\tyear\nA\tOne.\nTwo more.\t2020\n", "line 3"),
        ("1. J Test. 2020.\n\nText.\n\nPMID: 1\n\n\n2. J Test. 2021.\n", "abstract display"),
        ("12345\n12346\n", "list of PMIDs"),
        ("pmid\twords\n1\tText.\n", "no column for abstract or title"),
        ("pmid\tabstract\n1.23E+07\tText.\n", "rounded"),
        ("1|t|Title\n1|a|Broken\nline\n", "line 3"),
    ],
)
def test_what_is_no_corpus_is_named(read, content, message):
    with pytest.raises(InputError, match=f"12345.txt: .*{message}"):
        read(content)


@pytest.mark.parametrize("orient", ["columns", "records", "index", "split", "table"])
@pytest.mark.parametrize("indent", [0, 2])
def test_every_json_layout_of_pandas(read, orient, indent):
    frame = pd.DataFrame({"pmid": [1, 2], "title": ["A", "B"], "abstract": ["One.", None]})
    assert read(frame.to_json(orient=orient, indent=indent)) == [("1", "A", "One."), ("2", "B")]


def test_json_by_column_with_a_cell_missing_and_a_note_beside(read):
    content = {"note": "x", "pmid": {"0": 1, "1": 2}, "title": {"1": "B"}, "abstract": {"0": "A."}}
    assert read(json.dumps(content)) == [("1", "", "A."), ("2", "B")]


@pytest.mark.parametrize(
    "abstract",
    [["One", "Two."], {"AIM": "One", "RESULTS": "Two."}, [{"@Label": "A", "#text": "One"}, "Two."]],
)
def test_an_abstract_in_sections(read, abstract):
    content = json.dumps({"results": [{"pmid": 1, "abstract": abstract}]})
    assert read(content) == [("1", "", "One\nTwo.")]


def test_rows_may_leave_out_their_empty_last_cells(read):
    content = "title\tyear\tabstract\nOne paper\t2020\nAnother paper\nA third\t2021\tText.\n"
    assert [row[1] for row in read(content)] == ["One paper", "Another paper", "A third"]


def test_joined_exports_each_with_lines_above_the_header(read):
    export = "SEARCH QUERY,liver\n-----\n\nTitle,Year,PMID\nLiver,2020,{}\n"
    assert [row[0] for row in read(export.format(1) + export.format(2))] == ["1", "2"]


def test_a_table_whose_notes_hold_another_format(read):
    content = as_csv(["title", "year", "notes"], ["Liver", 2020, "Imported:\nTY  - JOUR\nER  - "])
    assert [row[1:] for row in read(content)] == [("Liver", "", 2020)]


def test_an_accent_far_into_a_windows_file(read):
    content = "pmid,abstract\n" + "1,Plain text.\n" * 6000 + "2,Sjögren’s\n"
    assert read(content.encode("cp1252"))[-1] == ("2", "", "Sjögren’s")


@pytest.mark.parametrize(
    ("title", "kind", "retracted"),
    [
        ("A", "Article; Retracted Publication", True),
        ("A", "Not retracted", False),
        ("RETRACTED: A", "Article", True),
        ("Retracted: A", "Retraction of Publication", False),
    ],
)
def test_a_retracted_paper_is_told_from_its_notice(tmp_path, title, kind, retracted):
    types = [("PT", each) for each in kind.split("; ")]
    for content in (
        as_csv(["title", "type"], [title, kind]),
        medline_record(("PMID", 1), ("TI", title), *types),
    ):
        (tmp_path / "a").write_text(content)
        assert [record.retracted for record in read_abstracts(tmp_path / "a")] == [retracted]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "肝臓の線維化。"),
        ("shift_jis", "Cells grew at 37 °C."),
        ("shift_jis", "TGF-β"),
        ("euc_jp", "TGF-β"),
        ("gbk", "肝纤维化"),
        ("gbk", "Cells grew at 37℃."),
        ("big5", "肝纖維化"),
        ("euc_kr", "간 섬유화"),
        ("cp1251", "Фиброз печени"),
    ],
)
def test_another_encoding_is_named_rather_than_garbled(tmp_path, encoding, text):
    (tmp_path / "a.csv").write_bytes(("pmid,abstract\n" + f"2,{text}\n" * 4).encode(encoding))
    with pytest.raises(InputError, match=r"unknown encoding: 4 records.*Save it as UTF-8"):
        list(abstracts.read_files([tmp_path / "a.csv"], Tally("")))


def test_a_few_stray_bytes_are_marked_and_counted(tmp_path, caplog):
    rows = b"1,Plain text.\n" * 100 + b"2,The so-called \x9dgap.\n" * 5
    (tmp_path / "a.csv").write_bytes(b"pmid,abstract\n" + rows)
    tally = Tally("")
    [table] = abstracts.read_files([tmp_path / "a.csv"], tally)
    assert table["abstract"][-1].as_py() == "The so-called \ufffdgap."
    assert tally.counts["records", "kept", "have \ufffd in place of a character"] == 5
    assert "5 records have" in caplog.text


def test_western_letters_and_signs_may_stand_together(read):
    text = "A infecção, “Ärzte”, hyödyttää, 5±1 µg at 37°C–40°C."
    assert read(f'pmid,abstract\n1,"{text}"\n'.encode("cp1252")) == [("1", "", text)]


EMBASE = [("TITLE", "Liver, again"), ("ABSTRACT", "It heals."), ("MEDLINE PMID", "12345")]


@pytest.mark.parametrize(
    "rows", [EMBASE, [row[::-1] for row in EMBASE], [("", *r) for r in EMBASE]]
)
def test_embases_field_names_may_be_in_either_column(read, rows):
    assert read(as_csv(*rows)) == [("12345", "Liver, again", "It heals.")]


def test_a_note_beside_embases_title_is_not_taken_for_more_of_it(read):
    with pytest.raises(InputError, match="more than one cell for the TITLE 'Liver, again'"):
        read(as_csv((*EMBASE[0], "to read"), *EMBASE[1:]))
