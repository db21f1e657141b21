"""Series never pass their caps, and the caps keep the worst suspects."""

import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporter.config import Config
from exporter.signals.support.policy import SUSPECT_AFTER, Caps, Fault, Policy
from exporter.signals.support.signal import Scrape
from exporter.signals.write_rate import MAX_MANAGERS_PER_KIND
from tests.bench.rig import Rig, custom_kind, widget
from tests.bench.suspects import SUSPECT_METRICS, misbehave
from tests.unit.objects.versions import KIND

MOST_SERIES_A_SUSPECT = 12


@pytest.mark.parametrize("seed", range(8))
def test_every_sort_of_suspect_fills_its_caps_and_none_passes_them(seed):
    rng = random.Random(seed)
    caps, each = Caps(per_kind=rng.randint(1, 3), in_all=rng.randint(1, 7)), rng.randint(2, 5)
    rig, kinds = Rig(Config(suspects=caps)), [custom_kind(number) for number in range(rng.randint(1, 3))]
    for kind in kinds:
        rig.list(kind)
    misbehave(rig, kinds, each)
    scrape = rig.scrape()

    for metric in SUSPECT_METRICS:
        by_kind = Counter(sample.labels["kind"] for sample in scrape.series(metric))
        assert by_kind.total() == min(caps.in_all, len(kinds) * min(each, caps.per_kind)), metric
        assert max(by_kind.values()) <= caps.per_kind, metric
    of_objects = Counter(sample.name for sample in scrape.samples if "object_name" in sample.labels)
    assert max(of_objects.values()) <= caps.in_all * MOST_SERIES_A_SUSPECT


def test_endless_managers_share_one_series():
    rig = Rig()
    rig.list(KIND, [widget(KIND, "w")])
    for number in range(200):
        rig.send(KIND, "MODIFIED", widget(KIND, "w", spec={"size": -number}, author=f"manager-{number}"))
    writes = rig.scrape().series("reconcile_writes_total")
    assert (len(writes), sum(sample.value for sample in writes)) == (MAX_MANAGERS_PER_KIND + 1, 200)


@given(st.lists(st.lists(st.integers(-6, 3), max_size=30), max_size=4), st.integers(1, 4), st.integers(1, 9))
def test_the_oldest_suspects_are_those_that_sorting_finds(offsets, per_kind, in_all):
    starts = {kind: {(kind, n): float(start) for n, start in enumerate(some)} for kind, some in enumerate(offsets)}
    due = {kind: sorted((s for s in some if some[s] <= 0), key=some.get) for kind, some in starts.items()}
    placed = [(place, starts[kind][s], s) for kind in due for place, s in enumerate(due[kind][:per_kind])]
    expected = [(suspect, SUSPECT_AFTER - start) for _, start, suspect in sorted(placed)[:in_all]]

    scrape = Scrape(SUSPECT_AFTER, Policy(Caps(per_kind, in_all)))
    assert scrape.oldest(Fault.ROLLOUT, starts) == expected
    shown = Counter(kind for (kind, _), _ in expected)
    assert scrape.dropped == Counter({kind: len(suspects) - shown[kind] for kind, suspects in due.items()})
