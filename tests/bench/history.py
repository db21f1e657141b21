"""What the history costs an event, and its size under a hot loop."""

import asyncio
import tempfile
from pathlib import Path

from exporter.config import Config
from exporter.findings.evaluator import FindingEvaluator
from exporter.history.database import Retention
from exporter.history.keeper import WRITE_EVERY, History
from exporter.history.model import FindingFilter, ObjectName
from tests.bench import replay
from tests.bench.databases import DATABASE
from tests.bench.figures import Figure, require
from tests.bench.rig import Rig, cpu_of, custom_kind, line, ready, widget

LIMIT = 2**20


class _Daemon:
    """Does on a `Rig` what the daemon does each second. With no folder, its history is in memory."""

    def __init__(self, folder, retention=None, *, has_history=True):
        self.rig = rig = Rig()
        self._evaluator = FindingEvaluator(rig.assembly.collect, lambda: rig.now, Config().thresholds)
        self.history = has_history and History(rig.assembly, self._evaluator, folder, retention or Retention())
        self.loop = asyncio.new_event_loop()
        if self.history:
            self.loop.run_until_complete(self.history.step())

    def second(self, kind, chunk):
        self.rig.feed(kind, chunk)
        self.rig.wait(1)
        if self.history:
            self.history.check_store()
        self._evaluator.evaluate_if_due(ready=True)
        if self.history:
            self.history.recorder.review()
            if self.rig.now % WRITE_EVERY == 0:
                self.loop.run_until_complete(self.history.step())


def run(objects=1000, events=30_000, loop_seconds=3600):
    with tempfile.TemporaryDirectory() as directory:
        listed, seconds = replay.record(objects, events)
        chunks = [b"".join(lines) for lines in seconds]
        daemons = [_Daemon(None), _Daemon(Path(directory, "cpu")), _Daemon(None, has_history=False)]
        costs = [0.0] * len(daemons)
        for daemon in daemons:
            daemon.rig.list(DATABASE, listed)
        # Turn by turn, so that all meet the same load on the machine.
        for chunk in chunks:
            for side, daemon in enumerate(daemons):
                costs[side] += cpu_of(lambda daemon=daemon, chunk=chunk: daemon.second(DATABASE, chunk))
        require("the store's problem", daemons[1].history.status.problem, None)
        yield Figure("CPU an event, with --storage.path over without", costs[1] / costs[0], "x", at_most=1.1)
        yield Figure("  over no history at all, not even in memory", costs[1] / costs[2], "x")
        yield from _hot_loop(Path(directory, "loop"), loop_seconds)


def _hot_loop(folder, seconds):
    """A hundred writes a second, beside an object that was stuck and has been mended."""
    kind, daemon = custom_kind(0), _Daemon(folder, Retention(size=LIMIT))
    daemon.rig.list(kind, [widget(kind, "stuck", status=ready(False)), widget(kind, "hot", status=ready())])
    daemon.second(kind, b"")
    daemon.second(kind, line("MODIFIED", widget(kind, "stuck", status=ready())))
    hot, largest = line("MODIFIED", widget(kind, "hot", status=ready() | {"tries": "COUNT"})), 0
    for second in range(seconds):
        daemon.second(kind, b"".join(hot.replace(b'"COUNT"', b"%d" % (100 * second + n)) for n in range(100)))
        largest = max(largest, sum(file.stat().st_size for file in folder.iterdir()))
    ask = daemon.loop.run_until_complete
    findings = ask(daemon.history.findings(FindingFilter())).findings
    require("findings", sorted(each.name for each in findings), ["hot", "stuck"])
    entries = ask(daemon.history.timeline(ObjectName(kind.group, kind.name, "default", "hot"))).entries
    require("writes in the timeline", sum(each.count for each in entries if each.part == "status"), 100 * seconds)
    measure = f"the folder during {seconds:,} s of 100 writes a second"
    yield Figure(measure, largest // 1024, "KiB", at_most=LIMIT / 1024)
