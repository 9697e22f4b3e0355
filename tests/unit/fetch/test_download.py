import gzip
import hashlib
import io
import tarfile

import pytest

from medsift.core.errors import InputError
from medsift.jobs.fetch import download_file

TEXT = b"".join(b"line %d of a table\n" % n for n in range(2000))
GZIP = gzip.compress(TEXT)


@pytest.fixture
def get(server, tmp_path):
    (folder := tmp_path / "downloads").mkdir()

    def get(path):
        file = folder / path.partition("#")[0].rpartition("/")[2]
        try:
            source = server.url + path if path.startswith("/") else path
            download_file(source, file, {"attempts": 3, "pause": 0})
        except InputError:
            assert not list(folder.iterdir())
            raise
        assert list(folder.iterdir()) == [file]
        return file.read_bytes()

    return get


@pytest.mark.parametrize("fault", [429, 503, "dropped connection", "cut off"])
def test_a_passing_fault_is_retried(server, get, fault):
    server.files["/a.gz"] = GZIP
    server.faults["/a.gz"] += [fault, fault]
    assert get("/a.gz") == GZIP


def test_plain_text_that_stops_short_is_retried(server, get):
    server.files["/a.tab"] = TEXT
    server.faults["/a.tab"] += ["dropped connection"]
    assert get("/a.tab") == TEXT


@pytest.mark.parametrize("form", ["MD5(a.tab)= {}\n", "{}  a.tab\n"])
def test_a_published_checksum_catches_corruption(server, get, form):
    listed = form.format(hashlib.md5(TEXT).hexdigest()).encode()
    server.files |= {"/a.tab": TEXT, "/a.tab.md5": listed}
    server.faults["/a.tab"] += ["corrupt"]
    assert get("/a.tab") == TEXT


@pytest.mark.parametrize(
    ("path", "stored", "sent"),
    [("/a.tab", TEXT, "encoded"), ("/a.gz", GZIP, "encoded"), ("/a.gz", GZIP, "called encoded")],
    ids=["text", "gzip", "gzip as its own encoding"],
)
def test_a_content_encoding_gives_the_file_as_stored(server, get, path, stored, sent):
    server.files |= {path: stored, f"{path}.md5": hashlib.md5(stored).hexdigest().encode()}
    server.faults[path] += [sent]
    assert get(path) == stored
    assert len(server.forms(path)) == 1


def test_a_busy_checksum_server_is_asked_again_without_a_second_download(server, get):
    server.files |= {"/a.tab": TEXT, "/a.tab.md5": hashlib.md5(TEXT).hexdigest().encode()}
    server.faults["/a.tab.md5"] += [503, 503]
    assert get("/a.tab") == TEXT
    assert (len(server.forms("/a.tab")), len(server.forms("/a.tab.md5"))) == (1, 3)


def test_an_error_page_is_no_checksum(server, get):
    server.files |= {"/a.tab": TEXT, "/a.tab.md5": b""}
    server.faults["/a.tab.md5"] += ["html"]
    assert get("/a.tab") == TEXT


def test_a_pinned_checksum_must_match(server, get):
    server.files["/a.tab"] = TEXT
    with pytest.raises(InputError, match="sha256 checksum"):
        get("/a.tab#sha256=" + "0" * 64)
    assert get("/a.tab#sha256=" + hashlib.sha256(TEXT).hexdigest().upper()) == TEXT


@pytest.mark.parametrize(
    ("body", "faults", "message", "tries"),
    [
        (None, [], "answers 404", 1),
        (GZIP, ["html"], "an HTML page", 1),
        (b'{"error": "moved"}', [], "not a gzip file", 1),
        (b"", [], "is empty", 3),
        (GZIP[:100], [], "cut off", 3),
        (GZIP, [500] * 3, "failed 3 times.*status 500", 3),
    ],
    ids=["missing", "html", "json", "empty", "cut off", "down"],
)
def test_a_lasting_fault_is_named_and_leaves_no_file(server, get, body, faults, message, tries):
    server.files["/a.gz"] = body
    server.faults["/a.gz"] += faults
    with pytest.raises(InputError, match=f"{server.url}/a.gz: .*{message}"):
        get("/a.gz")
    assert len(server.forms("/a.gz")) == tries


BACKEND = """
from pathlib import Path

def prepare_metadata_for_build_wheel(folder, config_settings=None):
    Path(folder, "toy-1.0.dist-info").mkdir()
    Path(folder, "toy-1.0.dist-info/METADATA").write_bytes(Path("PKG-INFO").read_bytes())
    return "toy-1.0.dist-info"
"""


def test_a_file_comes_out_of_a_pinned_package(get, tmp_path, monkeypatch):
    members = {
        "pyproject.toml": b'[build-system]\nrequires=[]\nbuild-backend="b"\nbackend-path=["."]',
        "b.py": BACKEND.encode(),
        "PKG-INFO": b"Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n",
        "data/a.gz": GZIP,
    }
    with tarfile.open(package := tmp_path / "toy-1.0.tar.gz", "w:gz") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(f"toy-1.0/{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(InputError, match="does not pin"):
        get("pypi:toy/data/a.gz")
    with pytest.raises(InputError, match="pip could not get it"):
        get("pypi:toy==1.0/data/a.gz#sha256=" + "0" * 64)
    checksum = hashlib.sha256(package.read_bytes()).hexdigest()
    assert get(f"pypi:toy==1.0/data/a.gz#sha256={checksum}") == GZIP
