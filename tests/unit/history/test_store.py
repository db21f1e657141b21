"""The store on a real disk: killed, damaged, and at its size limit."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from exporter.cli.parser import build_parser
from exporter.findings.model import Unit
from exporter.history import queries
from exporter.history.batch import Batch, StoredFinding
from exporter.history.database import Retention
from exporter.history.model import Entry, EntryType, FindingFilter, PastFinding
from exporter.history.store import IN_MEMORY_SIZE, Store

MIB = 2**20


def finding(number, ended=None):
    texts = dict.fromkeys(("alert", "form", "severity", "group", "kind", "namespace", "subject", "blame"), "word")
    times = {"began": number, "confirmed": number, "ended": ended}
    figures = {"value": 1, "threshold": 1, "unit": Unit.COUNT}
    rest = {"operator": None, "cause": None, "evidence": "x" * 300, "labels": {}}
    return StoredFinding(PastFinding(id=str(number), name=f"n{number}", **texts, **times, **figures, **rest), (), 0)


def opened(folder, size=256 * MIB):
    store = Store(folder, Retention(size=size))
    assert store.open() is not None
    store.use_file(Batch(0.0), is_foreign=False)
    assert store.is_on_disk
    return store


def ids(store):
    page = store.run(lambda database: queries.findings(database.connection, FindingFilter(limit=100_000)))
    return sorted(int(each.id) for each in page.findings)


def write_for_ever(folder):
    """Says each number once it is stored."""
    store = opened(folder)
    for number in range(len(ids(store)), 10**9):
        store.write(Batch(0.0, [finding(number)], notes={"large": b"%d" % number * 50_000}))
        print(number, flush=True)


def test_a_kill_at_any_moment_loses_nothing_that_was_written(tmp_path):
    script = f"from {__name__} import *; from pathlib import Path; write_for_ever(Path(sys.argv[1]))"
    rounds = random.Random(1)
    for _ in range(5):
        with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE) as writer:
            last = max(int(writer.stdout.readline()) for _ in range(rounds.randrange(1, 9)))
            # The writer is nearly always in the middle of a transaction.
            writer.kill()
        store = opened(tmp_path)
        assert ids(store)[: last + 1] == list(range(last + 1))
        store.close()
    assert not list(tmp_path.glob("*spoilt*"))


def test_a_transaction_that_a_kill_cut_off_is_rolled_back(tmp_path):
    store = opened(tmp_path)
    store.write(Batch(0.0, [finding(1)]))
    store.close()
    script = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA cache_size = 1")
db.execute("DELETE FROM findings")
db.execute("INSERT INTO notes VALUES ('large', zeroblob(3000000))")
os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "history.db"])
    assert (tmp_path / "history.db-journal").stat().st_size
    assert ids(opened(tmp_path)) == [1]


def other_database(file):
    file.unlink()
    with closing(sqlite3.connect(file)) as db:
        db.execute("CREATE TABLE recipes (name)")


def without_a_table(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("DROP TABLE notes")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.write_text("no database at all\n" * 500),
        lambda file: file.write_bytes(file.read_bytes()[:10_000]),
        other_database,
        without_a_table,
    ],
    ids=["text", "cut short", "other database", "without a table"],
)
def test_a_spoilt_file_is_kept_as_it_is(tmp_path, spoil):
    opened(tmp_path).close()
    spoil(tmp_path / "history.db")
    spoilt = (tmp_path / "history.db").read_bytes()
    store = opened(tmp_path)
    store.write(Batch(0.0, [finding(1)]))
    assert (ids(store), store.is_on_disk, store.status.set_aside) == ([1], True, 1)
    assert [each.read_bytes() for each in tmp_path.glob("history.spoilt.*.db")] == [spoilt]


@pytest.mark.parametrize("spoil", [lambda file: file.write_bytes(b"\xff" * 50_000), lambda file: file.unlink()])
def test_a_write_is_not_lost_when_the_file_goes_bad_under_it(tmp_path, spoil):
    store = opened(tmp_path)
    spoil(tmp_path / "history.db")
    store.write(Batch(0.0, [finding(1)]))
    assert not store.is_on_disk
    assert store.open() is not None
    store.use_file(Batch(0.0), is_foreign=False)
    store.close()
    assert ids(opened(tmp_path)) == [1]


def test_a_row_that_cannot_be_read_costs_only_itself(tmp_path):
    store = opened(tmp_path)
    store.write(Batch(0.0, [finding(1), finding(2)]))
    store.run(lambda database: database.connection.execute("UPDATE findings SET body = '{' WHERE id = '1'"))
    assert ids(store) == [2]


def test_a_path_that_is_a_file_says_so(tmp_path):
    (tmp_path / "file").touch()
    store = Store(tmp_path / "file", Retention())
    assert (store.open(), store.status.problem, store.status.detail) == (None, "unwritable", "File exists")


def test_a_folder_may_have_any_name(tmp_path):
    folder = tmp_path / "new" / "what? 100% #é"
    opened(folder).close()
    assert (folder / "history.db").stat().st_size


def test_the_folder_stays_within_its_limit_and_the_oldest_that_has_ended_goes_first(tmp_path):
    store = opened(tmp_path, size=MIB)
    store.write(Batch(0.0, [finding(0)]))
    for first in range(1, 3000, 100):
        entries = {(f"object/{first}", 0.0, number): Entry(EntryType.WRITE, first, first) for number in range(150)}
        store.write(Batch(0.0, [finding(number, ended=number) for number in range(first, first + 100)], [], entries))
        assert sum(each.stat().st_size for each in tmp_path.iterdir()) <= MIB
    kept = ids(store)
    assert store.is_on_disk
    assert kept == [0, *range(kept[1], 3001)]
    assert len(kept) > 200


def test_a_limit_that_was_lowered_holds_from_the_start(tmp_path):
    store = opened(tmp_path)
    store.write(Batch(0.0, [finding(number, ended=number) for number in range(3000)]))
    store.close()
    assert ids(opened(tmp_path, size=MIB))[-1] == 2999
    assert (tmp_path / "history.db").stat().st_size <= MIB


def test_more_open_findings_than_memory_has_room_for_are_not_lost():
    store = Store(None, Retention())
    store.write(Batch(0.0, [finding(number) for number in range(12_000)]))
    assert len(ids(store)) == 12_000


def test_the_history_in_memory_is_bounded():
    store = Store(None, Retention())
    for first in range(0, 20_000, 500):
        store.write(Batch(0.0, [finding(number, ended=number) for number in range(first, first + 500)]))
    assert IN_MEMORY_SIZE / 2 < store.status.size <= IN_MEMORY_SIZE


@pytest.mark.parametrize("text", ["256MiB", "256MB", "256Mi", "256 mib", "0.25GB", "268435456B"])
def test_a_size_is_read_as_people_write_it(text):
    assert build_parser().parse_args([f"--storage.retention.size={text}"]).retention_size == 256 * MIB


@pytest.mark.parametrize(
    "flag",
    [
        "retention.size=256",
        "retention.size=1KB",
        "retention.size=-1MB",
        "retention.time=7",
        "retention.time=0s",
        "path=",
    ],
)
def test_a_setting_that_cannot_be_meant_is_refused(flag, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([f"--storage.{flag}"])
    assert f"--storage.{flag.partition('=')[0]}" in capsys.readouterr().err
