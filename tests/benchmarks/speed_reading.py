"""Reading PubMed XML on one core, beside pubmed_parser, which also reads authors and references."""

from benchmarks.inputs import nlm_files
from benchmarks.timing import seconds
from medsift.io.readers.abstracts import read_abstracts


def _row(path):
    from pubmed_parser import parse_medline_xml

    ours = seconds(lambda: list(read_abstracts(path)))
    peer = seconds(lambda: list(parse_medline_xml(str(path))))
    return {
        "input": path.name,
        "records": sum(not record.deletion for record in read_abstracts(path)),
        "medsift seconds": ours,
        "pubmed_parser seconds": peer,
        "ratio": round(peer / ours, 1),
    }


def measure(data):
    return [_row(path) for path in (data / "medline/pubmedsample18n0001.xml.gz", *nlm_files())]
