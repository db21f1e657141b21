"""Strategies for JSON, and a rig that keeps the writes which its index reports."""

from hypothesis import strategies as st

from exporter.objects.facts import Observer
from tests.bench.rig import Rig, custom_kind, widget

KIND = custom_kind(0)


def json_of(leaves, keys, size=20):
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4), max_leaves=size
    )


class Writes(Observer):
    def __init__(self):
        self.seen = []

    def written(self, write):
        self.seen.append(write)


def writes_of(first, *later):
    """The rig and its writes, after listing one object with the top-level fields `first` and changing it to `later`."""
    rig, writes = Rig(), Writes()
    rig.assembly.index.attach(writes)
    rig.list(KIND, [widget(KIND, "w") | first])
    for fields in later:
        rig.send(KIND, "MODIFIED", widget(KIND, "w") | fields)
    return rig, writes.seen
