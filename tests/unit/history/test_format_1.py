"""A store that the first release with a history wrote. Every later release must open it whole: never rewrite it."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from exporter.assembly import Assembly
from exporter.config import Config
from exporter.config.validation import validate
from exporter.findings.evaluator import FindingEvaluator
from exporter.history import queries
from exporter.history.batch import Batch
from exporter.history.database import Retention
from exporter.history.model import FindingFilter, ObjectName
from exporter.history.notebook import RESTAMPING
from exporter.history.recorder import Recorder
from exporter.history.store import Store
from exporter.state.judge import Judge

FOLDER = Path(__file__).with_name("format-1")
CONTENTS = json.loads((FOLDER / "contents.json").read_bytes())


@pytest.fixture
def opened(tmp_path, caplog):
    shutil.copy(FOLDER / "history.db", tmp_path)
    store = Store(tmp_path, Retention())
    saved = store.open()
    store.use_file(Batch(saved.alive_at), is_foreign=False)
    assert store.is_on_disk
    yield saved, lambda query, *arguments: store.run(lambda database: query(database.connection, *arguments))
    assert [each.message for each in caplog.get_records("call") if each.levelname != "INFO"] == []


def holds(found, stored):
    """Whether all that was stored is there. A later release may add fields."""
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


def as_json(value):
    return json.loads(msgspec.json.encode(value))


def test_its_findings_are_whole(opened):
    saved, ask = opened
    assert holds(as_json(ask(queries.findings, FindingFilter()).findings), CONTENTS["findings"])
    assert len(saved.recent_findings) == len(CONTENTS["findings"])


def test_its_timelines_are_whole(opened):
    _, ask = opened
    for subject, entries in CONTENTS["timelines"].items():
        if subject.startswith("object/"):
            found = ask(queries.entries_of, ObjectName(*subject.split("/")[1:]))
        else:
            found = ask(queries.spans_of, [subject], 0.0)
        assert holds(as_json(found), entries), subject


def test_each_of_its_notes_has_a_reader(opened):
    saved, _ = opened
    canary = {"kind": "Topic.example.com", "namespace": "shop", "name": "canary", "annotation": "poke"}
    assembly = Assembly(validate({"canaries": [canary]}, Config), Judge(()), lambda: saved.alive_at, audit=True)
    recorder = Recorder(assembly, FindingEvaluator(assembly.collect, lambda: saved.alive_at, Config().thresholds))
    recorder.expect(saved)
    types = {memory.topic: memory.note_type for memory in recorder.notebook.all_memories}
    assert len(types) == len(recorder.notebook.all_memories), "two memories share a topic"
    assert sorted(saved.notes) == CONTENTS["topics"]
    assert assembly.index.known_restamping
    for topic in saved.notes.keys() - {RESTAMPING}:
        for stored in json.loads(saved.notes[topic]):
            note = msgspec.json.decode(json.dumps(stored["note"]), type=types[topic])
            assert holds(as_json(note), stored["note"]), topic
