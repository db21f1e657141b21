"""Makes the canaries' changes: the only writes that the exporter ever sends."""

import asyncio
import logging
import random
from collections.abc import Callable

import msgspec

from exporter.common.text import printable
from exporter.config.canary import CANARY_MANAGER
from exporter.kube.client import ApiClient
from exporter.kube.collection import Collection
from exporter.kube.events import decode_item
from exporter.kube.failures import Failure
from exporter.objects.records import Record
from exporter.signals.freshness.canary import CanaryState

log = logging.getLogger(__name__)

_LOOK_EVERY = 1.0
_CONFLICT = 409


class CanaryWriter:
    """Edits one canary each time that its interval has passed, and records whether the API server accepted that."""

    def __init__(self, client: ApiClient, clock: Callable[[], float], state: CanaryState) -> None:
        self._client = client
        self._clock = clock
        self._state = state
        self._tried_at = 0.0
        canary = state.canary
        self._name = printable(f"{canary.kind} {'/'.join(filter(None, (canary.namespace, canary.name)))}")

    async def run(self, is_ready: Callable[[], bool]) -> None:
        state, was_missing = self._state, False
        while True:
            # Replicas that look at different moments see one another's change, and so skip their own.
            await asyncio.sleep(_LOOK_EVERY * random.uniform(0.5, 1.5))
            record = state.record
            is_missing = record is None and is_ready()
            if is_missing and not was_missing:
                log.warning("The canary %s is not among the watched objects", self._name)
            was_missing = is_missing
            due = max(state.changed_at, self._tried_at) + state.canary.interval.seconds
            if record and record.stream.live and not record.is_at_rest and self._clock() >= due:
                self._note(await self._write(record))

    async def _write(self, record: Record) -> str:
        """Returns the `result` label of reconcile_exporter_canary_writes_total."""
        before, patch = self._state.value, self._state.patch(self._clock())
        try:
            answer = await self._client.request(
                "PATCH",
                f"{Collection(record.kind.resource, record.namespace).path}/{record.name}",
                params={"fieldManager": CANARY_MANAGER, "fieldValidation": "Strict"},
                body=msgspec.json.encode(patch),
                content_type="application/merge-patch+json",
            )
            after = self._state.value_in(decode_item(answer))
        except Failure as failure:
            return "conflict" if failure.code == _CONFLICT else failure.reason.value
        except ValueError:
            return "malformed"
        # A webhook that turns the change back leaves the operator nothing to answer.
        return "no_change" if after == before else "ok"

    def _note(self, result: str) -> None:
        self._state.results[result] += 1
        if result == "conflict":
            return
        self._tried_at = self._clock()
        broken = result != "ok"
        if broken and not self._state.broken:
            log.warning("Cannot change the canary %s: %s", self._name, result)
        elif self._state.broken and not broken:
            log.info("The canary %s can be changed again", self._name)
            # A write that was turned back may have shown in the watch, and asked for nothing.
            self._state.waiting_since = self._state.waiting_since and self._clock()
        self._state.broken = broken
