import pytest

import medsift
from medsift.core.errors import InputError
from medsift.io.readers.abstracts import read_abstracts
from medsift.io.readers.mesh import read_mesh


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("arabidopsis/abstracts.tsv.gz", 26_795),
        ("medline/NLMgene_Test.PubTator", 100),
        ("medline/book_20301577.xml", 1),
        ("medline/pmc_medlars.txt", 5),
        ("medline/pubmed-balloongui-set.nbib", 75),
        ("medline/pubmed_result2.txt", 4),
        ("medline/pubmedsample18n0001.xml.gz", 177),
    ],
)
def test_every_record_is_read_as_plain_text(real_data, name, count):
    records = list(read_abstracts(real_data / name))
    texts = [record.title + record.abstract for record in records]
    assert len(records) == count
    assert all(texts)
    assert all(record.id.isdecimal() for record in records)
    assert not [text for text in texts if "</" in text.replace("</=", "") or "RESULTS: " in text]


# Papers, and how many have an abstract, as rispy, pandas and grep count them. Most have 10 and 8.
EXPORTS = {
    "baseline citavi refworks.tsv": (100, 98),
    "cinahl.csv eric psychInfo scopus": (10, 10),
    "cinahl.ris openalex": (9, 9),
    "cochrane": (3, 3),
    "eppireviewer.xlsx googlescholar pubmed.csv": (10, 0),
    "mdpi": (11, 11),
    "pubmed.ris": (50, 49),
    "webofscience": (10, 7),
}


def test_every_export_gives_all_its_papers(real_data):
    files = sorted((real_data / "exports").iterdir())
    assert len(files) == 43
    for file in files:
        counts = (n for names, n in EXPORTS.items() if file.name.startswith(tuple(names.split())))
        papers = medsift.read_abstracts(file)
        assert (len(papers), sum(papers.abstract != "")) == next(counts, (10, 8)), file.name
        assert all(papers.title), file.name
        assert papers.year.notna().all() or file.stem == "abstrackr"  # It exports no year.
        assert not papers.id.str.startswith("text-").any() or file.stem == "googlescholar"
        assert not papers.abstract.str.contains("©|Copyright|ABSTRACT FROM").any(), file.name


@pytest.mark.parametrize("order", [1, -1])
def test_three_exports_of_the_same_papers(real_data, order):
    files = [
        real_data / "exports" / name for name in ("baseline.csv", "baseline.ris", "citavi.ris")
    ]
    merged = medsift.read_abstracts(files[::order])
    assert sorted(merged.id) == sorted(medsift.read_abstracts(files[0]).id)


def test_an_html_reply_is_refused(real_data):
    with pytest.raises(InputError, match="HTML page"):
        list(read_abstracts(real_data / "medline/pubmed3.html"))


@pytest.mark.parametrize(
    ("name", "count"),
    [("desc-excerpt.xml", 43), ("d-excerpt.bin", 11), ("mtrees2022.bin.gz", 30_192)],
)
def test_nlms_mesh_formats(real_data, name, count):
    descriptors = {row["heading"]: row for row in read_mesh(real_data / "mesh" / name).to_pylist()}
    assert len(descriptors) == count
    assert any(number.startswith("D03.") for number in descriptors["Calcimycin"]["tree_numbers"])
