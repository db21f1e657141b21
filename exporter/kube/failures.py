"""Why an attempt failed, in words that are safe to log and to use as a label."""

from enum import StrEnum

import msgspec
from msgspec import Raw, Struct

LONGEST_RETRY_AFTER = 300


class Reason(StrEnum):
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
    MALFORMED = "malformed"
    INTERNAL = "internal"


class Failure(Exception):
    """`detail` is always our own wording: a server's message can quote an object."""

    def __init__(self, reason: Reason, detail: str, *, code: int = 0, retry_after: float = 0) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason
        self.detail = detail
        self.code = code
        self.retry_after = retry_after


class _Cause(Struct):
    reason: str | None = None


class _Details(Struct, rename="camel"):
    causes: list[_Cause] | None = None
    retry_after_seconds: int | None = None


class _Status(Struct):
    code: int | None = None
    message: str | None = None
    details: _Details | None = None


_BY_CODE = {
    401: Reason.UNAUTHORIZED,
    403: Reason.FORBIDDEN,
    404: Reason.NOT_FOUND,
    410: Reason.EXPIRED,
    429: Reason.THROTTLED,
    504: Reason.TIMEOUT,
}


def refusal(body: bytes | Raw, http_code: int = 0, retry_after: str = "") -> Failure:
    """The failure that an error response means, or without `http_code` the Status in an ERROR event."""
    try:
        status = msgspec.json.decode(body, type=_Status)
    except (ValueError, RecursionError):
        status = _Status()  # A load balancer's error page.
    code = http_code or status.code or 500
    details = status.details or _Details()
    detail = f"HTTP {code}" if http_code else f"error {code} in the watch"
    reason = _BY_CODE.get(code, Reason.SERVER_ERROR if code >= 500 else Reason.REJECTED)
    if any(cause.reason == "ResourceVersionTooLarge" for cause in details.causes or ()):
        reason = Reason.EXPIRED
    if "conversion webhook for" in (status.message or ""):
        detail += ", the kind's conversion webhook failed"
    wait = float(retry_after) if retry_after.isdecimal() else details.retry_after_seconds or 0
    return Failure(reason, detail, code=code, retry_after=min(wait, LONGEST_RETRY_AFTER))
