"""The daemon on a store that is locked, spoilt, full, read-only, newer or foreign. No metric may stop."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.lab import Exporter, wait_for
from tests.lab.exporter import INSTALLED_COMMAND

FORMAT_1 = Path(__file__).parents[2] / "unit" / "history" / "format-1"
STUCK = "reconcile_object_rollout_age_seconds"

# As root, a file's mode forbids nothing. So these take a mount of their own, which ends with its process.
needs_mounts = pytest.mark.skipif(
    not shutil.which("unshare")
    or subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"]).returncode,
    reason="needs a user and mount namespace",
)


@pytest.fixture
def start(plane, shop, tmp_path):
    def start(mount=None):
        script = f'{mount} && exec "$@"'
        command = ("unshare", "-rm", "sh", "-c", script, tmp_path) if mount else ()
        flags = (f"--storage.path={tmp_path}", f"--include=*.{shop.group}")
        return Exporter(plane.kubeconfig(), *flags, command=(*command, INSTALLED_COMMAND))

    return start


@pytest.fixture(scope="module")
def earlier(plane, shop, tmp_path_factory):
    """A store of this cluster, and the id of its one finding."""
    folder = tmp_path_factory.mktemp("earlier")
    with Exporter(plane.kubeconfig(), f"--storage.path={folder}", f"--include=*.{shop.group}") as exporter:
        wait_until_stored(exporter)
        finding = the_finding(exporter)
        assert exporter.stop() == 0
    return folder / "history.db", finding


def the_finding(exporter):
    (finding,) = wait_for(lambda: exporter.findings(status="open"))
    assert exporter.scrape().value(STUCK, object_name="stuck") > 7200
    return finding["id"]


def wait_until_stored(exporter):
    wait_for(lambda: exporter.scrape().value("reconcile_exporter_storage_up"))


def wait_for_problem(exporter, reason):
    wait_for(lambda: exporter.scrape().value("reconcile_exporter_storage_problem_info", reason=reason))
    assert exporter.scrape().value("reconcile_exporter_storage_up") == 0
    (line,) = (line for line in exporter.log.splitlines() if "Keeping the history in memory" in line)
    return line


def test_a_second_process_leaves_the_store_alone_and_takes_over_when_the_first_ends(start):
    with start() as first:
        wait_until_stored(first)
        finding = the_finding(first)
        with start() as second:
            assert "another process is using it" in wait_for_problem(second, "locked")
            assert the_finding(second) != finding
            first.process.kill()
            wait_until_stored(second)
            assert [each["id"] for each in second.findings()] == [finding]


def test_a_spoilt_file_is_kept_and_a_new_one_begun(start, earlier, tmp_path):
    whole = earlier[0].read_bytes()
    spoilt = whole[:8192] + b"\xff" * (len(whole) - 8192)
    (tmp_path / "history.db").write_bytes(spoilt)
    with start() as exporter:
        wait_until_stored(exporter)
        assert the_finding(exporter) != earlier[1]
        (kept,) = tmp_path.glob("history.spoilt.*.db")
        assert kept.read_bytes() == spoilt
        assert kept.name in exporter.log


def test_a_newer_format_is_refused_untouched(start, earlier, tmp_path):
    file = Path(shutil.copy(earlier[0], tmp_path))
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 2")
    before = file.read_bytes()
    with start() as exporter:
        assert "format 2, from a later release" in wait_for_problem(exporter, "newer_format")
        assert the_finding(exporter) != earlier[1]
        assert exporter.stop() == 0
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"history.db": before}


def test_another_clusters_store_is_kept_and_not_believed(start, tmp_path):
    shutil.copy(FORMAT_1 / "history.db", tmp_path)
    with start() as exporter:
        wait_until_stored(exporter)
        the_finding(exporter)
        assert len(exporter.findings()) == 1
        (kept,) = tmp_path.glob("history.other-cluster.*.db")
        assert kept.read_bytes() == (FORMAT_1 / "history.db").read_bytes()


@needs_mounts
def test_a_read_only_disk_is_still_read(start, earlier, tmp_path):
    shutil.copy(earlier[0], tmp_path)
    with start('mount --bind -o ro "$0" "$0"') as exporter:
        assert "Read-only file system" in wait_for_problem(exporter, "unwritable")
        assert the_finding(exporter) == earlier[1]


@needs_mounts
def test_a_full_disk_costs_nothing_once_there_is_room_again(start, tmp_path):
    with start('mount -t tmpfs -o size=1m none "$0"') as exporter:
        wait_until_stored(exporter)
        finding = the_finding(exporter)
        # The process's own view of the folder.
        folder = Path(f"/proc/{exporter.process.pid}/root{tmp_path}")
        with (folder / "ballast").open("wb", buffering=0) as ballast:
            # A journal may be holding some of the room just now.
            wait_for(lambda: fill(ballast) or exporter.scrape().value("reconcile_exporter_storage_up") == 0)
        assert "disk is full" in wait_for_problem(exporter, "full")
        assert the_finding(exporter) == finding
        (folder / "ballast").unlink()
        wait_until_stored(exporter)
        assert [each["id"] for each in exporter.findings()] == [finding]


def fill(file):
    with pytest.raises(OSError, match="No space left"):
        while True:
            file.write(bytes(4096))
