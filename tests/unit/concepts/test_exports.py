from io import BytesIO, StringIO

import pyarrow as pa
import pytest
from bioc import biocxml, pubtator

from medsift.io.annotated_text import write_bioc, write_pubtator
from medsift.text.spans import SCHEMA

DOCUMENTS = {
    "id": ["1", "a|b <c>", "3"],
    "title": ["TNF-α & <pain>", "", "Only a title"],
    "abstract": ["First\nsection\x0b with\tasthma.", "Asthma | 𝛼 pain", ""],
}
SPANS = [
    ("1", 0, 5, "TNF-α", "concept", "D014409", "protein"),
    ("1", 0, 5, "TNF-α", "gene", "7124", "gene"),
    ("1", 9, 13, "pain", "term", "pain", ""),
    ("1", 35, 41, "asthma", "concept", "D001249", "disease"),
    ("a|b <c>", 12, 16, "pain", "concept", "D010146", "disease"),
]
EXPECTED = [
    [("TNF-α", "Protein", "D014409"), ("TNF-α", "Gene", "7124"), ("asthma", "Disease", "D001249")],
    [("pain", "Disease", "D010146")],
    [],
]


@pytest.fixture
def written():
    def written(write):
        file = BytesIO()
        write(
            [(pa.record_batch(DOCUMENTS), pa.table(list(zip(*SPANS, strict=True)), SCHEMA))], file
        )
        return file.getvalue().decode()

    return written


def test_pubtator_reads_back(written):
    documents = pubtator.load(StringIO(written(write_pubtator)))
    assert [[(it.text, it.type, it.id) for it in doc.annotations] for doc in documents] == EXPECTED
    first = documents[0]
    assert [first.text[it.start : it.end] for it in first.annotations] == ["TNF-α"] * 2 + ["asthma"]


def test_bioc_reads_back(written):
    documents = biocxml.loads(written(write_bioc)).documents
    assert [document.id for document in documents] == DOCUMENTS["id"]
    for document, expected in zip(documents, EXPECTED, strict=True):
        found = [
            (
                passage.text[it.total_span.offset - passage.offset :][: it.total_span.length],
                it.infons["type"],
                it.infons["identifier"],
            )
            for passage in document.passages
            for it in passage.annotations
        ]
        assert found == expected
