"""The no-op writes that a script really sent, set against the audit tier's count of them."""

import itertools
import threading
import time
from collections import Counter

from tests.lab.incidents.tiers import AUDIT
from tests.lab.waiting import LabError, wait_for

TOLERANCE = 0.05


class NoopLedger:
    """`objects` are those that will be written, one of a kind: each a resource as its user sees it, and a name."""

    def __init__(self, stage, operator, objects):
        self._selector = operator.deployment.selector
        self._objects = objects
        self._versions = {}
        self._sent = Counter()
        self._sending = threading.Lock()
        self._edits = itertools.count()
        for resource, name in objects:
            self._is_unchanged(resource.get(name))
        stage.at_the_end(self._compare)

    def send(self, write):
        """`write` returns the API server's answer, which shows a no-op by keeping its resourceVersion."""
        with self._sending:
            answer = write()
            self._sent[answer["kind"]] += self._is_unchanged(answer)
        return answer

    def _is_unchanged(self, obj):
        before, self._versions[obj["kind"]] = self._versions.get(obj["kind"]), obj["metadata"]["resourceVersion"]
        return before == self._versions[obj["kind"]]

    def _compare(self, prometheus):
        with self._sending:
            wait_for(lambda: self._counted(prometheus), self._has_caught_up, interval=1, what=f"{dict(self._sent)}")
            # A count that is too high passes through the right value on its way.
            time.sleep(4)
            counted = self._counted(prometheus)
            figures = ", ".join(f"{counted[kind]:.0f} of {sent} to {kind}" for kind, sent in self._sent.items())
            if not self._sent or any(counted[kind] > sent * (1 + TOLERANCE) for kind, sent in self._sent.items()):
                raise LabError(f"the audit tier counted {figures or 'nothing'}")
        return f"no-op writes counted with audit: {figures}"

    def _has_caught_up(self, counted):
        return all(sent and counted[kind] >= sent * (1 - TOLERANCE) for kind, sent in self._sent.items())

    def _counted(self, prometheus):
        # A no-op counts once the watch has proved alive: in up to 90 s on an idle kind, at once after an edit.
        for resource, name in self._objects:
            self._is_unchanged(resource.patch(name, metadata={"labels": {"edit": str(next(self._edits))}}))
        found = prometheus.query(f'reconcile_noop_writes_total{{cluster="{AUDIT}", {self._selector}}}')
        return Counter({series.labels["kind"]: series.value for series in found})
