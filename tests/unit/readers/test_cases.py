"""Files as people really have them, each standing for a way to lose or garble a record."""

from pathlib import Path

import pytest

import medsift
from medsift.core.errors import InputError

CASES = Path(__file__).parent / "cases"
LIVER = "Hepatic stellate cells drive liver fibrosis in mice."
KIDNEY = "Renal tubular injury precedes kidney failure."
LUNG = "Alveolar macrophages clear surfactant from the lung."
HEART = "Cardiac myocytes depend on fatty acid oxidation."
BOTH = {"31000001": LIVER, "31000002": KIDNEY}
SCALE = "Pain was scored with the Comfort Scale © 2005 at each visit."


def read(names):
    return medsift.read_abstracts(*(CASES / name for name in names.split()))


@pytest.mark.parametrize(
    ("names", "abstracts"),
    {
        "two-sheets.xlsx": BOTH | {"31000003": LUNG},
        "hidden-sheet.xlsx": {"31000001": LIVER},
        "wider-second-header.csv": BOTH,
        "header-with-bom-inside.csv": BOTH,
        "own-ids-a.csv own-ids-b.csv": {"doc0": LIVER, "doc1": KIDNEY}
        | {"own-ids-b:doc0": LUNG, "own-ids-b:doc1": HEART},
        "pandas-default.json": BOTH,
        "nested-abstract.jsonl": {"31000001": f"{LIVER}\n{KIDNEY}"},
        "copyright-sign-inside.csv": {"31000001": f"{SCALE} {LIVER} {KIDNEY}"},
        "not-retracted.csv": {"31000001": LIVER},
        "windows-1252.csv": {"31000001": "Sjögren syndrome alters beta-cells at 37 °C."},
        "excel-unicode.txt": {"31000001": "Sjögren syndrome alters β-cells at 37 °C."},
        "embase-field-per-line.csv": BOTH,
        "books.xml": {"31000009": LIVER},
        **dict.fromkeys(
            [
                "same-paper-pubmed.nbib same-paper-scopus.csv",
                "same-paper-scopus.csv same-paper-pubmed.nbib",
            ],
            BOTH | {"2-s2.0-3": LUNG, "2-s2.0-4": HEART},
        ),
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_paper_is_one_document(names, abstracts):
    found = read(names)
    assert sorted(zip(found.id, found.abstract, strict=True)) == sorted(abstracts.items())


def test_a_pmid_of_zero_is_none():
    found = read("pmid-zero.csv")
    assert list(found.abstract) == [LIVER, KIDNEY, LUNG]
    assert [name[:5] for name in found.id] == ["text-", "text-", "31000"]


def test_embases_fields_give_titles_and_years():
    found = read("embase-field-per-line.csv")
    assert (list(found.title), list(found.year)) == (["Liver", "Kidney"], [2019, 2020])


def test_a_line_break_in_a_bare_cell_is_named():
    with pytest.raises(InputError, match=r"line 3 .*line break"):
        read("unquoted-newline.tsv")
