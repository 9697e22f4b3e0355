import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data, which is too large and too copyrighted to ship."""
    if not os.environ.get("MEDSIFT_DATA"):
        pytest.skip("set MEDSIFT_DATA to the folder of real data")
    return Path(os.environ["MEDSIFT_DATA"]).resolve()
