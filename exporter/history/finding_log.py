"""Follows each fault from its beginning to its end, and logs one line for each."""

import logging
from collections.abc import Iterable
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import replace

from exporter.common.durations import spell
from exporter.findings.evaluator import Finding, FindingEvaluator
from exporter.findings.model import Standing, Suspect
from exporter.findings.overview import as_suspect
from exporter.findings.rule import WARM_UP
from exporter.findings.rules import all_rules
from exporter.findings.waits import AlertKey
from exporter.history.batch import StoredFinding
from exporter.history.model import Ending, PastFinding
from exporter.objects.index import Index
from exporter.objects.records import Record
from exporter.signals.exporter_health import SIGNAL_UP
from exporter.signals.rollouts.blame import Blame

log = logging.getLogger(__name__)

# How often the figure of an open finding is written, when nothing else about it changes.
_REFRESH_EVERY = 30.0
# These say that the operator is down or deaf, or that its kind has regressed, which is what that blame means.
_BLAMING_OPERATOR = frozenset({"OperatorDown", "OperatorUnresponsive", "OperatorLeaderLost", "OperatorKindRegressed"})


class _Followed(Struct):
    """A finding that is open, or ended so lately that it may turn out to go on."""

    stored: StoredFinding
    # When its condition last held. For one from before a restart, when the exporter came back.
    held_at: float
    written_at: float = 0.0
    has_held_since_restart: bool = True


class FindingLog:
    """Compares each evaluation's findings with those that are open."""

    def __init__(self, evaluator: FindingEvaluator, index: Index) -> None:
        self._evaluator = evaluator
        self._index = index
        self._open: dict[AlertKey, _Followed] = {}
        self._lately_ended: dict[AlertKey, _Followed] = {}
        self._unwritten: dict[str, StoredFinding] = {}
        self._dropped: list[str] = []
        # A restarted exporter takes a while to measure a rate.
        self._rate_rules = {(rule.alert, rule.form) for rule in all_rules() if rule.windows(evaluator.limits)}

    def resume(self, findings: Iterable[StoredFinding], now: float) -> None:
        """Takes over what an earlier process left open, or had just ended."""
        for stored in findings:
            key = (stored.finding.alert, stored.finding.form, stored.identity)
            if stored.finding.ended is not None:
                if stored.finding.ending is not Ending.DELETED:
                    self._lately_ended[key] = _Followed(stored, stored.finding.ended)
                continue
            if (own := self._open.get(key)) is not None:
                self._unwritten.pop(own.stored.finding.id, None)
                self._dropped.append(own.stored.finding.id)
            self._open[key] = _Followed(stored, now, has_held_since_restart=False)

    def review(self, now: float) -> None:
        """Call it after each evaluation."""
        current = {found.key: found for found in self._evaluator.findings}
        for key, followed in list(self._open.items()):
            found = current.get(key)
            if found is not None and found.measurement.holds and not self._is_deleted(followed.stored):
                self._update(followed, found, now)
            elif (ending := self._ending(followed, now, is_suspect=found is not None)) is not None:
                self._end(key, ending)
        bridge = self._evaluator.limits.bridge
        self._lately_ended = {key: each for key, each in self._lately_ended.items() if now - each.held_at <= bridge}
        for key, found in current.items():
            if found.standing is Standing.FAULT and key not in self._open:
                self._begin(key, found, now)

    def take_changes(self) -> tuple[list[StoredFinding], list[str]]:
        """The findings to write, and the ids of those to delete."""
        changes = list(self._unwritten.values()), self._dropped
        self._unwritten, self._dropped = {}, []
        return changes

    def mark_all_unwritten(self) -> None:
        self._unwritten |= {each.stored.finding.id: each.stored for each in self._open.values()}

    def _begin(self, key: AlertKey, found: Finding, now: float) -> None:
        # If it ended so lately that its alert has ridden out the pause, it is the same fault.
        followed = self._lately_ended.pop(key, None)
        if followed is None:
            finding_id = blake2b(repr((key, now)).encode(), digest_size=8).hexdigest()
            finding = self._describe(found, finding_id, min(found.began or now, now), now)
            record = self._record_of(finding)
            followed = _Followed(StoredFinding(finding, key[2], record.uid if record else 0), now)
        self._open[key] = followed
        self._update(followed, found, now)
        level = logging.INFO if followed.stored.finding.severity == "info" else logging.WARNING
        log.log(level, "A finding began", extra={"fields": _log_fields(followed.stored.finding)})

    def _update(self, followed: _Followed, found: Finding, now: float) -> None:
        old = followed.stored.finding
        new = self._describe(found, old.id, old.began, old.confirmed)
        followed.held_at, followed.has_held_since_restart = now, True
        followed.stored = replace(followed.stored, finding=new)
        if now - followed.written_at >= _REFRESH_EVERY or replace(new, value=old.value) != old:
            followed.written_at = now
            self._unwritten[new.id] = followed.stored

    def _end(self, key: AlertKey, ending: Ending) -> None:
        followed = self._open.pop(key)
        finding = replace(followed.stored.finding, ended=followed.held_at, ending=ending)
        followed.stored = self._unwritten[finding.id] = replace(followed.stored, finding=finding)
        if ending is not Ending.DELETED:
            self._lately_ended[key] = followed
        lasted = spell(max(followed.held_at - finding.began, 0))
        log.info("A finding ended", extra={"fields": _log_fields(finding) | {"ending": ending.value, "lasted": lasted}})

    def _ending(self, followed: _Followed, now: float, *, is_suspect: bool) -> Ending | None:
        """Why a finding whose condition does not hold is over. None while its alert may well go on."""
        finding, quiet_for = followed.stored.finding, now - followed.held_at
        if self._is_deleted(followed.stored):
            return Ending.DELETED
        is_in_sight = self._is_in_sight(finding)
        if (is_suspect or not is_in_sight) and quiet_for <= self._evaluator.limits.bridge:
            return None
        if not is_in_sight:
            return Ending.OUT_OF_SIGHT
        if followed.has_held_since_restart:
            return Ending.CLEARED
        return None if (finding.alert, finding.form) in self._rate_rules and quiet_for <= WARM_UP else Ending.IN_GAP

    def _is_deleted(self, stored: StoredFinding) -> bool:
        kind = self._index.kinds.get((stored.finding.group, stored.finding.kind))
        if not stored.uid or kind is None:
            return False
        record, stream = self._record_of(stored.finding), kind.stream_for(stored.finding.namespace)
        return record.uid != stored.uid if record else bool(stream and stream.live)

    def _is_in_sight(self, finding: PastFinding) -> bool:
        """A kind that could never be watched, as for lack of rights, hides nothing that was found without it."""
        if finding.alert in self._evaluator.failed_rules or not all(self._evaluator.history.values(SIGNAL_UP).values()):
            return False
        own = self._index.kinds.get((finding.group, finding.kind))
        stream = own.stream_for(finding.namespace) if own else None
        if stream is not None and not stream.live and finding.alert.startswith("Operator"):
            return False
        others = self._index.child_kinds_of(own) if own else [k for k in self._index.kinds.values() if not k.custom]
        target_key = (finding.labels.get("target_group", ""), finding.labels.get("target_kind", ""))
        if target := self._index.kinds.get(target_key):
            others.append(target)
        return all(each.live or each.last_contact is None for kind in others for each in kind.streams.values())

    def _record_of(self, finding: PastFinding) -> Record | None:
        return self._index.find(finding.group, finding.kind, finding.namespace, finding.name)

    def _describe(self, found: Finding, finding_id: str, began: float, confirmed: float) -> PastFinding:
        suspect = as_suspect(found, self._evaluator)
        labels = suspect.labels
        return PastFinding(
            id=finding_id,
            alert=suspect.alert,
            form=found.rule.form,
            severity=suspect.severity,
            began=began,
            confirmed=confirmed,
            operator=suspect.operator,
            group=labels.get("group", "") if "kind" in labels else "",
            kind=labels.get("kind", ""),
            namespace=labels.get("object_namespace", ""),
            name=labels.get("object_name", ""),
            subject=suspect.subject,
            blame=blame_of(suspect),
            cause=suspect.cause,
            team=suspect.team,
            evidence=suspect.detail,
            labels=labels,
            value=suspect.value,
            threshold=suspect.threshold,
            unit=suspect.unit,
        )


def blame_of(suspect: Suspect) -> str:
    return suspect.blame or (Blame.OPERATOR if suspect.alert in _BLAMING_OPERATOR else Blame.UNKNOWN).value


def _log_fields(finding: PastFinding) -> dict[str, str]:
    fields = {
        "alert": finding.alert,
        "severity": finding.severity,
        "subject": finding.subject,
        "operator": finding.operator,
        "blame": finding.blame,
        "cause": finding.cause,
        "team": finding.team,
        "evidence": finding.evidence,
        "finding": finding.id,
    }
    return {key: value for key, value in fields.items() if value}
