import gzip

import pyarrow.parquet as pq
import pytest

from medsift.core.accounting import Tally
from medsift.core.bundled import BUNDLED_MESH
from medsift.core.errors import InputError
from medsift.io.readers.mesh import SCHEMA, descriptors_only, read_mesh

EXPECTED = [
    {
        "id": "D000000001",
        "heading": "Glands, Test",
        "entry_terms": ["Test Gland", "Organ & Duct"],
        "tree_numbers": ["A01.236", "A10.336.532"],
    },
    {"id": "D000002", "heading": "Rootless", "entry_terms": [], "tree_numbers": []},
]
XML = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "descriptors.dtd">
<DescriptorRecordSet LanguageCode = "eng">
<DescriptorRecord><DescriptorUI>D000000001</DescriptorUI>
 <DescriptorName><String>Glands, Test</String></DescriptorName>
 <SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo><DescriptorUI>D9</DescriptorUI>
  <DescriptorName><String>Other</String></DescriptorName>
 </DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
 <TreeNumberList><TreeNumber>A10.336.532</TreeNumber><TreeNumber>A01.236</TreeNumber>
 </TreeNumberList>
 <ConceptList><Concept><TermList><Term><String>Glands, Test</String></Term>
  <Term><String>Test Gland</String></Term></TermList></Concept>
  <Concept><TermList><Term><String>Organ &amp; Duct</String></Term></TermList></Concept>
 </ConceptList></DescriptorRecord>
<DescriptorRecord><DescriptorUI>D000002</DescriptorUI>
 <DescriptorName><String>Rootless</String></DescriptorName></DescriptorRecord>
</DescriptorRecordSet>"""
ASCII = (
    "*NEWRECORD\nRECTYPE = D\nMH = Glands, Test\nPRINT ENTRY = Test Gland|T023|NON\n"
    "ENTRY = Organ & Duct\nMN = A01.236\nMN = A10.336.532\nUI = D000000001\n\n"
    "*NEWRECORD\nRECTYPE = D\nMH = Rootless\nUI = D000002\n"
)
TABLE = (
    "descriptor_id\theading\tentry_terms\ttree_numbers\nD000002\tRootless\t\t\n"
    "D000000001\tGlands, Test\tTest Gland|Organ & Duct\tA01.236|A10.336.532\n"
)
ROW_PER_NUMBER = (
    'UI,Name,Synonym,Tree Number\nD000000001,"Glands, Test",Test Gland,A01.236\n'
    'D000000001,"Glands, Test",Organ & Duct,A10.336.532\nD000002,Rootless,,NA\n'
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "mesh").write_bytes(gzip.compress(content.encode()))
        return read_mesh(tmp_path / "mesh").select(list(EXPECTED[0])).to_pylist()

    return read


@pytest.mark.parametrize("content", [XML, ASCII, TABLE, ROW_PER_NUMBER], ids=lambda text: text[:5])
def test_every_format_reads_the_same(read, content):
    assert read(content) == EXPECTED


def test_a_tree_file_has_headings_for_ids(read):
    rows = read("Glands, Test; A01.236;\nGlands,\xa0Test;A10.336.532\n\n")
    assert rows == [EXPECTED[0] | {"id": "Glands, Test", "entry_terms": []}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (XML[:-60], "cut off"),
        (ASCII[:-15], "cut off"),
        ("<html><body>Not found</body></html>", "HTML page"),
        ("<QualifierRecordSet></QualifierRecordSet>", "not of MeSH descriptors"),
        ("*NEWRECORD\nRECTYPE = Q\nSH = blood\n", "not descriptors"),
        ("heading,tree_numbers\n", "no MeSH descriptors"),
        ("heading,tree_numbers\nLiver,D008099\n", "tree number 'D008099'"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_mesh_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_bundled_mesh_is_whole_and_credited():
    table = pq.ParquetFile(BUNDLED_MESH).read()
    assert table.schema == SCHEMA
    assert len(set(table["id"].to_pylist())) == len(table) == 30_764
    assert b"National Library of Medicine" in table.schema.metadata[b"credit"]


SUPPLEMENTARY = """<?xml version="1.0"?>
<SupplementalRecordSet LanguageCode = "eng"><SupplementalRecord SCRClass = "3">
 <SupplementalRecordUI>C000002</SupplementalRecordUI>
 <SupplementalRecordName><String>Zorb syndrome</String></SupplementalRecordName>
 <HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D000002</DescriptorUI>
  <DescriptorName><String>Rootless</String></DescriptorName></DescriptorReferredTo>
 </HeadingMappedTo></HeadingMappedToList>
 <ConceptList><Concept PreferredConceptYN="Y"><ConceptUI>M1</ConceptUI>
  <TermList><Term><String>Zorb syndrome</String></Term></TermList></Concept>
  <Concept><ConceptUI>M2</ConceptUI><TermList><Term><String>Zorbism</String></Term></TermList>
 </Concept></ConceptList></SupplementalRecord></SupplementalRecordSet>"""


def test_several_files_are_joined_and_every_record_is_counted(tmp_path):
    contents = [SUPPLEMENTARY, XML, TABLE + "D7\t\tNameless\tA01\n"]
    for number, content in enumerate(contents):
        (tmp_path / str(number)).write_text(content)
    tally = Tally("")
    table = read_mesh(*sorted(tmp_path.iterdir()), tally=tally)
    assert table.to_pylist()[0] == {
        "id": "C000002",
        "heading": "Zorb syndrome",
        "entry_terms": ["Zorbism"],
        "tree_numbers": [],
        "concept": "M1",
        "entry_concepts": ["M2"],
        "mapped_to": ["D000002"],
        "type": "disease",
    }
    assert descriptors_only(table).select(list(EXPECTED[0])).to_pylist() == EXPECTED
    assert {key[1:]: count for key, count in tally.counts.items()} == {
        ("read", ""): 6,
        ("kept", ""): 1,
        ("kept", "supplementary"): 1,
        ("kept", "no tree number"): 1,
        ("dropped", "merged with another of the same id"): 2,
        ("dropped", "no heading"): 1,
    }
