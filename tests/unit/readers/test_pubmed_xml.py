import gzip

import pytest

from medsift.core.errors import InputError
from medsift.io.readers import abstracts, files, pubmed_xml, xml
from medsift.io.readers.abstracts import read_abstracts
from support.medline import article, article_set, deletion, plain

AUTHORS = '<AuthorList CompleteYN="Y"><Author><LastName>Doe</LastName></Author></AuthorList>'
RETRACTED = (
    "<PublicationTypeList><PublicationType>Retracted Publication</PublicationType>"
    "</PublicationTypeList>"
)


@pytest.fixture
def read(tmp_path):
    def read(content, workers=1):
        path = tmp_path / "download"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_abstracts(path, workers))

    return read


def link(kind):
    return (
        f'<CommentsCorrectionsList><CommentsCorrections RefType="{kind}">'
        '<PMID Version="1">99</PMID></CommentsCorrections></CommentsCorrectionsList>'
    )


def test_inline_markup_and_formulas(read):
    formula = "<mml:math><mml:msub><mml:mi>T</mml:mi>\n <mml:mn>2</mml:mn></mml:msub></mml:math>"
    abstract = f"<i>A</i> <b>b</b> {formula} rose (p &lt; 0.05)."
    (record,) = read(article_set(article(1, "Ca<sup>2+</sup> flux", abstract)))
    assert (record.title, record.abstract) == ("Ca2+ flux", "A b T2 rose (p < 0.05).")


def test_sections_keep_their_order_without_labels_copyright_or_translations(read):
    sections = (
        '<AbstractText Label="Odd label">First</AbstractText><AbstractText Label="EMPTY"/>'
        '<AbstractText Label="RESULTS">second\n   line.</AbstractText>'
        "<CopyrightInformation>Some Press</CopyrightInformation>"
    )
    other = '<OtherAbstract Language="spa"><AbstractText>Primero</AbstractText></OtherAbstract>'
    (record,) = read(article_set(article(1, abstract=sections, after=other)))
    assert record.abstract == "First\nsecond line."


def test_a_cited_pmid_is_no_document_and_a_title_alone_is(read):
    date = "<MedlineDate>Winter 1998-1999</MedlineDate>"
    records = read(article_set(article(1, after=link("CommentIn"), date=date)))
    assert plain(records) == [("1", "A title.", "", 1998)]


@pytest.mark.parametrize(
    ("chapter", "title"), [("<ArticleTitle>Chapter</ArticleTitle>", "Chapter"), ("", "Book")]
)
def test_book(read, chapter, title):
    book = (
        "<PubmedBookArticle><BookDocument><PMID>5</PMID><Book><BookTitle>Book</BookTitle>"
        f"<PubDate><Year>1993</Year></PubDate>{AUTHORS}</Book>{chapter}"
        "<Abstract><AbstractText>Text.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"
    )
    first, second = read(article_set(book, article(6, inside=AUTHORS)))
    assert (first[:4], second.id) == (("5", title, "Text.", 1993), "6")


def test_versions_retractions_and_deletions_are_marked(read):
    records = read(
        article_set(
            article(1, version=2, inside=AUTHORS + RETRACTED),
            article(2, after=link("RetractionIn")),
            article(3, after=link("RetractionOf")),
            article(6, after=link("RetractedandRepublishedIn")),
            deletion(4, 5),
        )
    )
    assert [record.retracted for record in records[:4]] == [True, True, False, True]
    assert records[0].version == 2
    assert [(record.pmid, record.deletion) for record in records[4:]] == [(4, True), (5, True)]


@pytest.mark.parametrize(
    "inside",
    [
        "<AuthorList/>" + RETRACTED + AUTHORS,
        "<!-- <AuthorList> -->" + RETRACTED + AUTHORS,
        "<Note><![CDATA[<AuthorList>]]></Note>" + RETRACTED + AUTHORS,
    ],
)
def test_skipping_authors_loses_nothing_else(read, inside):
    (record,) = read(article(1, inside=inside))
    assert record.retracted


@pytest.mark.parametrize(("block", "workers"), [(7, 1), (900, 1), (900, 2)])
def test_blocks_and_cores_do_not_change_the_records(read, monkeypatch, block, workers):
    content = article_set(*(article(n, f"Title {n} β", inside=AUTHORS) for n in range(20)))
    monkeypatch.setattr(xml, "BLOCK_BYTES", block)
    monkeypatch.setattr(abstracts, "_WORTH_A_POOL", 0)
    assert plain(read(content, workers)) == [(str(n), f"Title {n} β") for n in range(20)]


def test_skimming_changes_no_record(read, monkeypatch):
    cited = '<ReferenceList><Reference><ArticleId IdType="doi">10.1/cited</ArticleId></Reference>'
    own = '<ArticleIdList><ArticleId IdType="doi">10.1/own</ArticleId></ArticleIdList>'
    heading = '<MeshHeading><DescriptorName UI="D1">R &amp; D</DescriptorName></MeshHeading>'
    content = article_set(
        article(1, " ", inside="<VernacularTitle>Leber</VernacularTitle>" + AUTHORS),
        article(2, abstract="<i>A</i> &lt;", after=f"<MeshHeadingList>{heading}</MeshHeadingList>"),
        article(3, version=2).replace("</PubmedData>", f"{own}</PubmedData>"),
        article(4, inside='<ELocationID EIdType="doi">10.1/early</ELocationID>'),
        article(5, abstract='<AbstractText Label="A"/><AbstractText>B</AbstractText>'),
    ).replace("</PubmedData>", f"{cited}</ReferenceList></PubmedData>")
    skimmed = read(content := content.replace("<PubDate>", "<PubDate><Year>2020</Year>"))
    assert [record.doi for record in skimmed] == ["", "", "10.1/own", "10.1/early", ""]
    assert (skimmed[0].title, skimmed[1].mesh) == ("Leber", ["R & D"])
    monkeypatch.setattr(pubmed_xml, "_skim", lambda *_: None)
    assert read(content) == skimmed


def test_replies_appended_to_one_file(read):
    records = read(article_set(article(1)) + article_set() + article_set(article(2)))
    assert [record.id for record in records] == ["1", "2"]


def test_declared_encoding(read):
    content = article_set(article(1, "Müller")).replace("utf-8", "ISO-8859-1")
    assert read(content.encode("latin-1"))[0].title == "Müller"


def test_the_dtd_is_not_read(read, tmp_path):
    dtd = tmp_path / "own.dtd"
    dtd.write_text('<!ENTITY word "expanded">')
    with pytest.raises(InputError, match="Entity 'word' not defined"):
        read(article_set(article(1, "&word;")).replace("pubmed.dtd", dtd.as_uri()))


WHOLE = article_set(article(1), article(2))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (WHOLE[:-40], "cut off"),
        (WHOLE.removesuffix("</PubmedArticleSet>\n"), "cut off"),
        (WHOLE[:50], "cut off"),
        (WHOLE[:-50] + WHOLE, "cut off"),
        (gzip.compress(WHOLE.encode())[:-20], "gzip file that is cut off"),
        (WHOLE.replace('.dtd"', '.dtd" [<!ENTITY a "b">]'), "entities"),
        (article_set(article(1, "<i>" * 300 + "</i>" * 300)), "depth"),
        (article_set(article("")), "no PMID"),
        (article_set("<ERROR>Try later</ERROR>"), "<ERROR>.*Try later"),
    ],
    ids=lambda value: value[-15:] if isinstance(value, str) else None,
)
def test_damaged_xml_is_named(read, content, message):
    with pytest.raises(InputError, match=f"download: .*{message}"):
        read(content)


def test_an_endless_record_is_refused(read):
    with pytest.raises(InputError, match="a record of more than"):
        read(b"<PubmedArticleSet><PubmedArticle>" + b"a" * files.MAX_RECORD)
