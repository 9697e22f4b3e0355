"""A loopback server that acts as E-utilities and a file host do, faults included."""

import gzip
import json
import re
import threading
import time
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from support.medline import article_set

HTML = b"<!DOCTYPE html>\n<html><body>Sorry, no such page</body></html>"


class Services(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # Bytes by path.
        self.records = {}  # XML by PMID. Every search finds them all; None is a withdrawn one.
        self.faults = defaultdict(deque)  # By path: what goes wrong with each coming request.
        self.warnings = ""  # XML that each search's reply ends with.
        self.requests = []  # (time, path, form)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forms(self, path):
        return [form for _, asked, form in self.requests if asked == path]

    def esearch(self, form):
        hits = sorted(self.records, reverse=True)
        if limits := re.fullmatch(r"\(.*\) AND (\d+):(\d+)\[UID\]", form["term"]):
            low, high = map(int, limits.groups())
            hits = [pmid for pmid in hits if low <= pmid <= high]
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in hits[: min(int(form["retmax"]), 9999)])
        found = f"<Count>{len(hits)}</Count><IdList>{ids}</IdList>"
        return f"<eSearchResult>{found}{self.warnings}</eSearchResult>"

    def efetch(self, form):
        return article_set(*(self.records[int(pmid)] or "" for pmid in form["id"].split(",")))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.files.get(self.path)
        self.answer({}, 404 if body is None else 200, HTML if body is None else body)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        utility = getattr(self.server, self.path.strip("/").removesuffix(".fcgi"))
        self.answer(form, 200, utility(form).encode())

    def answer(self, form, status, body):
        self.server.requests.append((time.monotonic(), self.path, form))
        faults = self.server.faults[self.path]
        length = encoding = None
        match faults.popleft() if faults else None:
            case int(status):
                body = json.dumps({"error": "refused", "api-key": form.get("api_key")}).encode()
            case "html":
                body = HTML
            case "error with status 200":
                body = b"<eSearchResult><ERROR>Search backend failed</ERROR></eSearchResult>"
            case "dropped connection":
                length, body = len(body), body[: len(body) // 2]
            case "cut off":
                body = body[: len(body) // 2]
            case "one record short":
                body = re.sub(
                    rb"<PubmedArticle>.*?</PubmedArticle>|<Id>\d+</Id>", b"", body, count=1
                )
            case "corrupt":
                body = body.swapcase()
            case "encoded" | "called encoded" as fault:
                body, encoding = gzip.compress(body) if fault == "encoded" else body, "gzip"
        self.send_response(status)
        if encoding:
            self.send_header("Content-Encoding", encoding)
        self.send_header("Content-Length", length or len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
