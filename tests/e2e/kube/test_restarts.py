import shutil

import pytest

from tests.e2e.kube.tools import write
from tests.lab import ControlPlane, Proxy
from tests.unit.kube.recording import Watching, only, until


@pytest.fixture(scope="module")
def uncached():
    """Without the watch cache, what etcd has forgotten is gone at once, and what it has outlasts a restart."""
    with ControlPlane(flags=["--watch-cache=false"]) as control_plane:
        yield control_plane


def test_a_restarted_api_server_that_has_lost_the_history_brings_a_relist(plane, proxy, widgets, group):
    widgets.create("gone")
    with Watching(plane.kubeconfig(server=proxy.url), only(f"*.{group}")) as watching:
        sink = watching.sink("Widget").wait_up()
        proxy.refuse()
        sink.wait_down("unreachable")
        before = len(sink.calls)
        widgets.delete("gone")
        widgets.create("new")
        plane.restart_apiserver()
        proxy.restore()
        sink.wait_down("expired").wait_up()
        versions = write(widgets, "new", range(3))
        until(lambda: sink.versions, lambda seen: seen == versions)
        watching.sink("CustomResourceDefinition").wait_up()
        assert watching.sinks_of("Widget") == [sink]
    after = [method for method in sink.methods[before:] if method != "down"]
    assert after == ["list_started", "listed", "list_finished", "up", *["modified"] * 3]
    assert sink.last_list == ["new"]


def test_counts_stay_exact_across_restarts_of_etcd_and_the_api_server(uncached, group):
    widgets = uncached.client().define("Widget", group)
    with Watching(uncached.kubeconfig(), only(f"*.{group}")) as watching:
        sink = watching.sink("Widget").wait_up()
        versions = write(widgets, "a", range(5))
        # The lab's etcd does not sync, so it is first stopped in good order, to come back as one that does.
        etcd = uncached.etcd.process
        etcd.command.remove("--unsafe-no-fsync")
        for end, numbers in ((lambda: etcd.stop(grace=1), range(5, 8)), (etcd.kill, range(8, 10))):
            end()
            uncached.etcd.start()
            until(lambda: uncached.client().serves(widgets.kind.path()))
            versions.extend(write(widgets, "a", numbers))
            until(lambda: sink.versions, lambda seen: seen == versions)
        uncached.stop_apiserver()
        sink.wait_down("unreachable")
        uncached.start_apiserver()
        versions += write(widgets, "a", range(10, 15))
        until(lambda: sink.versions, lambda seen: seen == versions)
        sink.wait_up()


def test_a_watch_from_a_compacted_version_is_not_up_until_it_has_relisted(uncached, group):
    widgets = uncached.client().define("Widget", group)
    with Proxy(uncached) as proxy, Watching(uncached.kubeconfig(server=proxy.url), only(f"*.{group}")) as watching:
        sink = watching.sink("Widget").wait_up()
        proxy.refuse()
        sink.wait_down("unreachable")
        before = len(sink.calls)
        write(widgets, "a", range(3))
        uncached.etcd.compact()
        proxy.restore()
        sink.wait_down("expired").wait_up()
    assert [method for method in sink.methods[before:] if method != "down"] == [
        "list_started",
        "listed",
        "list_finished",
        "up",
    ]


def test_compaction_between_two_pages_starts_the_list_again(uncached, group):
    widgets = uncached.client().define("Widget", group)
    names = [f"w{number:03}" for number in range(120)]
    uncached.etcd.load(widgets.kind, map(widgets.manifest, names))

    def compact_during_the_first_page(sink):
        def after(method, item):
            if method == "listed":
                sink.after = lambda *_: None
                widgets.delete(names[0])
                uncached.etcd.compact()

        sink.after = after

    with Watching(uncached.kubeconfig(), only(f"*.{group}"), prepare=compact_during_the_first_page) as watching:
        sink = watching.sink("Widget").wait_up()
    steps = [method for method in sink.methods if method != "listed"]
    assert steps == ["list_started", "down", "list_started", "list_finished", "up"]
    assert (sink.reasons, sink.last_list) == (["expired"], names[1:])


def test_a_restore_of_etcd_brings_a_relist_rather_than_a_silent_watch(uncached, group, tmp_path, caplog):
    widgets = uncached.client().define("Widget", group)
    widgets.create("kept")
    uncached.etcd.compact()  # This also flushes etcd's files.
    data = uncached.directory / "etcd"
    shutil.copytree(data, tmp_path / "backup")
    for number in range(300):  # More revisions than a starting API server makes.
        uncached.etcd.load(widgets.kind, [widgets.manifest("lost", spec={"n": number})])
    with Watching(uncached.kubeconfig(), only(f"*.{group}")) as watching:
        sink = watching.sink("Widget").wait_up()
        uncached.stop_apiserver()
        uncached.etcd.stop()
        shutil.rmtree(data)
        shutil.move(tmp_path / "backup", data)
        uncached.etcd.start()
        uncached.start_apiserver()
        assert sink.wait_up().last_list == ["kept"]
    assert "history went back" in caplog.text
