from itertools import count

import pytest

from medsift.core.errors import InputError
from medsift.core.parallel import map_in_order, map_in_threads
from medsift.io.readers.files import read_head

pytestmark = pytest.mark.parametrize("workers", [1, 2])


@pytest.mark.parametrize("mapper", [map_in_order, map_in_threads])
def test_results_keep_their_order(mapper, workers):
    assert list(mapper(str, range(20), workers)) == list(map(str, range(20)))


def test_the_function_is_never_pickled(workers):
    assert list(map_in_order(lambda number: -number, range(3), workers)) == [0, -1, -2]


@pytest.mark.parametrize("mapper", [map_in_order, map_in_threads])
def test_only_a_few_items_are_read_ahead(mapper, workers):
    items = count()
    results = mapper(str, items, workers)
    assert next(results) == "0"
    results.close()
    assert next(items) <= 2 * workers + 1


def test_a_workers_error_keeps_its_message(workers, tmp_path):
    with pytest.raises(InputError, match=r"absent: cannot be opened.*Check the path"):
        list(map_in_order(read_head, [tmp_path / "absent"], workers))
