"""How long a stream is left to gather, at steady rates and under a clock that only its pauses move."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from pytest import approx

from exporter.kube import chunks


async def last_pauses(monkeypatch, bytes_a_second):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    async def readany():
        return bytes(max(int(bytes_a_second * sum(pauses[-1:])), 1))

    monkeypatch.setattr(chunks, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(chunks, "time", SimpleNamespace(monotonic=lambda: sum(pauses)))
    response = Mock(**{"content.readany": readany, "connection.transport.is_closing.return_value": False})
    reader = chunks.ChunkReader(response, gather=0.2)
    for _ in range(10):
        await reader.read()
    return pauses[-3:]


@pytest.mark.parametrize(("kib_a_second", "pause"), [(100, 0.2), (960, 0.1), (10_000, 0)])
async def test_the_faster_a_stream_the_shorter_its_pauses(monkeypatch, kib_a_second, pause):
    assert await last_pauses(monkeypatch, kib_a_second << 10) == approx([pause] * 3, rel=0.01)
