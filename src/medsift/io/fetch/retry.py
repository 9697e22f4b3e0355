"""When a request is worth repeating, and what to tell the user when it never works."""

import logging
from collections.abc import Callable
from typing import TypeVar

import requests
import tenacity
import urllib3

from medsift.core.errors import InputError
from medsift.io.fetch.settings import FetchSettings

Result = TypeVar("Result")

TIMEOUT = 120  # Seconds of silence.
LONGEST_WAIT = 300
TEMPORARY_STATUSES = frozenset({408, 429, *range(500, 600)})
_BROKEN = (requests.RequestException, urllib3.exceptions.HTTPError)


class TemporaryError(Exception):
    """A bad reply that may be good next time, after at least `wait` seconds."""

    def __init__(self, problem: str, wait: float = 0) -> None:
        super().__init__(problem)
        self.wait = wait

    @classmethod
    def from_response(cls, response: requests.Response, detail: str = "") -> "TemporaryError":
        asked = response.headers.get("Retry-After", "")
        problem = f"status {response.status_code} {detail or response.reason}"
        return cls(problem, int(asked) if asked.isdecimal() else 0)


def with_retries(attempt: Callable[[], Result], source: str, settings: FetchSettings) -> Result:
    """Call `attempt` until it works, waiting twice as long after each failure."""

    def wait(state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        logging.info("attempt %d failed: %s", state.attempt_number, error)
        backoff = tenacity.wait_exponential(settings.pause)(state)
        return min(max(backoff, getattr(error, "wait", 0)), LONGEST_WAIT)

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type((TemporaryError, *_BROKEN)),
        stop=tenacity.stop_after_attempt(settings.attempts),
        wait=wait,
        reraise=True,
    )
    try:
        return retrying(attempt)
    except TemporaryError as error:
        problem, fix = str(error), "Check it, or run again later"
    except _BROKEN as error:
        problem = f"no complete reply ({type(error).__name__})"
        fix = "Check the address and this machine's network, then run again"
    raise InputError(source, f"failed {settings.attempts} times, last with: {problem}", fix)
