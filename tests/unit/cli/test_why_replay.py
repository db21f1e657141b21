"""`why` knows past changes only to the second, and must read them as a daemon that saw them would have."""

import pytest

from exporter.cli.why.objects import Obj
from exporter.cli.why.replay import Replay
from exporter.cli.why.sources import Change
from exporter.config import Config
from exporter.kube.model import Resource
from exporter.state.judge import Judge
from tests.bench.databases import OPERATOR, entry, stamp
from tests.bench.rig import START, custom_kind, ready, widget
from tests.lab import kinds

KIND = custom_kind(0)
OWNERS = Resource(KIND.group, KIND.version, KIND.plural, KIND.name, namespaced=True)
SERVICES = Resource("", "v1", "services", "Service", namespaced=True, custom=False)
BOTH, ONE = ["east", "west"], ["east"]


def owner(spec, members, *, edited=START, written=START, generation=1):
    status = ready(generation=generation) | {"members": members}
    obj = widget(KIND, "a", spec=spec, status=status, at=edited, generation=generation, creationTimestamp=stamp(START))
    obj["metadata"]["managedFields"][1] = entry(KIND, OPERATOR, written, {"status": status}) | {"subresource": "status"}
    return Obj(OWNERS, obj)


def child(of):
    return Obj(
        SERVICES,
        widget(kinds.SERVICE, "west", author=OPERATOR, at=START, owner=of.body, creationTimestamp=stamp(START)),
    )


def is_missing(*changes):
    replay = Replay(Config(), Judge(()), [], [Change(*each) for each in changes], START + 600)
    return "OperatorChildMissing" in {finding.rule.alert for finding in replay.findings}


@pytest.mark.parametrize("after", [0, 1, 100])
def test_a_child_that_an_edit_dropped_is_not_missing_even_in_the_owners_first_second(after):
    first = owner({"members": BOTH}, [])
    made = child(first)
    edited = owner({"members": ONE}, [], edited=START + after, generation=2)
    assert not is_missing(("ADDED", first), ("ADDED", made), ("MODIFIED", edited), ("DELETED", child(first)))


@pytest.mark.parametrize("after", [0, 2])
@pytest.mark.parametrize(("members", "missing"), [(ONE, False), (BOTH, True)])
def test_a_child_that_the_status_drops_as_its_last_word_is_not_missing(after, members, missing):
    first = owner({"size": 1}, BOTH)
    made, gone = child(first), child(first)
    last = owner({"size": 1}, members, written=START + after)
    assert is_missing(("ADDED", first), ("ADDED", made), ("DELETED", gone), ("MODIFIED", last)) is missing
