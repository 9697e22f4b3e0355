import csv
import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from medsift.core.errors import InputError
from medsift.io.readers import files
from medsift.io.readers.columns import Columns
from medsift.io.readers.delimited import split_rows
from medsift.io.readers.tables import read_rows

GENES = Columns({"gene": ("locus",), "name": ("symbol",), "note": ()}, required=("gene", "name"))
ROWS = [["1", "NA", ""], ["2", "NULL", ""]]


@pytest.fixture
def read(tmp_path):
    def read(content, columns=GENES):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, columns))

    return read


@pytest.mark.parametrize(
    "content",
    [
        "gene\tname\n1\tNA\n2\tNULL\n",
        "gene\tname\r1\tNA\r2\tNULL",
        "\ufeffLocus,SYMBOL\r\n1,NA\r\n2,NULL\r\n",
        'sep=;\n"Symbol";"Extra";"Locus"\n"NA";"x";"1"\n"NULL";"y";"2"\n',
        "My genes\n\n#gene | name\n1 | NA\n|\n# A comment\n2 | NULL\n\n",
        "gene,name\n1,NA,,\ngene,name\n2,NULL\n",
        '# Exported\n{"gene": 1, "name": "NA"}\n\n{"Symbol": "NULL", "gene": 2.0, "note": NaN}\n',
        '[\n {"gene": 1, "name": "NA"},\n {"gene": 2, "name": "NULL", "note": null}\n]',
        gzip.compress(b"gene\tname\n1\tNA\n") + gzip.compress(b"2\tNULL\n"),
    ],
)
def test_every_way_of_saving_reads_the_same(read, content):
    assert read(content) == ROWS


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_workbook_with_a_cover_sheet_and_a_title(read, pack):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet().write_row(0, 0, ["About", "this file"])
        sheet = book.add_worksheet()
        for number, row in enumerate([["Genes"], [], ["gene", "name"], [1, "NA"], [2, "NULL"]]):
            sheet.write_row(number, 1, row)
    assert read(pack(file.getvalue())) == ROWS


def test_a_table_that_goes_on_over_several_sheets(read):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for header, row in [(["gene", "name"], [1, "NA"]), (["name", "gene"], ["NULL", 2])]:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, header)
            sheet.write_row(1, 0, row)
    assert read(file.getvalue()) == ROWS


def test_a_remark_in_a_header_counts_only_to_tell_columns_apart(read):
    assert read("gene (old),gene,name (English)\n0,1,a\n") == [["1", "a", ""]]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_with_numbers_nulls_and_lists(read, pack):
    file = io.BytesIO()
    pq.write_table(pa.table({"locus": [1, 2], "name": [["a", "b"], None]}), file)
    assert read(pack(file.getvalue())) == [["1", "a|b", ""], ["2", "", ""]]


def test_a_header_alone_gives_no_rows(read):
    assert read("gene,name\n") == []


def test_stray_bytes_are_windows_1252(read):
    assert read(b"gene\tname\n1\ta\xe9b\n") == [["1", "aéb", ""]]


def test_a_pasted_no_break_space_is_a_space(read):
    assert read("gene,name\n1\xa0,a\xa0b\n") == [["1", "a b", ""]]


def test_a_quote_in_tab_separated_text_swallows_no_row(read):
    names = ['"Open only', '"Both" ends', "plain", 'closing only"', '"Last']
    lines = [f"{number}\t{name}\n" for number, name in enumerate(names)]
    assert [row[1] for row in read("gene\tname\n" + "".join(lines))] == names


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('a",;\n'), min_size=3, max_size=3), max_size=4),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_spreadsheets_quoting_is_undone(rows, separator, quoting):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator="\n").writerows(rows)
    file.seek(0)
    assert list(split_rows(file, separator, 3)) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "is empty"),
        ("gene\talias\n1\ta\n", "no column for name.*'alias'.*symbol"),
        ('{"gene": 1}\n', "no column for name"),
        ("gene,name\n1,a\n2,b,c\n", "row 3 has 3 cells"),
        ('gene,name\n1,"never closed\n2,b\n', "stray double quote"),
        ('{"gene": 1, "name": "a"}\n{"gene": 2, "na', "line 2"),
        ('{"gene": 1, "name": ' + "[" * 900 + "]" * 900 + "}", "nested"),
        ("gene\tname\n".encode("utf-16-le"), "UTF-16.*Save it as UTF-8"),
        (gzip.compress(b"gene\tname\n" * 99)[:-9], "gzip file that is cut off"),
        (b"PAR1 and no more", "Parquet file that is cut off"),
        (b"PK\x03\x04 and no more", "zip archive"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_bad_tables_are_named(read, content, message):
    with pytest.raises(InputError, match=f"table: .*{message}"):
        read(content)


def test_an_endless_line_is_refused(read):
    with pytest.raises(InputError, match="a line of more than 16,000,000"):
        read(b"gene\tname\n1\t" + b"a" * files.MAX_RECORD)
