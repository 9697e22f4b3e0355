"""Wall-clock timing, the same for medsift and for its peers."""

import time

PATIENCE = 10  # Seconds after which a slow call is not repeated.


def seconds(function, repeats=3):
    """The best of a few calls."""
    times = []
    while len(times) < repeats and sum(times) < PATIENCE:
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
