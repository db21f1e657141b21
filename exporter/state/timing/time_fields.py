"""Tells which times in a status promise work or record it, by their names, the CRD's descriptions and profiles."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any

from msgspec import Struct

from exporter.state import vocabulary
from exporter.state.profile import Profile, steps
from exporter.state.timing.words import CHORES, ROUNDS, RUNS, WORK, stems, word_set
from exporter.state.values import moment

MAX_FIELDS = 12
_MAX_KEYS = 4
# 2015 and 2100. A time outside them is a zero value, or no time at all.
_EARLIEST, _LATEST = 1_420_070_400, 4_102_444_800

_TIME = word_set("time timestamp at date on ts")
_PAST = word_set("last latest recent")
_PLAIN = WORK | _TIME | _PAST | word_set("most successful successfully success")
_LAST_WORDS = _TIME | word_set("due after triggered")
_STARTED = word_set("start started")
_ENDED = word_set("completion completed finish finished end ended")
# What happens outside the operator, what only may happen, and what is over: none of these has to go on.
_NO_DUTY = word_set("""
    active activity used access accessed login event request requested handled manual push commit change changed
    modified transition scale scaled error failure failed retry backoff attempt skipped missed expiry expire expires
    expiration window allowed eligible earliest possible available first created creation restore restart applied
""")
# Below these keys are copies: of a cloud's own record, of a spec, or of what happened before.
_COPIES = word_set("provider history spec template previous operation observe")

_SAYS_NO_DUTY = re.compile(r"deprecated|\bchange[ds]?\b|\bonly (\w+ ){0,2}(when|if)\b|\bmanual|no longer")
_SAYS_DUE = re.compile(
    r"\bwill (next )?(be )?(next )?(renew|rotat|refresh|run\b|reconcil|sync|schedul|re-?issu|execut)"
    r"|\bnext (scheduled )?(run|backup|sync|renewal|rotation|refresh|execution|reconcil)"
)
_SAYS_NO_PROMISE = re.compile(r"\b(retr(y|ies|ied)|back-?off|window|earliest|not before)\b")
_SAYS_PAST = re.compile(r"\b(last|was|most recent)\b")
_SAYS_ROUNDS = re.compile(r"\b(reconcil|poll|refresh|check|prob(e|ing)|scan|heartbeat|periodic)")


class Role(StrEnum):
    """What a time in a status stands for. The first two are the values of the label `evidence`."""

    # It promises the next piece of work.
    DEADLINE = "deadline"
    # It says when work that recurs was last done.
    HEARTBEAT = "heartbeat"
    # These two are never overdue. They show that a deadline which was left standing has been met.
    START = "start"
    END = "end"


class Source(StrEnum):
    """What gave a field its role."""

    NAME = "name"
    DESCRIPTION = "description"
    PROFILE = "profile"


class TimeField(Struct, frozen=True, cache_hash=True):
    """A field of a kind's status that may hold a time, and how to read it."""

    # Such as `status.conditions[].lastHeartbeatTime`.
    path: str
    steps: tuple[str, ...]
    role: Role
    source: Source
    # Its words for work, such as "refresh". They tie it to the spec's `refreshInterval`.
    work: frozenset[str]
    # Its name has no word that narrows it, as `lastAutomationRunTime` has.
    is_plain: bool = True

    @property
    def records_rounds(self) -> bool:
        """Whether it is said to record the operator's own rounds, and not a run or just any update."""
        return self.source is not Source.NAME or (bool(self.work & ROUNDS) and not self.work & RUNS)

    def latest_in(self, status: dict[str, Any]) -> float | None:
        """Its value in epoch seconds. Of many, as in a list, the latest: the others may be leftovers."""
        if len(self.steps) == 2:
            return _seconds(status.get(self.steps[1]))
        found: list[Any] = [status]
        for step in self.steps[1:]:
            if step == "[]":
                found = [item for each in found if type(each) is list for item in each]
            else:
                found = [each[step] for each in found if type(each) is dict and step in each]
        return max(filter(None, map(_seconds, found)), default=None)


def _seconds(value: Any) -> float | None:
    """Reads a time with its zone, or seconds since 1970."""
    if type(value) is str:
        value = _parse(value) if len(value) < 64 else None
    return value if type(value) in (int, float) and _EARLIEST < value < _LATEST else None


@lru_cache(maxsize=1024)
def _parse(text: str) -> float | None:
    # Go's Time.String ends in the zone's name.
    text = "".join(text.rsplit(" ", 2)[:2]) if text.count(" ") == 3 else text
    # A time with no zone could be many hours off.
    return moment(text) if any(sign in text[19:] for sign in "Z+-") else None


def guess_field(path: str, description: str = "") -> TimeField | None:
    """The field at a path in status, if its name or its description gives it a role."""
    keys = path.replace("[]", "").split(".")[1:]
    if not 0 < len(keys) <= _MAX_KEYS or "*" in keys or path.endswith("[]") or not all(map(str.isidentifier, keys)):
        return None
    if "[][]" in path:
        # `steps` has no way into a list of lists.
        return None
    outer = {word for key in keys[:-1] for word in stems(key)}
    # In `lastScan.time` the name is the parent's.
    name = keys[-1] if len(keys) == 1 or set(stems(keys[-1])) - _TIME else f"{keys[-2]}.{keys[-1]}"
    words = set(stems(name))
    description = description.lower()
    if outer & _COPIES or words & _NO_DUTY or _SAYS_NO_DUTY.search(description):
        return None
    work = (words & WORK) or (outer & WORK) or (words & CHORES)
    role, source = _role_by_name(name, words, work), Source.NAME
    if role is Role.DEADLINE and "next" not in words and _SAYS_PAST.search(description):
        role = Role.DEADLINE if _SAYS_DUE.search(description) else Role.HEARTBEAT
    if role is Role.HEARTBEAT and _PAST.isdisjoint(words) and not _SAYS_PAST.search(description):
        # A name such as `reissueOn` does not say whether it looks back or ahead.
        role = None if _SAYS_DUE.search(description) else role
    if role is None:
        role, source = _role_by_description(description), Source.DESCRIPTION
        said = {stem for word in description.split() for stem in stems(word)}
        work = said & (WORK if role is Role.DEADLINE else ROUNDS)
    if role is Role.DEADLINE and _SAYS_NO_PROMISE.search(description):
        return None
    # Nearly every condition has a lastUpdateTime, which moves when the condition does.
    if role is None or ("[]" in path and role is not Role.DEADLINE and not words & ROUNDS):
        return None
    return TimeField(path, steps(path), role, source, frozenset(work), words <= _PLAIN)


def _role_by_name(name: str, words: set[str], work: set[str]) -> Role | None:
    *_, before, last = ["", "", *vocabulary.words(name)]
    # The last word says what a field holds: `lastRunName` is no time.
    if last not in _LAST_WORDS and (WORK | CHORES).isdisjoint(stems(last)):
        return None
    if words & (_STARTED | _ENDED):
        return None if "next" in words else Role.START if words & _STARTED else Role.END
    if words & {"next", "due"}:
        # A next update or maintenance is mostly somebody else's, or only a chance for one.
        return Role.DEADLINE if work - {"update", "maintenance"} else None
    is_imperative = before in ("renew", "rotate", "refresh") and last in ("at", "after")
    if not words & _PAST and (is_imperative or (before == "renewal" and last in _TIME)):
        return Role.DEADLINE
    if words & _PAST or (last in _TIME and not work & RUNS):
        return Role.HEARTBEAT if work else None
    return Role.HEARTBEAT if last == "heartbeat" else None


def _role_by_description(description: str) -> Role | None:
    if _SAYS_DUE.search(description) and "expir" not in description:
        return Role.DEADLINE
    # A check that last passed an hour ago may well have been made since.
    records_rounds = _SAYS_PAST.search(description) and _SAYS_ROUNDS.search(description) and "passed" not in description
    return Role.HEARTBEAT if records_rounds else None


def guess_fields(paths: Iterable[str], descriptions: Mapping[str, str]) -> list[TimeField]:
    return [field for path in paths if (field := guess_field(path, descriptions.get(path, "")))]


def fields_to_read(guessed: Iterable[TimeField], profile: Profile | None) -> tuple[TimeField, ...]:
    """The guessed fields, less those of a role for which the profile names its own, or none."""
    fields = list(guessed)
    if profile is not None:
        for role, named in ((Role.DEADLINE, profile.deadlines), (Role.HEARTBEAT, profile.heartbeats)):
            if named is not True:
                paths = named or ()
                others = [field for field in fields if field.role is not role and field.path not in paths]
                fields = [_named_field(path, role) for path in paths] + others
    fields.sort(key=lambda field: field.role in (Role.START, Role.END))
    return tuple(fields[:MAX_FIELDS]) if fields and fields[0].role in (Role.DEADLINE, Role.HEARTBEAT) else ()


def _named_field(path: str, role: Role) -> TimeField:
    return TimeField(path, steps(path), role, Source.PROFILE, WORK.intersection(stems(path)))
