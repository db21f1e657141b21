"""Asks a source each question once, and notes what could not be read instead of failing."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from exporter.cli.why.kinds import Kinds
from exporter.cli.why.objects import Obj
from exporter.cli.why.sources import Change, Listing, Query, Source, Unavailable
from exporter.kube.crds import resource_of
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import Resource
from exporter.kube.selection import CRDS

_Answer = TypeVar("_Answer")


class Gap(NamedTuple):
    """Something that could not be read, and the section of the answer that lacks it."""

    section: str
    what: str
    why: str


class Reader:
    """A cache in front of a source. With "" for a section, a failure is not worth telling."""

    def __init__(self, source: Source, kinds: Kinds, watch_seconds: float) -> None:
        self.source = source
        self.kinds = kinds
        self.watch_seconds = watch_seconds
        self.gaps: dict[Gap, None] = {}
        self._answers: dict[object, asyncio.Future[Any]] = {}

    def note(self, section: str, what: str, why: object) -> None:
        if section:
            self.gaps[Gap(section, what, str(why))] = None

    async def select(self, section: str, query: Query) -> Listing:
        try:
            listing = await self._once(query, lambda: self.source.select(query))
        except Unavailable as error:
            self.note(section, query.resource.plural, error)
            return Listing([], complete=False)
        if not listing.complete:
            self.note(section, query.resource.plural, "too many to read them all")
        return listing

    async def get(self, section: str, resource: Resource, namespace: str, name: str) -> Listing:
        """A listing of the object, or of nothing."""
        try:
            found = await self._once((resource, namespace, name), lambda: self.source.get(resource, namespace, name))
        except Unavailable as error:
            self.note(section, resource.plural, error)
            return Listing([], complete=False)
        return Listing([found] if found else [], complete=True)

    async def changes(self, section: str, query: Query) -> list[Change]:
        try:
            return await self.source.changes(query, self.watch_seconds) if self.watch_seconds else []
        except Unavailable as error:
            self.note(section, query.resource.plural, error)
            return []

    async def log(self, section: str, pod: Obj, container: str) -> str:
        try:
            return await self._once((pod.key, container), lambda: self.source.log(pod, container))
        except Unavailable as error:
            self.note(section, "its log", error)
            return ""

    async def described(self, resource: Resource) -> Resource:
        """The kind with what its CRD adds, such as columns and the meaning of its times, as the daemon has it."""
        if resource.custom:
            for crd in (await self.get("", CRDS, "", f"{resource.plural}.{resource.group}")).objects:
                with suppress(*DECODE_ERRORS, KeyError):
                    return resource_of(crd.item) or resource
        return resource

    async def _once(self, key: object, read: Callable[[], Awaitable[_Answer]]) -> _Answer:
        if key not in self._answers:
            self._answers[key] = asyncio.ensure_future(read())
        answer: _Answer = await self._answers[key]
        return answer
