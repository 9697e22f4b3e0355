"""Writes invented abstracts in NLM's formats."""

import textwrap


def article(pmid, title="A title.", abstract="", version=1, inside="", after="", date=""):
    """A PubmedArticle. `abstract` is XML, wrapped in AbstractText unless it already is."""
    if abstract and not abstract.startswith("<AbstractText"):
        abstract = f"<AbstractText>{abstract}</AbstractText>"
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue></Journal>"
        f"<ArticleTitle>{title}</ArticleTitle>"
        + (f"<Abstract>{abstract}</Abstract>" if abstract else "")
        + f"{inside}</Article>{after}</MedlineCitation>"
        "<PubmedData><PublicationStatus>ppublish</PublicationStatus></PubmedData></PubmedArticle>\n"
    )


def deletion(*pmids):
    listed = "".join(f'<PMID Version="1">{pmid}</PMID>' for pmid in pmids)
    return f"<DeleteCitation>{listed}</DeleteCitation>\n"


def article_set(*records):
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">\n'
        f"<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>\n"
    )


def medline_record(*fields):
    """MEDLINE text for (tag, value) pairs, wrapped as PubMed wraps it."""
    wrapper = textwrap.TextWrapper(
        80, subsequent_indent=" " * 6, break_on_hyphens=False, break_long_words=False
    )
    return "".join(wrapper.fill(f"{tag:4}- {value}") + "\n" for tag, value in fields) + "\n"


def plain(records):
    """What a reader's records say, as tuples without the empty fields at their end."""
    rows = [[*record[:4], tuple(record.mesh)] for record in records]
    for row in rows:
        while not row[-1]:
            row.pop()
    return list(map(tuple, rows))
