import os
import socket
from pathlib import Path

import pytest

from support.services import Services


def pytest_make_parametrize_id(val, argname):
    """Keeps bytes out of test ids: gzip holds a time, and parallel workers must agree on ids."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data, which is too large and too copyrighted to ship."""
    if not os.environ.get("MEDSIFT_DATA"):
        pytest.skip("set MEDSIFT_DATA to the folder of real data")
    return Path(os.environ["MEDSIFT_DATA"]).resolve()


@pytest.fixture
def loopback_only(monkeypatch):
    """Requests to any other machine, from this process or its children, go to a closed port."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("all_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("NCBI_API_KEY", raising=False)
        yield


@pytest.fixture
def server(loopback_only):
    """A stand-in for NLM, GO and SGD."""
    with Services() as services:
        yield services
