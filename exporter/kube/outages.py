"""Logs when streams go blind and recover, without a line for each kind when the whole server is away."""

import logging
import math
import time

from exporter.kube.failures import Failure, Reason

log = logging.getLogger(__name__)

# Failures of the server, the connection or our own CPU, which usually hit every stream at once.
_SERVER_WIDE_REASONS = {
    Reason.UNREACHABLE,
    Reason.TLS,
    Reason.CREDENTIALS,
    Reason.UNAUTHORIZED,
    Reason.DISCONNECTED,
    Reason.TIMEOUT,
    Reason.BEHIND,
}
# What a restarting server answers to every kind. For a stream that is in an outage, these are part of that outage.
_RESTART_REASONS = {Reason.EXPIRED, Reason.THROTTLED, Reason.SERVER_ERROR}
# During an outage, each reason is logged at most this often.
_REPEAT_SECONDS = 60


class OutageLog:
    """A log of streams' failures and recoveries, shared by all streams so that one outage takes only a few lines."""

    def __init__(self) -> None:
        # Why each stream that is down last failed.
        self._reasons: dict[str, Reason] = {}
        # The streams whose failure got a line, so that their recovery gets one too.
        self._logged_streams: set[str] = set()
        # The streams in the present server-wide outage, and when each of its reasons was last logged.
        self._in_outage: set[str] = set()
        self._logged_at: dict[Reason, float] = {}
        self._not_granted: set[str] = set()

    def not_granted(self, stream: str) -> None:
        """One line for all such streams, and another only once those have all been granted."""
        if not self._not_granted:
            log.info(
                "Some custom kinds are not granted, such as %s. The page lists them, with this install's form of "
                "the command that grants them: reconcile-exporter rbac | kubectl apply -f -",
                stream,
            )
        self._not_granted.add(stream)

    def went_blind(self, stream: str, failure: Failure) -> None:
        reason = failure.reason
        if self._reasons.get(stream) is reason:
            return
        self._reasons[stream] = reason
        if reason in _SERVER_WIDE_REASONS or (reason in _RESTART_REASONS and stream in self._in_outage):
            self._in_outage.add(stream)
            if time.monotonic() - self._logged_at.get(reason, -math.inf) < _REPEAT_SECONDS:
                return
            self._logged_at[reason] = time.monotonic()
            log.warning("Blind to %s, and retrying (%s); other kinds that fail alike are not logged", stream, failure)
        else:
            self._leave_outage(stream)
            log.warning("Blind to %s, and retrying (%s)", stream, failure)
        self._logged_streams.add(stream)

    def recovered(self, stream: str) -> None:
        # The last stream to recover is logged in any case, to mark the end of the outage.
        should_log = stream in self._logged_streams or self._in_outage == {stream}
        self.forget(stream)
        if should_log:
            log.info("Watching %s again; streams still blind: %d", stream, len(self._reasons))

    def forget(self, stream: str) -> None:
        self._reasons.pop(stream, None)
        self._logged_streams.discard(stream)
        self._not_granted.discard(stream)
        self._leave_outage(stream)

    def _leave_outage(self, stream: str) -> None:
        self._in_outage.discard(stream)
        if not self._in_outage:
            self._logged_at.clear()
