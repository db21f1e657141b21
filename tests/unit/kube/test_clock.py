from datetime import UTC, datetime
from email.utils import formatdate
from unittest.mock import patch

import pytest

from exporter.kube.clock import ServerClock
from tests.unit.kube.frozen_time import freeze_time

START = 1_700_000_000.0


@pytest.fixture(autouse=True)
def local_time():
    with freeze_time(datetime.fromtimestamp(START, UTC)) as frozen:
        yield frozen


def test_a_step_of_the_local_clock_changes_nothing(local_time):
    clock = ServerClock()
    local_time.tick(5)
    # freezegun would step the monotonic clock too.
    with patch("time.time", return_value=START - 3600):
        assert clock() == START + 5


@pytest.mark.parametrize("skew", [-600, -5, 5, 600])
def test_a_clock_that_is_clearly_off_is_corrected_once(skew):
    clock = ServerClock()
    clock.observe(formatdate(START + skew, usegmt=True), 0.01)
    corrected = clock()
    clock.observe(formatdate(START + skew + 1, usegmt=True), 0.01)
    assert clock() == corrected == pytest.approx(START + skew + 0.5, abs=0.1)


@pytest.mark.parametrize(
    ("date", "round_trip"),
    [
        (formatdate(START - 2, usegmt=True), 0.01),
        (formatdate(START - 100, usegmt=True), 101),  # The process was paused while the answer waited.
        ("", 0),
        ("yesterday", 0),
        ("Mon, 01 Jan 99999 00:00:00 GMT", 0),
    ],
)
def test_rounding_slow_answers_and_nonsense_move_nothing(date, round_trip):
    clock = ServerClock()
    clock.observe(date, round_trip)
    assert clock() == START
