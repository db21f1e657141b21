"""Calls the observers' hooks, so that an exception in one observer costs the others nothing."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, TypeVar, TypeVarTuple

from exporter.common.bugs import log_once
from exporter.objects.facts import Event, ObjectVersion, Observer, Write
from exporter.objects.records import Kind, Record, Stream
from exporter.state.verdict import State

log = logging.getLogger(__name__)

_Arguments = TypeVarTuple("_Arguments")
_Argument = TypeVar("_Argument")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def name_of(observer: Observer) -> str:
    """What logs and metrics call an observer: `hot_objects` for the class `HotObjects`."""
    return _WORD_START.sub("_", type(observer).__name__).lower()


class ObserverErrors:
    """The exceptions that each observer's hooks have raised, by its name."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.counts: Counter[str] = Counter()
        self.latest_at: dict[str, float] = {}
        # Those whose last `tick` raised. Nothing of theirs expires, so what they hold may be out of date.
        self.not_ticking: set[str] = set()
        self._clock = clock

    def note(self, observer: str, hook: str, error: Exception) -> None:
        self.counts[observer] += 1
        self.latest_at[observer] = self._clock()
        if hook == "tick":
            self.not_ticking.add(observer)
        log_once(log, f"The signal {observer} failed in {hook}", error)


class ListenerList(Generic[*_Arguments]):
    """The callbacks that listen to one sort of event. Calling it calls each, and survives their exceptions."""

    def __init__(self, name: str, errors: ObserverErrors) -> None:
        self._name = name
        self._errors = errors
        self._listeners: list[tuple[str, Callable[[*_Arguments], None]]] = []

    def add(self, observer: str, listener: Callable[[*_Arguments], None]) -> None:
        self._listeners.append((observer, listener))

    def __call__(self, *arguments: *_Arguments) -> None:
        for observer, listener in self._listeners:
            try:
                listener(*arguments)
            except Exception as error:
                self._errors.note(observer, self._name, error)

    def call_with(self: "ListenerList[_Argument]", argument: _Argument) -> None:
        """The same for the hooks that run on every event: Python calls much faster without a `*`."""
        for observer, listener in self._listeners:
            try:
                listener(argument)
            except Exception as error:
                self._errors.note(observer, self._name, error)


class ObserverDispatcher:
    """One `ListenerList` for each hook of `Observer`, with only those who override it, to keep events cheap."""

    def __init__(self, errors: ObserverErrors) -> None:
        self.sighted: ListenerList[ObjectVersion] = ListenerList("sighted", errors)
        self.created: ListenerList[Event] = ListenerList("created", errors)
        self.written: ListenerList[Write] = ListenerList("written", errors)
        self.deleted: ListenerList[Event] = ListenerList("deleted", errors)
        self.adopted: ListenerList[Record] = ListenerList("adopted", errors)
        self.linked: ListenerList[Record] = ListenerList("linked", errors)
        self.judged: ListenerList[Record, State | None] = ListenerList("judged", errors)
        self.forgotten: ListenerList[Record] = ListenerList("forgotten", errors)
        self.stream_closed: ListenerList[Stream] = ListenerList("stream_closed", errors)
        self.kind_closed: ListenerList[Kind] = ListenerList("kind_closed", errors)
        self.reconfigured: ListenerList[()] = ListenerList("reconfigured", errors)
        self.tick: ListenerList[float] = ListenerList("tick", errors)

    def add(self, observer: Observer, name: str) -> None:
        """Adds an observer after its helpers. Their exceptions count under its name."""
        for helper in observer.helpers():
            self.add(helper, name)
        hooks: dict[str, Any] = vars(self)
        for method, hook in hooks.items():
            if getattr(type(observer), method) is not getattr(Observer, method):
                hook.add(name, getattr(observer, method))
