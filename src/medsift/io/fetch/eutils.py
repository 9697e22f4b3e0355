"""A client for NCBI's E-utilities that keeps to their rate limit and distrusts their replies."""

import logging
import os
import time
from collections.abc import Callable, Sequence

import requests
from lxml import etree

from medsift.core.errors import InputError
from medsift.io.fetch.retry import TEMPORARY_STATUSES, TIMEOUT, TemporaryError, with_retries
from medsift.io.fetch.settings import FetchSettings

SEARCH_CAP = 9_999  # PubMed lists no more for one search, however it is paged.
LAST_PMID = 2**30

_WARNINGS = {
    "PhraseIgnored": "ignored",
    "PhraseNotFound": "did not find",
    "QuotedPhraseNotFound": "did not find the quoted phrase",
    "FieldNotFound": "has no such field",
}


class EUtilities:
    """One PubMed search. The API key travels only in POST bodies, so no address holds it."""

    def __init__(self, query: str, settings: FetchSettings) -> None:
        self.query, self.source, self.settings = query, f"pubmed:{query}", settings
        self._key = os.environ.get("NCBI_API_KEY", "").strip() or None
        self._interval = 1 / 10 if self._key else 1 / 3
        self._ready_at = 0.0
        self._session = requests.Session()

    def search(self) -> list[int]:
        """Every PMID that matches, in ascending order."""
        count, pmids = self._esearch(self.query, warn=True)
        if count > SEARCH_CAP:
            pmids = self._search_between(1, LAST_PMID)
        # PubMed changes while it is searched, but only by a few records.
        if len(pmids) < 0.99 * count:
            problem = f"PubMed counts {count:,} records but lists {len(pmids):,}"
            raise InputError(
                self.source, problem, "Check the query's brackets, or split it by year"
            )
        return sorted(set(pmids))

    def fetch(self, pmids: Sequence[int]) -> dict[int, bytes]:
        """The XML of each record that PubMed still has."""
        ids = ",".join(map(str, pmids))
        reply = self._call("efetch", lambda root: root.tag == "PubmedArticleSet", id=ids)
        return {
            int(pmid): etree.tostring(record, encoding="utf-8", with_tail=False)
            for record in reply.iterchildren("PubmedArticle", "PubmedBookArticle")
            if (pmid := record.findtext("*/PMID"))
        }

    def _search_between(self, low: int, high: int) -> list[int]:
        """Halve the range of PMIDs until each part is under the cap."""
        count, pmids = self._esearch(f"({self.query}) AND {low}:{high}[UID]")
        if count <= SEARCH_CAP:
            return pmids
        if count > high - low + 1:
            problem = "PubMed ignores the range of PMIDs added to it"
            raise InputError(self.source, problem, "Check the query's brackets and quotes")
        middle = (low + high) // 2
        return self._search_between(low, middle) + self._search_between(middle + 1, high)

    def _esearch(self, term: str, warn: bool = False) -> tuple[int, list[int]]:
        reply = self._call("esearch", _lists_all_it_can, term=term, retmax=str(SEARCH_CAP))
        count = int(reply.findtext("Count", ""))
        logging.info("%d hits for %s", count, reply.findtext("QueryTranslation", term))
        for part in reply.xpath("ErrorList/* | WarningList/*") if warn else ():
            if part.text != "No items found." and "cannot be larger" not in (part.text or ""):
                said = _WARNINGS.get(part.tag, "says of the query")
                logging.warning("%s: PubMed %s: %s", self.source, said, part.text)
        return count, [int(pmid.text or "") for pmid in reply.iterfind("IdList/Id")]

    def _call(
        self, utility: str, is_whole: Callable[[etree._Element], bool], **fields: str
    ) -> etree._Element:
        def attempt() -> etree._Element:
            root = self._parse(self._post(utility, fields))
            if not is_whole(root):
                raise TemporaryError(f"an incomplete or unexpected reply to {utility}")
            return root

        return with_retries(attempt, self.source, self.settings)

    def _post(self, utility: str, fields: dict[str, str]) -> bytes:
        url = f"{self.settings.eutils.rstrip('/')}/{utility}.fcgi"
        caller = {"tool": "medsift", "email": self.settings.email, "api_key": self._key}
        form = {"db": "pubmed", "retmode": "xml", **caller, **fields}
        time.sleep(max(0, self._ready_at - time.monotonic()))
        try:
            response = self._session.post(url, form, timeout=TIMEOUT)
        finally:  # Counted from the reply, so that no delay on the way can bunch requests.
            self._ready_at = time.monotonic() + self._interval
        if response.status_code in {400, *TEMPORARY_STATUSES}:  # NCBI's 400s often pass.
            raise TemporaryError.from_response(response, self._quotable(response.text))
        if not response.ok:
            problem = f"{url} answers {response.status_code} {response.reason}"
            raise InputError(self.source, problem, "Check the setting `fetch.eutils`")
        return response.content

    def _parse(self, body: bytes) -> etree._Element:
        try:
            root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError:
            raise TemporaryError("a reply that is cut off or is not XML") from None
        for error in root.iter("ERROR"):
            raise TemporaryError(f"PubMed says {self._quotable(error.text or '')!r}")
        return root

    def _quotable(self, reply: str) -> str:
        """Error replies repeat the key."""
        text = reply.replace(self._key, "[key]") if self._key else reply
        return " ".join(text.split())[:200]


def _lists_all_it_can(reply: etree._Element) -> bool:
    count = reply.findtext("Count", "")
    return count.isdecimal() and len(reply.findall("IdList/Id")) >= min(int(count), SEARCH_CAP)
