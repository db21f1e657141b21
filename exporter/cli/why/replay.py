"""Plays the latest changes to the daemon's signals, at the times that the objects give, as if it had been watching."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from exporter.cli.why.objects import Obj
from exporter.cli.why.snapshot import Snapshot
from exporter.cli.why.sources import Change
from exporter.config import Config
from exporter.kube.events import DECODE_ERRORS
from exporter.objects.facts import Observer, Write
from exporter.state.judge import Judge

# In place of an event's type, for a version whose coming was not seen.
_LISTED = "LISTED"


class SeenWrite(NamedTuple):
    """A write, and the version that it made."""

    write: Write
    obj: Obj


class _Step(NamedTuple):
    at: float
    type: str
    obj: Obj


class Replay(Observer):
    """What the signals make of some objects' latest changes."""

    def __init__(
        self, config: Config, judge: Judge, current: Sequence[Obj], changes: Sequence[Change], now: float
    ) -> None:
        self.changes = sorted(changes, key=lambda change: change.obj.version)
        self.writes: list[SeenWrite] = []
        self._now = 0.0
        snapshot = Snapshot(config, judge, lambda: self._now)
        snapshot.index.attach(self)
        steps = sorted(_steps(current, self.changes), key=lambda step: step.at)
        for obj in (*current, *(change.obj for change in changes)):
            snapshot.intake(obj.resource)
        snapshot.go_live()
        for step in steps:
            self._pass_time(snapshot, min(step.at, now))
            self._play(snapshot, step)
        self._pass_time(snapshot, now)
        self.findings = snapshot.findings()

    def written(self, write: Write) -> None:
        self.writes.append(SeenWrite(write, self._playing))

    def writes_by_field(self) -> dict[tuple[str, str], list[SeenWrite]]:
        """By the object's UID and the field's path."""
        found = defaultdict(list)
        for seen in self.writes:
            for change in seen.write.fields:
                found[seen.obj.uid, change.field.path].append(seen)
        return found

    def _pass_time(self, snapshot: Snapshot, until: float) -> None:
        """With a tick just after the last step too: what explains a change is remembered only for seconds."""
        for at in (min(self._now + 1, until), until):
            if at > self._now:
                self._now = at
                snapshot.index.tick()

    def _play(self, snapshot: Snapshot, step: _Step) -> None:
        intake, self._playing = snapshot.intake(step.obj.resource), step.obj
        handlers = {_LISTED: intake.listed, "ADDED": intake.added, "MODIFIED": intake.modified}
        with suppress(*DECODE_ERRORS):
            handlers.get(step.type, intake.deleted)(step.obj.item)


def _steps(current: Sequence[Obj], changes: Sequence[Change]) -> Iterator[_Step]:
    """A deletion has no time of its own, so it gets that of the last write before it."""
    latest = {change.obj.uid: change.obj.version for change in changes}
    unchanged = [Change(_LISTED, obj) for obj in current if obj.version > latest.get(obj.uid, -1)]
    known: set[str] = set()
    at = 0.0
    for event, obj in sorted((*changes, *unchanged), key=lambda change: change.obj.version):
        at = max(at, obj.created, obj.written_at())
        if obj.uid not in known and event != "ADDED":
            # It has had this spec since its last edit, whatever was written to its status later.
            yield _Step(obj.edited_at(at), _LISTED, obj)
        if obj.uid in known or event in ("ADDED", "DELETED"):
            yield _Step(at, event, obj)
        known.add(obj.uid)
