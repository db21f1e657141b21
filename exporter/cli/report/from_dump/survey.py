"""A first look through an audit log, for what the daemon learns from the cluster: the kinds and the operators."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

import msgspec
from msgspec import Struct

from exporter.cli.dumps import Dump
from exporter.cli.dumps.layouts import AGGREGATED_GROUPS
from exporter.cli.report.from_dump.logged_writes import LoggedDetails, ResourceKey, details_of
from exporter.common.api_groups import may_be_custom
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import Resource
from exporter.kube.selection import Selection
from exporter.objects.managers import is_kubectl_or_kubernetes, sounds_like_operator
from exporter.operators.rbac import USER_PREFIX
from exporter.signals.requests.audit_event import AcceptedWrite, Request, read_request

_UPDATES = ("update", "patch")
_WRITES = ("create", "delete", *_UPDATES)


class _Typed(Struct):
    """An object, of which only the kind is read."""

    kind: str


class LogSurvey:
    """What an audit log holds."""

    def __init__(self, dump: Dump, known: Mapping[ResourceKey, Resource], progress: Callable[[float], None]) -> None:
        self.events = 0
        self.began_at = 0.0
        # The kinds that are written, and those of them whose writes do not all come with the resulting object.
        self.written: dict[ResourceKey, Resource] = {}
        self.without_bodies: set[ResourceKey] = set()
        # For each custom kind, how often each ServiceAccount writes its status.
        self.status_writers: defaultdict[ResourceKey, Counter[str]] = defaultdict(Counter)
        self._known = known
        self._update_custom: set[tuple[ResourceKey, str]] = set()
        self._watch_custom: set[tuple[ResourceKey, str]] = set()
        self._write: set[str] = set()
        self._built_in_controllers: set[str] = set()
        for at, event in dump.audit_events():
            progress(at)
            self.events += 1
            self.began_at = self.began_at or at
            if (request := read_request(event)) and request.counts:
                self._note(request, details_of(event))

    def operator_accounts(self, selection: Selection) -> set[str]:
        """The ServiceAccounts that act as operators do: they update a selected custom kind, or watch one and write."""

        def of_selected(pairs: set[tuple[ResourceKey, str]]) -> set[str]:
            return {user for key, user in pairs if selection.wants(self._resource(key))}

        watching = of_selected(self._watch_custom)
        acting = {user for user in watching if user in self._write or _is_named_like_operator(user)}
        return (of_selected(self._update_custom) | acting) - self._built_in_controllers

    def _resource(self, key: ResourceKey) -> Resource:
        group, plural = key
        return self.written.get(key) or self._known.get(key) or Resource(group, "", plural, plural, namespaced=True)

    def _note(self, request: Request, details: LoggedDetails) -> None:
        key = (request.group, request.resource)
        is_custom = may_be_custom(request.group) and request.group not in AGGREGATED_GROUPS
        if request.write and request.subresource != "scale":
            self._note_write(request.write, details, is_custom=is_custom)
        if not request.user.startswith(USER_PREFIX):
            return
        if is_kubectl_or_kubernetes((details.user_agent or "").partition("/")[0]):
            # The garbage collector watches and writes every kind. A script's kubectl is no operator either.
            self._built_in_controllers.add(request.user)
        if is_custom and request.verb in _UPDATES:
            self._update_custom.add((key, request.user))
            if request.subresource == "status":
                self.status_writers[key][request.user] += 1
        elif is_custom and (request.verb == "watch" or request.from_informer):
            self._watch_custom.add((key, request.user))
        elif request.verb in _WRITES and not request.resource.endswith("reviews"):
            self._write.add(request.user)

    def _note_write(self, write: AcceptedWrite, details: LoggedDetails, *, is_custom: bool) -> None:
        key = (write.group, write.resource)
        if key not in self.written and key in self._known:
            self.written[key] = self._known[key]
        elif key not in self.written and is_custom:
            kind = _kind_of(details) or write.resource
            self.written[key] = Resource(write.group, "", write.resource, kind, namespaced=bool(write.namespace))
        if key in self.written and not details.has_body:
            self.without_bodies.add(key)


def _kind_of(details: LoggedDetails) -> str:
    try:
        return msgspec.json.decode(details.response_object, type=_Typed).kind
    except DECODE_ERRORS:
        return ""


def _is_named_like_operator(user: str) -> bool:
    return sounds_like_operator(user.rpartition(":")[2])
