import pytest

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
