"""Logs when streams go blind and recover, without a line for each kind when the whole server is away."""

import logging
import math
import time

from exporter.kube.failures import Failure, Reason

log = logging.getLogger(__name__)

_SERVER_WIDE = {
    Reason.UNREACHABLE,
    Reason.TLS,
    Reason.CREDENTIALS,
    Reason.UNAUTHORIZED,
    Reason.DISCONNECTED,
    Reason.TIMEOUT,
}
# What a server answers to every kind while it comes back.
_AFTERMATH = {Reason.EXPIRED, Reason.THROTTLED, Reason.SERVER_ERROR}
_REPEAT_SECONDS = 60


class OutageLog:
    def __init__(self) -> None:
        self._reasons: dict[str, Reason] = {}
        self._named: set[str] = set()
        # The streams in the present server-wide outage, and when each of its reasons was last logged.
        self._outage: set[str] = set()
        self._logged_at: dict[Reason, float] = {}

    def blind(self, stream: str, failure: Failure) -> None:
        reason = failure.reason
        if self._reasons.get(stream) is reason:
            return
        self._reasons[stream] = reason
        if reason in _SERVER_WIDE or (reason in _AFTERMATH and stream in self._outage):
            self._outage.add(stream)
            if time.monotonic() - self._logged_at.get(reason, -math.inf) < _REPEAT_SECONDS:
                return
            self._logged_at[reason] = time.monotonic()
            log.warning("Blind to %s, and retrying (%s); other kinds that fail alike are not logged", stream, failure)
        else:
            self._leave_outage(stream)
            log.warning("Blind to %s, and retrying (%s)", stream, failure)
        self._named.add(stream)

    def recovered(self, stream: str) -> None:
        worth_a_line = stream in self._named or self._outage == {stream}
        self.forget(stream)
        if worth_a_line:
            log.info("Watching %s again; streams still blind: %d", stream, len(self._reasons))

    def forget(self, stream: str) -> None:
        self._reasons.pop(stream, None)
        self._named.discard(stream)
        self._leave_outage(stream)

    def _leave_outage(self, stream: str) -> None:
        self._outage.discard(stream)
        if not self._outage:
            self._logged_at.clear()
