"""An error that the client survives leaves one line in the log, which quotes nothing that the server sent."""

import asyncio
import logging
import os
import resource
from unittest.mock import AsyncMock, Mock

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from exporter.common import bugs
from exporter.kube import exec_plugin
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.credentials import load_credentials
from exporter.kube.discovery import discover
from exporter.kube.events import EventReader, decode_item
from exporter.kube.failures import Failure, failure_from_status
from tests.unit.kube.recording import Recorder
from tests.unit.kube.test_crds import read, version
from tests.unit.kube.test_credentials import config, save
from tests.unit.kube.test_events import TOO_DEEP


@pytest.fixture
def logged(caplog, monkeypatch):
    """Gives the lines so far, each as its level and its text without the exception's type and place."""
    monkeypatch.setattr(bugs, "_logged", set())
    caplog.set_level(logging.DEBUG, "exporter")

    def lines():
        assert "marker" not in caplog.text
        return [f"{record.levelname} {record.message.partition(': ')[0]}" for record in caplog.records]

    return lines


def client_for(directory, port=1):
    path = save(directory / "config", config(server=f"http://127.0.0.1:{port}"))
    return ApiClient(load_credentials(path, None), ServerClock())


def test_a_schema_that_cannot_be_read_costs_only_its_maps(logged):
    for _ in range(2):
        kind = read(version("v1", schema={"openAPIV3Schema": {"properties": "marker"}}))
        assert (kind.kind, kind.map_fields) == ("Widget", frozenset())
    assert logged() == [
        "WARNING Cannot read the schema of the CRD widgets.a.test, so its maps are not told from fields"
    ]


def test_a_crd_without_a_schema_is_no_error(logged):
    assert read(version("v1")).map_fields == read(version("v1", schema=None)).map_fields == frozenset()
    assert logged() == []


async def test_a_group_that_does_not_answer_is_named_and_hides_no_other(logged, tmp_path):
    groups = [{"name": name, "versions": [{"version": "v1"}]} for name in ("down.test", "up.test")]
    widgets = {"name": "widgets", "kind": "Widget", "namespaced": True, "verbs": ["list", "watch"]}
    documents = {"/apis": {"groups": groups}, "/apis/up.test/v1": {"resources": [widgets]}}

    async def handle(request):
        if request.path in documents:
            return web.json_response(documents[request.path])
        return web.json_response({"message": "marker"}, status=503)

    async with RawTestServer(handle, host="127.0.0.1") as server, client_for(tmp_path, server.port) as client:
        for _ in range(2):
            served, failed = await discover(client)
            assert (set(served), failed) == ({"widgets.up.test"}, {"down.test"})
    assert logged() == ["WARNING Cannot discover the kinds of the API group down.test (server_error)"]


async def test_a_limit_on_open_files_that_cannot_be_raised(logged, tmp_path, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", Mock(return_value=(256, 4096)))
    monkeypatch.setattr(resource, "setrlimit", Mock(side_effect=PermissionError))
    async with client_for(tmp_path):
        assert logged() == ["WARNING Cannot raise the limit of 256 open files, and each watch needs one"]


async def test_the_error_behind_a_lost_connection(logged, tmp_path, caplog):
    async def hang_up(request):
        request.transport.close()
        return web.Response()

    async with RawTestServer(hang_up, host="127.0.0.1") as server, client_for(tmp_path, server.port) as client:
        with pytest.raises(Failure, match="the connection was lost"):
            await client.request("GET", "/apis")
    assert logged() == ["DEBUG An error is reported as a lost connection"]
    assert "ServerDisconnectedError" in caplog.text


def test_an_error_body_that_is_no_status(logged):
    failure_from_status(b'{"message": "marker"}', 403)
    for _ in range(2):
        failure_from_status(b"<html>marker", 502)
    assert logged() == ["DEBUG The body of HTTP 502 is not a Kubernetes Status"]


@pytest.mark.parametrize(
    "decode",
    [decode_item, lambda data: EventReader(Recorder()).feed(b'{"type":"ADDED","object":%s}\n' % data)],
    ids=["list", "watch"],
)
def test_an_object_that_is_cut_off(logged, decode):
    for _ in range(2):
        decode(b'{"metadata":{},"spec":{"marker":%s}}' % TOO_DEEP)
    assert logged() == ["INFO An object is nested too deeply, so only its first 64 levels are read"]


async def test_a_plugin_that_cannot_be_killed(logged, monkeypatch):
    monkeypatch.setattr(os, "killpg", Mock(side_effect=PermissionError))
    monkeypatch.setattr(exec_plugin, "_WAIT_AFTER_KILL_SECONDS", 0)
    await exec_plugin._kill(Mock(communicate=asyncio.Event().wait))
    assert logged() == [
        "WARNING Not allowed to kill the exec plugin, which may still be running",
        "WARNING The exec plugin, or a process that it started, has not exited",
    ]


async def test_a_plugin_that_has_exited_already_is_no_error(logged, monkeypatch):
    monkeypatch.setattr(os, "killpg", Mock(side_effect=ProcessLookupError))
    await exec_plugin._kill(Mock(communicate=AsyncMock()))
    assert logged() == []
