"""Spreads one job's work over the cores that it was given."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_in_worker: dict[str, Any] = {}


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`, in worker processes. Unlike a pool's `map`, it reads only a little ahead."""
    if workers <= 1:
        yield from map(function, items)
        return
    # Forked workers start with the imports done; spawned ones would rerun the calling script.
    # They also inherit the function, whose lexicon or model would else be pickled with each item.
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, fork, lambda: _in_worker.update(function=function)) as pool:
        yield from _results(lambda item: pool.submit(_call, item), items, 2 * workers)


def map_in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """The same in threads, for work in Arrow and NumPy by a process that cannot safely fork."""
    if workers <= 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from _results(lambda item: pool.submit(function, item), items, workers)


def _results(
    submit: Callable[[Item], Future[Result]], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    yield from (future.result() for future in pending)


def _call(item: Any) -> Any:
    return _in_worker["function"](item)
