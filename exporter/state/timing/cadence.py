"""Finds what an object's spec says about one of its status times: how often the work is due, or that it is off."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from msgspec import Struct

from exporter.state import vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.timing import cron
from exporter.state.timing.time_fields import Role, Source, TimeField
from exporter.state.timing.words import ROUNDS, RUNS, WORK, stems, word_set
from exporter.state.values import truth

_MAX_DEPTH, _MAX_ITEMS, _MAX_TEXT = 4, 16, 120

_INTERVAL = word_set("interval period frequency every after")
_SCHEDULE = word_set("schedule cronspec crontab recurrence")
_STOPS = word_set("suspend suspended pause paused disable disabled stop stopped skip manual once immutable")
_STARTS = word_set("enable enabled active auto automatic automated periodic")
_MODE = word_set("policy mode strategy trigger type")
_UNITS = {"seconds": 1, "second": 1, "sec": 1, "secs": 1, "minutes": 60, "mins": 60, "hours": 3600, "days": 86_400}
# These say nothing about which work a setting is for.
_GENERIC = _INTERVAL | _SCHEDULE | _STOPS | _STARTS | _MODE | word_set("expression config in is on only time")
# A schedule that has one of these may rightly run out, or skip its turn.
_LIMITS = word_set("endtime endat enddate until when stopstrategy maxruns runlimit")
_OFF_VALUES = word_set("manual once createdonce onchange ondemand never disabled off none paused suspended oneshot")
# A length of time with one of these words is not how often something is done.
_OTHER_TIMES = word_set("retention retain keep grace timeout retry cooldown window ttl expire delay backoff delete")
# Below these keys is the spec of something else.
_EMBEDDED = word_set("template spec values containers env")

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_TERM = re.compile(r"(\d{1,9}(?:\.\d+)?)(ms|[smhdw])")
_DURATION = re.compile(f"(?:{_TERM.pattern})+")


class _Says(Enum):
    """What one setting says about timed work."""

    INTERVAL = auto()
    SCHEDULE = auto()
    OFF = auto()
    # Off by a mode, such as `syncPolicy: Manual`, which tends to hold for more than the work that it names.
    MANUAL = auto()
    # A run that is still going holds up the next.
    NO_OVERLAP = auto()


class Setting(Struct, frozen=True, gc=False):
    """A spec field or an annotation that bears on timed work."""

    path: str
    says: _Says
    # The words that tell which work it is for. Empty where that is the work of the whole object.
    topic: frozenset[str]
    # The longest wait that an interval or a schedule allows. 0 where the unit is not known.
    seconds: float = 0.0


class Cadence(Struct, frozen=True, gc=False):
    """What the settings of an object say about one of its status times."""

    # The setting that switches the work off, if one does.
    off_by: str = ""
    # The interval or the schedule that may govern it, if there is one, and the longest wait which that allows.
    set_by: str = ""
    period: float = 0.0
    is_schedule: bool = False
    # The names leave no doubt that the field moves at that pace, as with `refreshInterval` and `refreshTime`.
    is_certain: bool = False
    waits_for_last_run: bool = False


def read_settings(spec: Any, annotations: Mapping[str, Any]) -> tuple[Setting, ...]:
    found = list(_settings_in(spec, "spec", frozenset(), 1)) if type(spec) is dict else []
    for key, value in annotations.items():
        name = key.rpartition("/")[2]
        setting = None if _IS_IRRELEVANT[name] else _setting("metadata.annotations", _WORDS[name], _WORDS[name], value)
        if setting is not None and setting.says in (_Says.OFF, _Says.MANUAL):
            found.append(setting)
    return _shared(tuple(found))


@lru_cache(maxsize=1024)
def _shared(settings: tuple[Setting, ...]) -> tuple[Setting, ...]:
    """An earlier equal tuple if there is one, so that similar objects share it."""
    return settings


def _settings_in(spec: dict[str, Any], path: str, outer: frozenset[str], depth: int) -> Iterator[Setting]:
    for key, value in spec.items():
        if _IS_IRRELEVANT[key] and type(value) is not dict and type(value) is not list:
            continue
        words = _WORDS[key]
        if value and _IS_LIMIT[key]:
            yield Setting(f"{path}.{key}", _Says.OFF, outer - _GENERIC)
        for item in value[:_MAX_ITEMS] if type(value) is list else (value,):
            if type(item) is not dict:
                if not words.isdisjoint(_TELLING) and (found := _setting(f"{path}.{key}", words, outer | words, item)):
                    yield found
            elif depth < _MAX_DEPTH and words.isdisjoint(_EMBEDDED):
                yield from _settings_in(item, f"{path}.{key}", outer | words, depth + 1)


def _setting(path: str, words: frozenset[str], all_words: frozenset[str], value: Any) -> Setting | None:
    """`words` are those of its own key, and `all_words` those of its whole path."""
    if value is None or len(text := str(value).strip().lower()) > _MAX_TEXT:
        return None
    topic = all_words.difference(_GENERIC, _UNITS)
    bare = text.replace("-", "").replace("_", "")
    if "concurrency" in words:
        return Setting(path, _Says.NO_OVERLAP, frozenset()) if bare == "forbid" else None
    if "immutable" in words:
        return Setting(path, _Says.OFF, frozenset()) if truth(value) and len(words) == 1 else None
    if words & _STOPS and (truth(value) or ("manual" in words and truth(value) is None and text)):
        return Setting(path, _Says.OFF, topic)
    if bare == "false" and (words & _STARTS or words <= WORK) and not words & _STOPS:
        return Setting(path, _Says.OFF, topic)
    if bare in _OFF_VALUES and words & (_MODE | _INTERVAL | _SCHEDULE | WORK):
        return Setting(path, _Says.MANUAL, topic)
    if all_words & _OTHER_TIMES or not (words & _INTERVAL or all_words & _SCHEDULE):
        return None
    if all_words & _SCHEDULE and (gap := _schedule_gap(text)):
        return Setting(path, _Says.SCHEDULE, topic, gap)
    if not words & (_INTERVAL | _SCHEDULE):
        return None
    if not text.strip("0hms") or text.startswith("-"):
        return Setting(path, _Says.OFF, topic)
    if text.isascii() and text.isdecimal():
        return Setting(path, _Says.INTERVAL, topic, int(text) * max(_UNITS.get(word, 0) for word in words))
    return Setting(path, _Says.INTERVAL, topic, seconds) if (seconds := _duration(text)) else None


def _duration(text: str) -> float | None:
    if _DURATION.fullmatch(text) is None:
        return None
    return sum(float(amount) * _SECONDS[unit] for amount, unit in _TERM.findall(text))


@lru_cache(maxsize=1024)
def _schedule_gap(text: str) -> float | None:
    return _duration(text.removeprefix("@every").strip()) if text.startswith("@every") else cron.longest_gap(text)


@lru_cache(maxsize=4096)
def cadence_of(field: TimeField, settings: tuple[Setting, ...]) -> Cadence:
    named = [each for each in settings if each.topic & field.work]
    general = [each for each in settings if not each.topic]
    for each in settings:
        if each.says in (_Says.OFF, _Says.MANUAL) and _switches_off(each, field, named):
            return Cadence(off_by=each.path)
    if field.work & RUNS:
        # A pruning that is a step of a scheduled run comes no more often than the run does.
        named += [each for each in general if each.says is _Says.SCHEDULE]
    for candidates in (named, general):
        if paces := [each for each in candidates if each.says in (_Says.INTERVAL, _Says.SCHEDULE)]:
            slowest = max(paces, key=lambda each: each.seconds)
            return Cadence(
                set_by=slowest.path,
                period=slowest.seconds,
                is_schedule=slowest.says is _Says.SCHEDULE,
                is_certain=all(each.seconds and _governs(each, field) for each in paces),
                waits_for_last_run=any(each.says is _Says.NO_OVERLAP for each in settings),
            )
    return Cadence()


def _switches_off(switch: Setting, field: TimeField, named: list[Setting]) -> bool:
    # `autoUpdate.enabled` also holds for whatever `autoUpdate.checkInterval` governs.
    if not switch.topic or any(switch.topic <= each.topic for each in named):
        return True
    # A bare `nextRun` may be that of any work.
    return switch.topic <= WORK and (switch.says is _Says.MANUAL or field.work <= {"schedule", "run"})


def _governs(pace: Setting, field: TimeField) -> bool:
    if field.source is Source.PROFILE or field.role is Role.DEADLINE:
        return True
    # A condition's lastProbeTime is often stamped only when the condition changes.
    if field.work <= {"update", "observe"} or "[]" in field.steps:
        return False
    if pace.topic:
        # `backupSyncPeriod` says nothing of a `lastBackupTime`.
        return pace.topic & WORK <= field.work | {"update"}
    if pace.says is _Says.SCHEDULE:
        return bool(field.work & (RUNS | {"sync", "scan"}))
    # Beside a bare `interval`, many operators stamp a reconcile or a sync only when it changed something.
    return field.is_plain and bool(field.work & (ROUNDS | RUNS) - {"reconcile"})


_TELLING = _GENERIC | WORK | {"concurrency"}
_WORDS: BoundedCache[str, frozenset[str]] = BoundedCache(lambda key: frozenset(stems(key)))
_IS_LIMIT: BoundedCache[str, bool] = BoundedCache(lambda key: "".join(vocabulary.words(key)) in _LIMITS)
# True of most keys, whose values then need no look.
_IS_IRRELEVANT: BoundedCache[str, bool] = BoundedCache(
    lambda key: _WORDS[key].isdisjoint(_TELLING) and not _IS_LIMIT[key]
)
