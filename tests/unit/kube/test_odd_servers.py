"""What a real API server cannot be made to do on demand, from a scripted one."""

import asyncio
import logging
import subprocess
import sys
import time
from email.utils import formatdate

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from msgspec.structs import replace

from exporter import __version__
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.collection import Collection
from exporter.kube.credentials import load_credentials
from exporter.kube.delay_meter import DelayMonitor
from exporter.kube.guard import GuardedSink
from exporter.kube.health import StreamHealth
from exporter.kube.outages import OutageLog
from exporter.kube.selection import CONFIG_MAPS
from exporter.kube.slots import ListSlots
from exporter.kube.stream import MAX_STUCK_WATCHES, Shared, Stream
from exporter.kube.turns import Turns
from tests.unit.kube.recording import QUICK, Recorder
from tests.unit.kube.test_credentials import config, save
from tests.unit.kube.test_events import line, thing

# With no quiet to go by, `up` can only come from the events.
TIMINGS = replace(QUICK, first_retry=0.001, longest_retry=0.001, settle=600, shortest_watch=600)


def page(version, *items):
    return web.json_response({"metadata": {"resourceVersion": str(version)}, "items": items})


def watch(*chunks):
    return web.Response(body=b"".join(chunks), content_type="application/json")


def trickle(*chunks):
    async def answer(request):
        response = web.StreamResponse(headers={"Content-Type": "application/json"})
        await response.prepare(request)
        for chunk in chunks:
            await response.write(chunk)
            await asyncio.sleep(0.02)
        return response

    return answer


def modified(version):
    return line("MODIFIED", thing(version))


class Script:
    """Answers a stream's requests in order, and stops it at the first one past the end."""

    def __init__(self, directory):
        self.sink = Recorder()
        self.clock = ServerClock()
        self.requests = []
        self._directory = directory

    @property
    def asked(self):
        """The version of each watch, or "list"."""
        return [request.query.get("resourceVersion", "list") for request in self.requests]

    async def play(self, *answers):
        over = asyncio.Event()

        async def handle(request):
            self.requests.append(request)
            if len(self.requests) > len(answers):
                over.set()
                await asyncio.Event().wait()
            answer = answers[len(self.requests) - 1]
            return answer if isinstance(answer, web.Response) else await answer(request)

        async with RawTestServer(handle, host="127.0.0.1") as server:
            path = save(self._directory / "config", config(server=f"http://127.0.0.1:{server.port}"))
            async with ApiClient(load_credentials(path, None), self.clock, TIMINGS) as client:
                sink = GuardedSink(self.sink, "ConfigMap")
                health = StreamHealth("ConfigMap", sink, OutageLog())
                shared = Shared(ListSlots(1), Turns(), DelayMonitor(1))
                task = asyncio.create_task(Stream(client, Collection(CONFIG_MAPS), sink, health, shared).run())
                await asyncio.wait_for(over.wait(), 60)
                task.cancel()
                await asyncio.wait([task])


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path)


async def test_a_bookmark_moves_the_version_and_a_clean_close_is_no_failure(script):
    await script.play(page(1), watch(modified(2), line("BOOKMARK", thing(9))))
    assert script.asked == ["list", "1", "9"]
    assert script.sink.methods == ["list_started", "list_finished", "modified", "up"]
    last = script.requests[-1]
    assert last.headers["User-Agent"] == f"reconcile-exporter/{__version__}"
    assert last.query["allowWatchBookmarks"] == "true"
    assert 60 <= int(last.query["timeoutSeconds"]) <= 90


async def test_a_slow_backlog_is_delivered_to_its_end_before_up(script):
    await script.play(page(1), web.Response(status=503), trickle(*map(modified, (2, 3, 4, 6))), page(5))
    assert script.sink.methods == ["list_started", "list_finished", "down", *["modified"] * 4, "up"]


async def test_a_clean_close_in_mid_line_is_a_failure_and_the_event_is_asked_for_again(script):
    await script.play(page(1), watch(modified(2), modified(3)[:-1]))
    assert (script.asked, script.sink.versions, script.sink.reasons) == (["list", "1", "2"], ["2"], ["disconnected"])


async def test_a_version_that_is_too_large_brings_a_relist_and_no_up(script):
    status = {"code": 504, "details": {"causes": [{"reason": "ResourceVersionTooLarge"}]}}
    await script.play(page(8), watch(line("ERROR", status)), page(9), web.json_response(status, status=504))
    assert script.asked == ["list", "8", "list", "9", "list"]
    assert script.sink.given("up", "down") == ["expired", "expired"]


@pytest.mark.parametrize(("body", "reason"), [(b"", "disconnected"), (line("ERROR", {"code": 500}), "server_error")])
async def test_a_watch_that_keeps_breaking_off_at_one_version_ends_in_a_relist(script, body, reason):
    await script.play(page(1), *(watch(body) for _ in range(MAX_STUCK_WATCHES)))
    assert script.asked == ["list", *["1"] * MAX_STUCK_WATCHES, "list"]
    assert script.sink.given("up", "down") == [reason] * MAX_STUCK_WATCHES


async def test_an_answer_from_something_else_is_not_an_empty_list(script):
    redirect = web.Response(status=302, headers={"Location": "/login"})
    await script.play(web.Response(text="<html>", content_type="text/html"), web.json_response({}), redirect)
    assert script.sink.calls == [("down", "malformed"), ("down", "malformed"), ("down", "rejected")]
    assert {request.path for request in script.requests} == {"/api/v1/configmaps"}


async def test_bad_objects_and_a_failing_sink_stop_nothing_and_are_logged_once_without_content(script, caplog):
    def fail(method, argument):
        raise KeyError("marker")

    caplog.set_level(logging.DEBUG, "exporter")
    script.sink.after = fail
    bad = {"metadata": {"generation": "marker"}}
    await script.play(page(2, thing(1), bad, None, thing(2)), watch(modified(3), line("ADDED", bad), modified(4)))
    assert script.sink.names("listed", "modified") == ["thing-1", "thing-2", "thing-3", "thing-4"]
    assert script.sink.is_up
    assert [message.split()[0] for message in caplog.messages] == ["Carrying", "Skipping"]
    assert "marker" not in caplog.text


async def test_the_clock_follows_the_date_header(script):
    answer = page(1)
    answer.headers["Date"] = formatdate(time.time() + 86_400, usegmt=True)
    await script.play(answer)
    assert script.clock() - time.time() == pytest.approx(86_400, abs=60)


def test_a_name_lookup_that_hangs_does_not_hold_up_the_exit():
    program = """
import asyncio, socket, threading, uvloop
from exporter.kube.resolver import DaemonResolver

entered = threading.Event()
socket.getaddrinfo = lambda *_: entered.set() or threading.Event().wait()

async def main():
    lookup = asyncio.create_task(DaemonResolver().resolve("localhost"))
    while not entered.is_set():
        await asyncio.sleep(0.01)

uvloop.run(main())
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0
