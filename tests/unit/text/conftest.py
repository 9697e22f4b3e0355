import pyarrow as pa
import pytest

from medsift.text.tokeniser import tokenise


@pytest.fixture(scope="session")
def tokens_of():
    """Tokenises some abstracts, each a document without a title."""

    def tokens_of(*abstracts):
        ids = [str(number) for number in range(len(abstracts))]
        columns = (ids, [""] * len(abstracts), abstracts)
        return tokenise(*(pa.array(column, pa.string()) for column in columns))

    return tokens_of
