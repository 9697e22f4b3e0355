"""Spreads one job's work over the cores that it was given."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`, in worker processes. Unlike a pool's `map`, it reads only a little ahead."""
    if workers <= 1:
        yield from map(function, items)
        return
    # Forked workers start with the imports done; spawned ones would rerun the calling script.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
