"""Puts intent, status, generation and children together, in the order of precedence of the states."""

from collections.abc import Sequence
from typing import Any, Final

from msgspec.structs import replace

from exporter.common.api_groups import COMMON_CHILD_GROUPS
from exporter.state import reasons, workloads
from exporter.state.clues import NOTHING
from exporter.state.generic import GenericReader, Reading
from exporter.state.intent import Intent, partition_of, pause_request, shared
from exporter.state.profile import Profile
from exporter.state.rules import ProfileReader
from exporter.state.values import count, dig
from exporter.state.verdict import UNCONVERGED, State, Verdict

__all__ = ["ROLLOUT_KINDS", "Intent", "Judge", "KindJudge", "with_children"]

# No Job: one that runs or has failed under a healthy owner is routine, such as a scheduled backup.
ROLLOUT_KINDS: Final = frozenset({("apps", "Deployment"), ("apps", "StatefulSet"), ("apps", "DaemonSet")})

# Looking a member up on an enum is slow enough to show on every write.
_PAUSED: Final = State.PAUSED
_CONVERGED: Final = State.CONVERGED
_UNKNOWN: Final = State.UNKNOWN
# Among many replicas, one is always restarting somewhere.
_STRAY_PERCENT: Final = 10
_NO_STATUS: Final = Verdict(_UNKNOWN, reasons.NO_STATUS)


class Judge:
    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles

    def for_kind(self, group: str, kind: str) -> "KindJudge":
        return KindJudge(group, kind, [profile for profile in self._profiles if profile.covers(group, kind)])


class KindJudge:
    def __init__(self, group: str, kind: str, profiles: Sequence[Profile]) -> None:
        self._kind = kind
        self._built_in = group in COMMON_CHILD_GROUPS
        self._workload = workloads.READERS.get((group, kind))
        self._profiles = [ProfileReader(profile, kind) for profile in profiles]
        self._read = self._read_built_in if self._built_in else GenericReader(kind).read

    def read_intent(self, body: dict[str, Any], labels: dict[str, str], annotations: dict[str, str]) -> Intent:
        """`body` is every top-level field but apiVersion, kind, metadata and status."""
        spec = body.get("spec")
        if self._built_in:
            intent = workloads.read_intent(self._kind, spec)
        else:
            replicas = count(dig(spec, "replicas"))
            paused_by = pause_request(spec, labels, annotations)
            intent = Intent(paused_by, replicas, partition_of(spec, replicas), _STRAY_PERCENT, True)
        if self._profiles:
            intent = self._apply_profile(intent, {**body, "metadata": {"labels": labels, "annotations": annotations}})
        return shared(intent)

    def judge(self, intent: Intent, status: Any, generation: int, terminating: bool, lag_counts: bool) -> Verdict:
        """`lag_counts` is false for a kind whose status writes raise its generation."""
        if type(status) is dict and status:
            read = self._read if intent.profile is None else self._profiles[intent.profile].read
            clue, since, field, seen = read(status, intent, generation)
        elif intent.paused_by or terminating:
            clue, since, field, seen = NOTHING, None, (), -1
        else:
            return _NO_STATUS
        state = clue.state
        observed = seen if seen >= 0 else None

        if intent.paused_by:
            return Verdict(_PAUSED, reasons.PAUSE_REQUESTED, None, intent.paused_by, observed)
        if terminating and state is not _PAUSED:
            return Verdict(State.TERMINATING, reasons.DELETING, None, ("metadata", "deletionTimestamp"), observed)
        if lag_counts and 0 <= seen < generation and (state is _CONVERGED or state is _UNKNOWN):
            return Verdict(State.PROGRESSING, reasons.GENERATION_LAG, None, (), observed)
        if clue is NOTHING and seen == generation > 0:
            return Verdict(_CONVERGED, reasons.GENERATION_CURRENT, None, (), observed)
        return Verdict(state, clue.reason, since, field, observed)

    def _apply_profile(self, intent: Intent, root: dict[str, Any]) -> Intent:
        for position, reader in enumerate(self._profiles):
            if reader.matches(root):
                conventional = intent.paused_by if reader.profile.pause_conventions else ()
                return replace(
                    intent,
                    paused_by=reader.pause_request(root) or conventional,
                    profile=position,
                    expects_status=reader.profile.expects_status,
                )
        return intent

    def _read_built_in(self, status: dict[str, Any], intent: Intent, generation: int) -> Reading:
        if self._workload is None:
            return NOTHING, None, (), -1
        clue, since, field = self._workload(status, intent)
        # Of the rest, only Pods report a generation, and no operator answers for that.
        seen = status.get("observedGeneration") if self._kind != "Pod" else None
        return clue, since, field, seen if type(seen) is int and 0 <= seen <= generation else -1


def with_children(own: Verdict, child: Verdict | None) -> Verdict:
    """An owner's verdict, given that of its longest-unconverged child among `ROLLOUT_KINDS`."""
    if child is None or child.state not in UNCONVERGED or own.state not in (_CONVERGED, _UNKNOWN):
        return own
    return Verdict(child.state, reasons.CHILD_ROLLOUT, child.since, (), own.observed_generation)
