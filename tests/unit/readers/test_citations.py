import pytest

from medsift.core.errors import InputError
from medsift.io.readers.abstracts import read_abstracts

FIRST = ("31000001", "Ca2+ waves in β cells", "Waves spread.\nMüller cells slowed by 5%.", 2019)
SECOND = ("10.1000/b_2", "A second paper", "", 2020)
EXPORTS = {
    "ris": """Record #1 of 2
Provider: A database

TY  - JOUR
T1  - Ca<sup>2+</sup> waves
in β cells
Y1  - 2019/04/03/
DB  - Scopus
C2  - 31000001
AB  - AIM: Waves spread.
   RESULTS: Müller cells slowed by 5%. [ABSTRACT FROM AUTHOR]
AB  - Copyright of A Journal is the property of A Press and its content may not be copied.
ER  -\x20
2.
\ufeffTY  - JOUR
TI  - A second paper
PY  - 2020
C2  - 3553406
N2  -\x20
DO  - https://doi.org/10.1000/b_2
ER  -
""",
    "web of science": """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Doe, J
   Roe, R
TI Ca2+ waves
   in β cells
AB Waves spread.
   Müller cells slowed by 5%. (C) 2019 A Press. All rights reserved.
PY 2019
PM 31000001
UT WOS:1
ER

PT J
TI A second paper
EA JAN 2020
DI 10.1000/b_2
UT WOS:2
ER

EF""",
    "endnote": """%0 Journal Article
%T Ca2+ waves in β cells
%D 2019
%M 31000001
%X Waves spread.

Müller cells slowed by 5%.
%W NLM

%0 Journal Article
%T A second paper
%D 2020
%M 176404503
%R 10.1000/b_2
""",
    "bibtex": r"""Scopus
EXPORT DATE: 1 May 2024

@ARTICLE{Doe2019,
  Title = {{Ca$^{2+}$} waves in $\beta$ \emph{cells}},
  abstract = "AIM: Waves spread. RESULTS: M{\"u}ller
     cells slowed by 5%.",
  year = 2019, note = {a}, note = {b},
  pmid = {31000001}
}
@comment{Nothing}
@article{
  title = {A second {paper}}, date = {2020-01-02}, doi = {10.1000/b\_2},
}
""",
}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "export.txt"
        path.write_text(content, encoding)
        return [record[:4] for record in read_abstracts(path)]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_gives_the_same_records(read, name, newline, encoding):
    assert read(EXPORTS[name].replace("\n", newline), encoding) == [FIRST, SECOND]


@pytest.mark.parametrize("name", EXPORTS)
def test_exports_joined_into_one_file(read, name):
    assert read(f"{EXPORTS[name]}\n{EXPORTS[name]}") == [FIRST, SECOND] * 2


@pytest.mark.parametrize(
    ("lines", "identifier"),
    [
        ("DB  - Embase\nC5  - 31000001", "31000001"),
        ("DB  - Ovid MEDLINE(R)\nID  - 31000001\nDO  - 10.1/a", "31000001"),
        ("DP  - NLM\nAN  - 31000001\nC2  - 3553406\nDO  - 10.1/a", "31000001"),
        ("C3  - PUBMED 31000001,EMBASE 643589775", "31000001"),
        ("L2  - https://pubmed.ncbi.nlm.nih.gov/31000001/", "31000001"),
        ("N1  - Comment in: A Journal; PMID: 31000002\nAN  - WOS:1", "WOS:1"),
        ("AN  - 176404503\nUR  - http://dx.doi.org/10.1/a", "10.1/a"),
    ],
)
def test_where_each_database_keeps_the_pmid(read, lines, identifier):
    assert read(f"TY  - JOUR\nTI  - A title\n{lines}\nER  - \n")[0][0] == identifier


def test_ris_without_end_lines_loses_nothing(read, caplog):
    found = read("TY  - JOUR\nAB  - Odds rose (95%\nCI - 1 to 2).\nTY  - JOUR\nAB  - Two.")
    assert [record[2] for record in found] == ["Odds rose (95% CI - 1 to 2).", "Two."]
    assert "may be cut off" in caplog.text


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"p \textless{} 0.05 in R&D, at ~5 and $9", "p < 0.05 in R&D, at ~5 and $9"),
        (r"H$_2$O in 5\% of {[}18F]", "H2O in 5% of [18F]"),
        ("It cost $5 or $6.", "It cost $5 or $6."),
    ],
)
def test_latex_among_plain_text(read, written, plain):
    assert read(f"@article{{a, abstract = {{{written}}}}}")[0][2] == plain


def test_broken_bibtex_is_named(read):
    with pytest.raises(InputError, match="entry at line 2"):
        read("@article{a, title={A}}\n@article{b, title={Un{closed}\n@article{c, title={C}}")
