"""The names that docs/architecture.md calls public, and a program written against the first release."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SECTION = (ROOT / "docs/architecture.md").read_text().partition("## Public names")[2]
DOCUMENTED = [
    (module, name)
    for module, names in re.findall(r"^\| `(exporter[\w.]*)` \| (.*?) \|", SECTION, re.MULTILINE)
    for name in re.findall(r"`(\w+)`", names)
]
RELEASED = {
    ("exporter", "__version__"),
    ("exporter.assembly", "Assembly"),
    ("exporter.cli", "main"),
    ("exporter.daemon", "Daemon"),
    ("exporter.objects.facts", "Observer"),
    ("exporter.signals.hot_objects", "HotObjects"),
    ("exporter.signals.support.signal", "Signal"),
    ("exporter.thresholds", "Thresholds"),
}
OLD_PROGRAM = """
from exporter.assembly import Assembly
from exporter.config import Config
from exporter.kube.events import decode_item
from exporter.kube.model import Resource
from exporter.objects.facts import Sighting, Write
from exporter.objects.intake import Intake
from exporter.objects.state.judge import Judge
from exporter.objects.state.profile import load_profiles
from exporter.objects.state.verdict import State
from exporter.signals.support.metrics import OBJECT, Metric, object_labels
from exporter.signals.support.policy import Fault
from exporter.signals.support.signal import Signal
from exporter.thresholds import Thresholds

AGE = Metric("age", "gauge", OBJECT, "Help.")

class Failing(Signal):
    metrics = (AGE,)
    since = {}

    def sighted(self, sighting: Sighting):
        if sighting.record.verdict.state is State.FAILING:
            self.since.setdefault(sighting.record.kind, {})[sighting.record] = sighting.at

    def collect(self, scrape):
        return [AGE.sample(object_labels(record), age) for record, age in scrape.oldest(Fault.ROLLOUT, self.since)]

now = 1.8e9
assembly = Assembly(Config(), Judge(load_profiles(())), lambda: now)
assembly.add(Failing(assembly.index, assembly.policy))
intake = Intake(assembly.index, Resource("example.com", "v1", "widgets", "Widget", True), "")
intake.added(decode_item(b'{"metadata": {"name": "a"}, "status": {"phase": "Failed"}}'))
now += Thresholds(rollout_after=50).rollout_after
print([(sample.labels[-1], sample.value) for sample in assembly.read() if sample.metric is AGE])
"""


@pytest.mark.parametrize(("module", "name"), DOCUMENTED)
def test_a_public_name_can_be_imported(module, name):
    assert hasattr(importlib.import_module(module), name)


def test_what_was_released_is_still_public():
    assert RELEASED.issubset(DOCUMENTED)


def test_a_program_written_against_the_first_release_runs():
    assert subprocess.check_output([sys.executable, "-c", OLD_PROGRAM], cwd=ROOT, text=True) == "[('a', 50.0)]\n"
