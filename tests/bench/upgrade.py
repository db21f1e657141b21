"""Memory through a release that edits many fields of every object, with a real fight going on amid it."""

import multiprocessing
import os
import string
from concurrent.futures import ProcessPoolExecutor

from tests.bench.figures import Figure, require
from tests.bench.rig import Rig, custom_kind, line, ready, widget
from tests.bench.usage import peak_mib, resident_mib

FIGHT = "fought-over"
FIELDS = [f"setting{letter}" for letter in string.ascii_letters[:32]]
CHANGED = 24
SECONDS_BETWEEN_REVERTS = 2

_NAME = "@name@"


class Upgrade:
    """A rig with `each` objects in each of some kinds, which are edited at `rate` objects a second."""

    def __init__(self, kinds, each, status=None, rate=3000):
        self.rig = Rig()
        self._kinds, self._each, self._rate = [custom_kind(number) for number in range(kinds)], each, rate
        self._status = status or ready()
        self._release = self._turns = 0
        for kind in self._kinds:
            self.rig.list(kind, (self._version(kind, f"w-{number}") for number in range(each)))
        self.rig.send(self._kinds[0], "ADDED", widget(self._kinds[0], FIGHT, spec={"size": 0}))

    @property
    def reverts(self):
        return self._turns - 1

    def edit_everything(self):
        self._release += 1
        lines = {kind: line("MODIFIED", self._version(kind, _NAME)) for kind in self._kinds}
        edits = ((kind, number) for number in range(self._each) for kind in self._kinds)
        for count, (kind, number) in enumerate(edits, 1):
            self.rig.feed(kind, lines[kind].replace(_NAME.encode(), b"w-%d" % number))
            if count % self._rate == 0:
                self.rig.wait(1)
            if count % (self._rate * SECONDS_BETWEEN_REVERTS) == 0:
                self.fight()

    def fight(self):
        self._turns += 1
        kind, side = self._kinds[0], self._turns % 2
        self.rig.send(kind, "MODIFIED", widget(kind, FIGHT, spec={"size": side}, author=f"r{side}", at=self.rig.now))

    def _version(self, kind, name):
        spec = dict.fromkeys(FIELDS, 0) | dict.fromkeys(FIELDS[:CHANGED], self._release)
        return widget(kind, name, spec=spec, status=self._status, at=self.rig.now)


def run(kinds=50, each=2000):
    # In a process of its own, whose heap no other benchmark has stretched.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        listed, peaks, shed = pool.submit(measure, kinds, each).result()
    yield Figure(f"resident with {kinds * each:,} objects in {kinds} kinds", listed, "MiB")
    yield Figure(f"peak, after {CHANGED} fields of each are edited", peaks[0], "MiB", at_most=220)
    yield Figure("peak, after a second such release", peaks[1], "MiB", at_most=220)
    yield Figure("entries shed", shed)


def measure(kinds, each):
    upgrade, peaks = Upgrade(kinds, each, rate=min(3000, kinds * each // 10)), []
    listed = resident_mib(os.getpid())
    for _ in range(2):
        upgrade.edit_everything()
        scrape = upgrade.rig.scrape()
        require("reverts", scrape.total("reconcile_fight_recent_reverts"), upgrade.reverts)
        peaks.append(peak_mib(os.getpid()))
    require("edits", scrape.total("reconcile_writes_total", manager="helm", change="content"), 2 * kinds * each)
    return listed, peaks, int(scrape.total("reconcile_exporter_shed_entries_total"))
