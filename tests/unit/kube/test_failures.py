import json
import logging
from pathlib import Path

import pytest

from exporter.kube.backoff import Backoff
from exporter.kube.failures import Failure, Reason, failure_from_status
from exporter.kube.outages import OutageLog
from exporter.kube.timings import Timings
from tests.unit.kube.frozen_time import freeze_time

KINDS = [f"Kind{number}" for number in range(100)]


@pytest.mark.parametrize(
    ("code", "reason"),
    [(302, "rejected"), (400, "rejected"), (403, "forbidden"), (410, "expired"), (502, "server_error")],
)
def test_a_refusal_is_sorted_by_its_code_and_never_quotes_the_server(code, reason):
    for body in (b"<html>marker", b'{"message":"marker","details":null}'):
        assert str(failure_from_status(body, code)) == f"{reason}: HTTP {code}"


def test_a_version_that_is_too_large_counts_as_expired():
    status = json.dumps({"code": 504, "details": {"causes": [{"reason": "ResourceVersionTooLarge"}]}}).encode()
    assert failure_from_status(status).reason == failure_from_status(status, 504).reason == "expired"
    assert failure_from_status(b"{}", 504).reason == "timeout"


@pytest.mark.parametrize(
    ("header", "seconds"), [("7", 7), ("", 3), ("soon", 3), ("-1", 3), ("9" * 5000, 300)], ids=range(5)
)
def test_retry_after_comes_from_the_header_else_the_status(header, seconds):
    assert failure_from_status(b'{"details":{"retryAfterSeconds":3}}', 429, header).retry_after == seconds


def test_the_manual_explains_every_reason():
    manual = (Path(__file__).parents[3] / "docs/watching.md").read_text()
    assert [reason for reason in Reason if f"| `{reason}` |" not in manual] == []


def test_backoff_doubles_to_its_cap_with_jitter():
    backoff = Backoff(Timings())
    for ceiling in (0.8, 1.6, 3.2, 6.4, 12.8, 25.6, 30, 30):
        assert ceiling / 2 <= backoff.next_delay() <= ceiling
    assert len({backoff.next_delay() for _ in range(5)}) > 1
    backoff.reset()
    assert backoff.next_delay() <= 0.8


def test_a_kind_is_logged_once_for_each_reason_and_once_when_it_recovers(caplog):
    caplog.set_level(logging.INFO)
    outages = OutageLog()
    outages.recovered("Pod")
    for reason in (Reason.FORBIDDEN, Reason.FORBIDDEN, Reason.SERVER_ERROR, Reason.SERVER_ERROR):
        outages.went_blind("Pod", Failure(reason, "why"))
    outages.recovered("Pod")
    assert caplog.messages == [
        "Blind to Pod, and retrying (forbidden: why)",
        "Blind to Pod, and retrying (server_error: why)",
        "Watching Pod again; streams still blind: 0",
    ]


def test_each_restart_of_the_server_takes_a_few_lines_however_many_kinds_there_are(caplog):
    caplog.set_level(logging.INFO)
    outages = OutageLog()
    for _ in range(2):
        caplog.clear()
        for reason in (Reason.DISCONNECTED, Reason.UNREACHABLE, Reason.UNREACHABLE):
            for kind in KINDS:
                outages.went_blind(kind, Failure(reason, "why"))
        for kind in KINDS:
            outages.went_blind(kind, Failure(Reason.EXPIRED, "why"))
            outages.recovered(kind)
        assert [record.levelname for record in caplog.records] == ["WARNING"] * 3 + ["INFO"] * 2
        assert caplog.messages[-1].endswith("still blind: 0")


def test_a_reason_that_comes_back_during_an_outage_is_logged_again_after_a_minute(caplog):
    outages = OutageLog()
    with freeze_time() as clock:
        for kind, seconds_later in (("Pod", 0), ("Job", 59), ("Lease", 2)):
            clock.tick(seconds_later)
            outages.went_blind(kind, Failure(Reason.UNREACHABLE, "why"))
    assert [message.partition(",")[0] for message in caplog.messages] == ["Blind to Pod", "Blind to Lease"]
