import random

import numpy as np
import pyarrow as pa
import pytest

from medsift.text.keys import BASE, Keys


def plain_key(text):
    return sum(byte * BASE**place for place, byte in enumerate(text.encode())) % 2**64


@pytest.mark.parametrize("seed", range(5))
def test_keys_join_as_their_strings_do(seed):
    rng = random.Random(seed)
    strings = ["".join(rng.choices("abκ2", k=rng.randrange(6))) for _ in range(30)]
    keys = Keys.of(pa.array(["sliced off", *strings]).slice(1))
    starts, stops = np.sort([rng.choices(range(31), k=2) for _ in range(50)]).T

    assert keys.value.tolist() == [plain_key(string) for string in strings]
    assert keys.join(starts, stops).value.tolist() == [
        plain_key("".join(strings[start:stop])) for start, stop in zip(starts, stops, strict=True)
    ]
    assert (keys + keys).value.tolist() == [plain_key(2 * string) for string in strings]
