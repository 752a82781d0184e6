"""HTTP with time-outs and a few retries, so that a service that is down costs seconds."""

import hashlib
import time
from collections.abc import Callable
from typing import TypeVar

from ensembench.datasets.errors import DataUnavailable
from ensembench.datasets.limits import check_bytes

CONNECT_SECONDS = 4.0
SILENCE_SECONDS = 10.0  # how long a server may say nothing
PAUSE_SECONDS = (0.5, 1.0)  # before each retry

_Result = TypeVar("_Result")


class TransientFailure(DataUnavailable):
    """A failure that came quickly and may pass. Time-outs are not retried: they cost too much."""


def timed_out() -> DataUnavailable:
    return DataUnavailable("the server did not answer in time")


def with_retries(attempt: Callable[[], _Result]) -> _Result:
    for pause in PAUSE_SECONDS:
        try:
            return attempt()
        except TransientFailure:
            time.sleep(pause)
    return attempt()


def get(
    url: str, md5: str | None = None, ends_well: Callable[[bytes], bool] | None = None
) -> bytes:
    """`ends_well` judges a reply that ends only as the server hangs up, as a cut one would."""
    return with_retries(lambda: _get_once(url, md5, ends_well))


def _get_once(url: str, md5: str | None, ends_well: Callable[[bytes], bool] | None) -> bytes:
    import requests
    from urllib3.exceptions import ReadTimeoutError

    content = bytearray()
    try:
        with requests.get(url, stream=True, timeout=(CONNECT_SECONDS, SILENCE_SECONDS)) as response:
            status = response.status_code
            if status != 200:
                may_pass = status >= 500 or status == 429
                raise (TransientFailure if may_pass else DataUnavailable)(f"HTTP status {status}")
            for chunk in response.iter_content(1 << 20):
                content += chunk
                check_bytes(len(content))
    except requests.exceptions.ChunkedEncodingError:
        raise TransientFailure("the download was cut short") from None
    except requests.RequestException as error:
        # requests reports silence in mid-download as a ConnectionError.
        if isinstance(error, requests.Timeout) or isinstance(error.__context__, ReadTimeoutError):
            raise timed_out() from None
        raise TransientFailure("the server cannot be reached") from None
    marks_its_end = response.raw.chunked or "Content-Length" in response.headers
    if ends_well and not marks_its_end and not ends_well(bytes(content)):
        raise TransientFailure("the download was cut short")
    if md5 and hashlib.md5(content, usedforsecurity=False).hexdigest() != md5:
        raise TransientFailure("the download does not match its checksum")
    return bytes(content)
