"""Says why a request to the API server failed, in words that are safe to log and to use as a label."""

import logging
from enum import StrEnum

import msgspec
from msgspec import Raw, Struct

from exporter.common.bugs import log_once

log = logging.getLogger(__name__)

MAX_RETRY_AFTER_SECONDS = 300


class Reason(StrEnum):
    """The class of a failure, and the `reason` label of the watch error metric. docs/watching.md explains each."""

    UNREACHABLE = "unreachable"
    TLS = "tls"
    CREDENTIALS = "credentials"
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    EXPIRED = "expired"
    THROTTLED = "throttled"
    REJECTED = "rejected"
    SERVER_ERROR = "server_error"
    TIMEOUT = "timeout"
    DISCONNECTED = "disconnected"
    BEHIND = "behind"
    MALFORMED = "malformed"
    INTERNAL = "internal"


class Failure(Exception):
    """A failed request or watch. `code` is its HTTP status, and `retry_after` the seconds that the server asks for.

    `detail` is always our own wording, because a server's message can quote an object.
    """

    def __init__(self, reason: Reason, detail: str, *, code: int = 0, retry_after: float = 0) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
        self.code = code
        self.retry_after = retry_after


class _StatusCause(Struct):
    """An entry of a Status's `details.causes`."""

    reason: str | None = None


class _StatusDetails(Struct, rename="camel"):
    """A Status's `details`."""

    causes: list[_StatusCause] | None = None
    retry_after_seconds: int | None = None


class _Status(Struct):
    """The API's Status object: the body of an error response, or the object of a watch's ERROR event."""

    code: int | None = None
    message: str | None = None
    details: _StatusDetails | None = None


_REASON_BY_CODE = {
    401: Reason.UNAUTHORIZED,
    403: Reason.FORBIDDEN,
    404: Reason.NOT_FOUND,
    410: Reason.EXPIRED,
    429: Reason.THROTTLED,
    504: Reason.TIMEOUT,
}


def failure_from_status(body: bytes | Raw, http_code: int = 0, retry_after: str = "") -> Failure:
    """The failure that an error response means, or without `http_code` the Status in an ERROR event."""
    try:
        status = msgspec.json.decode(body, type=_Status)
    except (ValueError, RecursionError) as error:
        # Such as a load balancer's error page. The caller logs the failure itself, so this is only a detail.
        source = f"HTTP {http_code}" if http_code else "an ERROR event"
        log_once(log, f"The body of {source} is not a Kubernetes Status", error, logging.DEBUG)
        status = _Status()
    code = http_code or status.code or 500
    details = status.details or _StatusDetails()
    detail = f"HTTP {code}" if http_code else f"error {code} in the watch"
    reason = _REASON_BY_CODE.get(code, Reason.SERVER_ERROR if code >= 500 else Reason.REJECTED)
    # This comes as a 504, but retrying does not help: as after a 410, only a new list does.
    if any(cause.reason == "ResourceVersionTooLarge" for cause in details.causes or ()):
        reason = Reason.EXPIRED
    if "conversion webhook for" in (status.message or ""):
        detail += ", the kind's conversion webhook failed"
    wait = float(retry_after) if retry_after.isdecimal() else details.retry_after_seconds or 0
    return Failure(reason, detail, code=code, retry_after=min(wait, MAX_RETRY_AFTER_SECONDS))
