"""Decodes one audit event into the little that is needed of its request."""

from datetime import datetime
from enum import Enum, auto
from typing import Annotated, Literal
from urllib.parse import parse_qsl

import msgspec
from msgspec import Meta, Raw, Struct, field

from exporter.objects.managers import MAX_MANAGER_LENGTH

_LONGEST_NAME = 512
_LONGEST_QUERY = 2048
# Others, such as a Pod's proxy, take a PUT and leave the object alone.
STORED_SUBRESOURCES = ("", "status", "scale")

_Time = Annotated[datetime, Meta(tz=True)]


class _User(Struct, frozen=True, gc=False):
    """The `user` of an audit event."""

    username: str | None = None


class _Reference(Struct, frozen=True, gc=False, rename="camel"):
    """The `objectRef` of an audit event."""

    api_group: str | None = None
    resource: str | None = None
    subresource: str | None = None
    namespace: str | None = None
    name: str | None = None


class _Status(Struct, frozen=True, gc=False):
    """The `responseStatus` of an audit event."""

    code: int | None = None
    message: str | None = None


class _Annotations(Struct, frozen=True, gc=False):
    """The `annotations` of an audit event."""

    decision: str | None = field(name="authorization.k8s.io/decision", default=None)


class _Event(Struct, gc=False, rename="camel"):
    """The fields of an audit.k8s.io/v1 Event that are read."""

    audit_id: Annotated[str, Meta(min_length=1)] = field(name="auditID")
    stage: Literal["RequestReceived", "ResponseStarted", "ResponseComplete", "Panic"]
    verb: str
    uri: str | None = field(name="requestURI", default=None)
    user: _User | None = None
    user_agent: str | None = None
    object_ref: _Reference | None = None
    response_status: _Status | None = None
    request_received_timestamp: _Time | None = None
    stage_timestamp: _Time | None = None
    annotations: _Annotations | None = None


class Denial(Enum):
    """Why a request got 403, where its event tells."""

    UNAUTHORIZED = auto()
    NAMESPACE_TERMINATING = auto()
    QUOTA = auto()


class AcceptedWrite(Struct, frozen=True, gc=False):
    """An update of an existing object that the API server accepted. Times are the server's."""

    user: str
    # Empty where the event does not tell.
    manager: str
    group: str
    resource: str
    namespace: str
    name: str
    began: float
    ended: float
    subresource: str = ""


class Request(Struct, frozen=True, gc=False):
    """One request to the API server, as one of its audit events tells of it."""

    id: int
    # A request has an event for each stage. True for the one at which it is counted.
    counts: bool
    user: str
    verb: str
    group: str
    resource: str
    code: int
    began: float | None
    at: float | None
    # Set if it was an accepted update.
    write: AcceptedWrite | None
    subresource: str
    namespace: str
    name: str
    denial: Denial | None
    # With its question mark, or empty.
    query: str

    @property
    def dry_run(self) -> bool:
        return self._has("dryRun=")

    @property
    def from_informer(self) -> bool:
        """An informer's list says how old the answer may be. A one-off list hardly ever does."""
        return self.verb == "list" and self._has("resourceVersion=")

    @property
    def streams_list(self) -> bool:
        return self._has("sendInitialEvents=true")

    def _has(self, parameter: str) -> bool:
        return f"?{parameter}" in self.query or f"&{parameter}" in self.query


_decode_event = msgspec.json.Decoder(_Event).decode


def read_request(data: Raw | bytes) -> Request | None:
    """None for anything that is not an audit event. The feed counts those as unreadable."""
    try:
        event = _decode_event(data)
    except (ValueError, RecursionError):
        return None
    target = event.object_ref or _Reference()
    user = _short(event.user.username if event.user else None)
    group, resource = _short(target.api_group), _short(target.resource)
    code = (event.response_status.code if event.response_status else None) or 0
    began, at = _seconds(event.request_received_timestamp), _seconds(event.stage_timestamp)
    subresource, namespace, name = _short(target.subresource), _short(target.namespace), _short(target.name)
    write = None
    # An apply that creates its object gets 201.
    is_update = event.verb in ("update", "patch") and code == 200 and subresource in STORED_SUBRESOURCES
    if is_update and began and at and (manager := _manager_unless_dry_run(event)) is not None:
        write = AcceptedWrite(user, manager, group, resource, namespace, name, began, at, subresource)
    return Request(
        id=hash(event.audit_id),
        counts=_counts(event, code),
        user=user,
        verb=_short(event.verb),
        group=group,
        resource=resource,
        code=code,
        began=began,
        at=at,
        write=write,
        subresource=subresource,
        namespace=namespace,
        name=name,
        denial=_denial(event) if code == 403 else None,
        query="".join((event.uri or "").partition("?")[1:]),
    )


def _denial(event: _Event) -> Denial | None:
    """The message is the API server's own wording. It is looked at here, and not kept."""
    if event.annotations and event.annotations.decision == "forbid":
        return Denial.UNAUTHORIZED
    message = (event.response_status.message if event.response_status else None) or ""
    if "because it is being terminated" in message:
        return Denial.NAMESPACE_TERMINATING
    return Denial.QUOTA if "exceeded quota:" in message else None


def _counts(event: _Event, code: int) -> bool:
    if event.stage == "ResponseStarted":
        # A request that fails authentication has no later stage. It has no user either, so it is no operator's.
        return event.verb == "watch" or code == 401
    # A watch that ran was counted when it started, perhaps longer ago than its ID is remembered.
    return event.stage != "RequestReceived" and (event.verb != "watch" or code >= 400)


def _manager_unless_dry_run(event: _Event) -> str | None:
    """The name that managedFields would show. None also where a dry run cannot be ruled out."""
    query = (event.uri or "").partition("?")[2]
    if not event.uri or len(query) > _LONGEST_QUERY:
        return None
    # The API server reads the first of a repeated parameter.
    parameters = dict(reversed(parse_qsl(query)))
    if "dryRun" in parameters:
        return None
    manager = parameters.get("fieldManager") or (event.user_agent or "").partition("/")[0]
    # The API server cleans up and shortens other names in its own way.
    return manager[:MAX_MANAGER_LENGTH] if manager.isascii() and manager.isprintable() else ""


def _short(text: str | None) -> str:
    return (text or "")[:_LONGEST_NAME]


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
