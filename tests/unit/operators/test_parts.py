"""A malformed part of a built-in object reads as empty, and leaves one log line that quotes nothing of it."""

import pytest
from msgspec import Raw

from exporter.common import bugs
from exporter.operators.parts import PartReader

READER = PartReader("a test's part", dict[str, int], {})


@pytest.fixture(autouse=True)
def nothing_logged_yet(monkeypatch):
    monkeypatch.setattr(bugs, "_logged", set())


@pytest.mark.parametrize("raw", [b'{"a":"s3cret"}', b'["s3cret"]', b'{"s3cret', b'{"s3cret\xff":1}'])
def test_a_malformed_part_is_logged_once_without_its_content(caplog, raw):
    assert [READER.read(Raw(raw)) for _ in range(3)] == [{}, {}, {}]
    (record,) = caplog.records
    assert record.levelname == "WARNING"
    assert record.getMessage().startswith("a test's part could not be decoded")
    assert "s3cret" not in caplog.text


@pytest.mark.parametrize(("raw", "part"), [(None, {}), (Raw(), {}), (Raw(b"null"), {}), (Raw(b'{"a":1}'), {"a": 1})])
def test_an_absent_null_or_sound_part_is_not_logged(caplog, raw, part):
    assert READER.read(raw) == part
    assert caplog.records == []
