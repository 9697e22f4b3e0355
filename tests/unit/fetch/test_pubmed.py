import gzip
import logging
import random
import traceback
from itertools import pairwise

import pyarrow.parquet as pq
import pytest
from lxml import etree

from medsift.core.errors import InputError
from medsift.io.fetch.pubmed import PAGE
from medsift.jobs.fetch import search_pubmed
from support.medline import article

KEY = "0123made0up0key"
SEARCH, FETCH = "/esearch.fcgi", "/efetch.fcgi"


@pytest.fixture
def search(server, tmp_path, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", KEY)

    def search(query="yeast", attempts=3):
        paths = [tmp_path / name for name in ("records.xml.gz", "pmids.txt", "tally.parquet")]
        fetch = {"eutils": server.url, "email": "a@example.org", "pause": 0, "attempts": attempts}
        search_pubmed(f"pubmed:{query}", *paths, fetch)
        root = etree.fromstring(gzip.decompress(paths[0].read_bytes()))
        return [int(pmid.text) for pmid in root.iter("PMID")]

    return search


def stock(server, count):
    pmids = sorted(random.Random(0).sample(range(1, 41_000_000), count))
    server.records = {pmid: article(pmid, "NF-κB", "p &lt; 0.05") for pmid in pmids}
    return pmids


def shortest_gap(server):
    return min(later[0] - earlier[0] for earlier, later in pairwise(server.requests))


def test_25000_hits_arrive_whole_despite_every_fault(server, search, tmp_path, caplog):
    pmids = stock(server, 25_000)
    faults = [429, 400, 502, "html", "error with status 200", "dropped connection", "cut off"]
    for path in (SEARCH, FETCH):
        server.faults[path] += [step for f in [*faults, "one record short"] for step in (f, None)]
    caplog.set_level(logging.DEBUG)

    assert search("yeast OR cerevisiae") == pmids
    assert (tmp_path / "pmids.txt").read_text().split() == list(map(str, pmids))
    assert not server.faults[SEARCH] + server.faults[FETCH]
    assert shortest_gap(server) >= 1 / 10
    assert {(f["tool"], f["email"], f["api_key"]) for *_, f in server.requests} == {
        ("medsift", "a@example.org", KEY)
    }
    assert "status 429" in caplog.text
    assert KEY not in caplog.text


def test_without_a_key_the_rate_is_lower(server, search, monkeypatch):
    monkeypatch.delenv("NCBI_API_KEY")
    assert stock(server, 3) == search()
    assert shortest_gap(server) >= 1 / 3
    assert "api_key" not in server.forms(SEARCH)[0]


def test_an_interrupted_search_resumes_with_its_first_hits(server, search, tmp_path):
    pmids = stock(server, 3 * PAGE)
    server.faults[FETCH] += [None, None, 429, 429, 429]
    with pytest.raises(InputError, match=r"failed 3 times.*429") as caught:
        search()
    assert KEY not in "".join(traceback.format_exception(caught.value))
    assert not (tmp_path / "records.xml.gz").exists()

    server.requests.clear()
    server.records[0] = article(0, "Published since", "")
    assert search() == pmids
    assert [path for _, path, _ in server.requests] == [FETCH]
    assert not (tmp_path / "unfinished").exists()


def test_a_withdrawn_record_is_counted(server, search, tmp_path):
    first, *rest = stock(server, 4)
    server.records[first] = None
    assert search() == rest
    tally = pq.read_table(tmp_path / "tally.parquet").to_pylist()
    assert {row["outcome"]: row["count"] for row in tally} == {"read": 4, "kept": 3, "dropped": 1}


def test_a_search_with_no_hits_is_an_error(search):
    with pytest.raises(InputError, match="pubmed:yaest: no record matches"):
        search("yaest")


def test_a_server_that_ignores_ranges_is_noticed(server, search, monkeypatch):
    stock(server, 10_000)
    everything = server.esearch({"term": "yeast", "retmax": 9999})
    monkeypatch.setattr(server, "esearch", lambda form: everything)
    with pytest.raises(InputError, match="ignores the range"):
        search()


def test_what_pubmed_left_out_of_a_query_is_a_warning(server, search, caplog):
    stock(server, 2)
    server.warnings = (
        "<ErrorList><PhraseNotFound>yeest</PhraseNotFound></ErrorList><WarningList>"
        '<PhraseIgnored>of</PhraseIgnored><QuotedPhraseNotFound>"bud nek"</QuotedPhraseNotFound>'
        "</WarningList>"
    )
    search()
    assert [line.partition("PubMed ")[2] for line in caplog.messages] == [
        "did not find: yeest",
        "ignored: of",
        'did not find the quoted phrase: "bud nek"',
    ]
