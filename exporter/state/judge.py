"""Decides an object's state where its spec, status, generation and children each suggest a different one.

The order of precedence is that of `State`.
"""

from collections.abc import Sequence
from typing import Any, Final

from msgspec.structs import replace

from exporter.common.api_groups import COMMON_CHILD_GROUPS
from exporter.state import fields, reasons, spec_facts, workloads
from exporter.state.cache import BoundedCache
from exporter.state.columns import Column
from exporter.state.conditions import transition_time
from exporter.state.counts import USUAL_INTENT
from exporter.state.disputes import Clue, find_clues
from exporter.state.evidence import NO_EVIDENCE, STRONG, Evidence
from exporter.state.generic import GenericReader, StatusReading
from exporter.state.intent import Intent, interned, partition_of, replicas_of
from exporter.state.pauses import Pause, conventional_pauses, first_holding_deletion
from exporter.state.profile import Profile, steps
from exporter.state.profile_reader import ProfileReader
from exporter.state.verdict import UNCONVERGED, GenerationSource, State, Verdict

__all__ = ["ITEMS_READ", "ROLLOUT_KINDS", "Intent", "Judge", "KindJudge", "with_children"]

# The kinds of child whose unfinished rollout keeps their owner from being converged. Job is left out: a healthy owner
# often has one that is running or has failed, such as a scheduled backup.
ROLLOUT_KINDS: Final = frozenset({("apps", "Deployment"), ("apps", "StatefulSet"), ("apps", "DaemonSet")})

# Of most lists in a status, no reader looks past so many items: see `KindJudge.reads_every_item`.
ITEMS_READ: Final = 64

# Aliases, because looking a member up on an enum is slow enough to matter on every write.
_PAUSED: Final = State.PAUSED
_CONVERGED: Final = State.CONVERGED
_UNKNOWN: Final = State.UNKNOWN
_RELIABLE: Final = GenerationSource.RELIABLE
_CAUSES: Final[BoundedCache[str, str]] = BoundedCache(reasons.cause_of)
_NO_STATUS: Final = Verdict(_UNKNOWN, reasons.NO_STATUS)


class Judge:
    """Holds the profiles, and makes a KindJudge for each kind with those that cover it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles

    def for_kind(self, group: str, kind: str, columns: Sequence[Column] = ()) -> "KindJudge":
        """`columns` are the printer columns of the kind's CRD, each as its name and its JSONPath."""
        return KindJudge(group, kind, [profile for profile in self._profiles if profile.covers(group, kind)], columns)


class KindJudge:
    """Gives the objects of one kind their verdicts, by a profile, the built-in workload rules or the generic ones."""

    def __init__(self, group: str, kind: str, profiles: Sequence[Profile], columns: Sequence[Column] = ()) -> None:
        self._kind = kind
        # In the order that `Intent.profile` counts.
        self.profiles = profiles
        self._built_in = group in COMMON_CHILD_GROUPS
        self._workload = workloads.READERS.get((group, kind))
        self._profiles = [ProfileReader(profile, kind, columns) for profile in profiles]
        generic = None if self._built_in else GenericReader(kind, columns=columns)
        self._read = generic.read if generic else self._read_built_in
        self._reviewer = generic.reviewer if generic else None

    def read_intent(self, body: dict[str, Any], labels: dict[str, str], annotations: dict[str, str]) -> Intent:
        """Extracts what `judge` needs. `body` is every top-level field but apiVersion, kind, metadata and status."""
        spec = body.get("spec")
        if self._built_in:
            intent = workloads.read_intent(self._kind, spec)
            pauses = [Pause(intent.paused_by, True)] if intent.paused_by else []
        else:
            replicas = replicas_of(spec)
            facts, grace = spec_facts.read(spec)
            partition = partition_of(spec, replicas)
            intent = replace(USUAL_INTENT, replicas=replicas, partition=partition, deletion_grace=grace, facts=facts)
            if pauses := conventional_pauses(spec, labels, annotations):
                intent = replace(intent, paused_by=pauses[0].path, deletion_held_by=first_holding_deletion(pauses))
        if self._profiles:
            root = {**body, "metadata": {"labels": labels, "annotations": annotations}}
            intent = self._apply_profile(intent, root, pauses)
        return interned(intent)

    def judge(self, intent: Intent, status: Any, generation: int, terminating: bool, lag_counts: bool) -> Verdict:
        """The object's own verdict, before its children are considered.

        `lag_counts` says whether an observedGeneration behind `generation` means unfinished work. It is false for a
        kind with no status subresource, where each status write raises the generation.
        """
        if type(status) is dict and status:
            read = self._read if intent.profile is None else self._profiles[intent.profile].read
            evidence, condition, field, reported, source = read(status, intent, generation)
        elif intent.paused_by or terminating:
            evidence, condition, field, reported, source = NO_EVIDENCE, None, (), -1, _RELIABLE
        else:
            return _NO_STATUS
        observed = reported if reported >= 0 else None

        if terminating:
            return self._judge_deletion(intent, status, observed, source)
        if intent.paused_by:
            return Verdict(_PAUSED, reasons.PAUSE_REQUESTED, None, intent.paused_by, observed, source)
        state, blamed = evidence.state, False
        if state is not _CONVERGED or evidence.weight < STRONG or evidence.excused:
            reviewer = self._reviewer if intent.profile is None else self._profiles[intent.profile].reviewer
            if reviewer:
                evidence, condition, field, blamed = reviewer.review(status, intent, evidence, condition, field)
                state = evidence.state
        if lag_counts and 0 <= reported < generation and (state is _CONVERGED or state is _UNKNOWN or evidence.waiting):
            return Verdict(State.PROGRESSING, reasons.GENERATION_LAG, None, (), observed, source)
        since = transition_time(condition) if condition else None
        if state is _CONVERGED:
            idle = evidence.idle or intent.replicas == 0
            return Verdict(state, evidence.reason, since, field, observed, source, "", False, False, idle)
        if evidence is NO_EVIDENCE and reported == generation > 0:
            return Verdict(
                _CONVERGED, reasons.GENERATION_CURRENT, None, (), observed, source, idle=intent.replicas == 0
            )
        cause = _CAUSES[reason] if condition and type(reason := condition.get("reason")) is str else ""
        waiting = evidence.waiting
        idle = waiting and evidence.idle
        return Verdict(state, evidence.reason, since, field, observed, source, cause, blamed, waiting, idle)

    def reads_every_item(self, path: tuple[str, ...]) -> bool:
        """Whether a verdict may depend on more than the first `ITEMS_READ` items of the list at this path."""
        role = fields.ROLES[path[-1]]
        named = [rule.field for profile in self.profiles for rule in profile.rules]
        named += [profile.generation_path for profile in self.profiles]
        is_named = any(steps(each)[: len(path)] == path for each in named if each)
        return is_named or (role is not None and role.name == "conditions")

    def profile_of(self, intent: Intent | None) -> Profile | None:
        """The profile that matched an object, if any did."""
        return None if intent is None or intent.profile is None else self._profiles[intent.profile].profile

    def clues(self, intent: Intent, status: Any, generation: int) -> list[Clue]:
        """For an `unknown` object, the conditions and fields that disagree. Too slow for every write."""
        read = self._read if intent.profile is None else self._profiles[intent.profile].read_generically

        def read_alone(piece: dict[str, Any]) -> tuple[Evidence, tuple[str, ...]]:
            evidence, _, field, _, _ = read(piece, intent, generation)
            return (NO_EVIDENCE if evidence.reason == reasons.NOT_YET_READY else evidence), field

        return find_clues(status, generation, read_alone) if type(status) is dict and not self._built_in else []

    def _judge_deletion(self, intent: Intent, status: Any, observed: int | None, source: GenerationSource) -> Verdict:
        """A deleted object is terminating, even if it is suspended or stopped, unless a pause holds the deletion."""
        if intent.deletion_held_by:
            return Verdict(_PAUSED, reasons.PAUSE_REQUESTED, None, intent.deletion_held_by, observed, source)
        if intent.profile is not None and (held := self._profiles[intent.profile].condition_holding_deletion(status)):
            evidence, condition, field = held
            return Verdict(_PAUSED, evidence.reason, transition_time(condition or {}), field, observed, source)
        return Verdict(State.TERMINATING, reasons.DELETING, None, ("metadata", "deletionTimestamp"), observed, source)

    def _apply_profile(self, intent: Intent, root: dict[str, Any], conventional: list[Pause]) -> Intent:
        for position, reader in enumerate(self._profiles):
            if reader.matches(root):
                pauses = reader.pauses(root) + (conventional if reader.profile.pause_conventions else [])
                return replace(
                    intent,
                    paused_by=pauses[0].path if pauses else (),
                    deletion_held_by=reader.deletion_held_by(root, pauses),
                    profile=position,
                    expects_status=reader.profile.expects_status,
                )
        return intent

    def _read_built_in(self, status: dict[str, Any], intent: Intent, generation: int) -> StatusReading:
        if self._workload is None:
            return NO_EVIDENCE, None, (), -1, _RELIABLE
        evidence, condition, field = self._workload(status, intent)
        # A Pod's observedGeneration is ignored: the kubelet writes it, and no operator is responsible for it.
        reported = status.get("observedGeneration") if self._kind != "Pod" else None
        observed = reported if type(reported) is int and 0 <= reported <= generation else -1
        return evidence, condition, field, observed, _RELIABLE


def with_children(own: Verdict, child: Verdict | None) -> Verdict:
    """An owner's verdict, given that of its longest-unconverged child among `ROLLOUT_KINDS`."""
    if child is None or child.state not in UNCONVERGED or own.state not in (_CONVERGED, _UNKNOWN):
        return own
    return Verdict(
        child.state, reasons.CHILD_ROLLOUT, child.since, (), own.observed_generation, own.generation_source, child.cause
    )
