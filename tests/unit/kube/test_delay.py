"""When a stream counts as behind, on a simulated watch: hours of writes and reads, one check at a time."""

import itertools
from collections import deque

import pytest
from pytest import approx

from exporter.kube.delay import DelayGauge, Progress
from exporter.kube.timings import DEFAULT_TIMINGS

STEP = DEFAULT_TIMINGS.delay_interval
# The writes of other kinds, which move the server's version too.
OTHER_WRITES_A_STEP = 70


class Watch:
    """Its reader manages 100 events a second. `stamps` says whether the events tell when they were written."""

    def __init__(self, objects=1_000_000, stamps=False):
        self.gauge = DelayGauge(DEFAULT_TIMINGS)
        self.gauge.listed(0.0)
        self.objects, self.stamps, self.gives_checkpoints = objects, stamps, True
        self.now = self.heard_at = 0.0
        self.unread = deque()
        self.server_version = self.version = self.events = self.lists = self.checkpoints = 0
        self.verdicts = [False]

    @property
    def true_delay(self):
        return self.now - self.unread[0][0] if self.unread else 0

    @property
    def changes(self):
        return [behind for behind, _ in itertools.groupby(self.verdicts)][1:]

    def write(self, count):
        self.unread.extend((self.now, self.server_version + 1 + n) for n in range(count))
        self.server_version += count + OTHER_WRITES_A_STEP

    def run(self, seconds, writes_a_second):
        for _ in range(int(seconds / STEP)):
            self.now += STEP
            self.write(int(writes_a_second * STEP))
            self._read()
        return self

    def _read(self):
        read = [self.unread.popleft() for _ in range(min(int(100 * STEP), len(self.unread)))]
        if read:
            written_at, self.version = read[-1]
            self.events, self.heard_at = self.events + len(read), self.now
            if self.stamps:
                self.gauge.was_current(written_at)
        progress, silence = Progress(self.now, str(self.version), self.events), self.now - self.heard_at
        self.gauge.review(progress, silence if silence >= 2 else 0)
        self.verdicts.append(self.gauge.behind)
        if self.gauge.list_is_cheaper(progress, self.objects):
            self.lists, self.version = self.lists + 1, self.server_version
            self.unread.clear()
            self.gauge.listed(self.now)
        elif read and self.gauge.checkpoint_is_due(self.now):
            self.checkpoints += 1
            version = str(self.server_version) if self.gives_checkpoints else None
            self.gauge.add_checkpoint(self.now, version, self.events)


@pytest.mark.parametrize("writes_a_second", [0, 2, 100])
def test_a_stream_that_keeps_up_is_never_behind_whatever_times_its_objects_carry(writes_a_second):
    watch = Watch().run(600, writes_a_second)
    assert watch.changes == []
    assert watch.gauge.delay(watch.now) <= DEFAULT_TIMINGS.checkpoint_after


def test_the_server_is_asked_nothing_while_the_events_tell_their_time():
    assert Watch(stamps=True).run(600, 100).checkpoints == 0


@pytest.mark.parametrize(("stamps", "error"), [(True, 1), (False, 12)])
def test_the_delay_is_never_understated_and_close_to_the_truth(stamps, error):
    watch = Watch(stamps=stamps)
    for _ in range(100):
        watch.run(2, 200)
        assert watch.true_delay <= watch.gauge.delay(watch.now) <= watch.true_delay + error
        assert watch.gauge.behind or watch.true_delay <= DEFAULT_TIMINGS.behind_after + 1
    assert watch.true_delay == approx(100, abs=1)
    assert watch.changes == [True]


def test_an_upgrade_that_edits_everything_once_is_read_to_its_end():
    watch = Watch(objects=10_000)
    watch.write(10_000)
    watch.run(110, 0)
    assert (watch.changes, watch.events, watch.lists) == ([True, False], 10_000, 0)


def test_a_backlog_that_is_soon_read_is_not_given_up_however_few_the_objects():
    watch = Watch(objects=1)
    watch.write(4000)
    watch.run(60, 0)
    assert (watch.changes, watch.events, watch.lists) == ([True, False], 4000, 0)


@pytest.mark.parametrize("stamps", [True, False])
@pytest.mark.parametrize("writes_a_second", [120, 200, 1000])
def test_lasting_overload_relists_and_does_not_flap(writes_a_second, stamps):
    watch = Watch(objects=100, stamps=stamps).run(1200, writes_a_second)
    assert watch.changes == [True]
    assert watch.lists > 3
    assert watch.true_delay < 60
    assert watch.run(200, 20).changes == [True, False]


def test_bursts_that_come_again_and_again_end_as_one_long_fall():
    watch = Watch(stamps=True)
    for _ in range(10):
        watch.write(2000)
        watch.run(60, 10)
    assert watch.changes == [True, False, True]
    assert watch.run(12, 0).changes == [True, False, True, False]


def test_a_stall_with_little_to_read_after_it_is_no_fall():
    watch = Watch().run(10, 0)
    watch.now += 60
    watch.write(20)
    assert watch.run(30, 0).changes == []


@pytest.mark.parametrize(("writes_a_second", "changes"), [(200, [True]), (50, [])])
def test_a_server_that_gives_no_checkpoint_hides_no_delay(writes_a_second, changes):
    watch = Watch(stamps=True)
    watch.gives_checkpoints = False
    assert watch.run(60, writes_a_second).changes == changes


def test_versions_that_are_not_numbers_never_make_a_stream_behind():
    gauge = DelayGauge(DEFAULT_TIMINGS)
    gauge.listed(0)
    for now in range(1, 100):
        gauge.review(Progress(now, "a", now), 0)
        gauge.add_checkpoint(now, "b", now)
        assert not gauge.behind
