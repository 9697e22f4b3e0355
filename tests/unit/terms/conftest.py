import pytest

from medsift.terminology import extractor


@pytest.fixture(autouse=True)
def no_placing(monkeypatch):
    """The placement model takes longer than all the rest, so only its own test runs it."""
    monkeypatch.setattr(extractor, "PLACED", 0)
