import pytest

from support.report import CHROMIUM, chromium


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs `chromium` on the PATH")
    with chromium() as browser:
        yield browser
