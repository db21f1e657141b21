from email.utils import formatdate

import pytest

from exporter.kube.clock import ServerClock

START = 1_700_000_000.0


class Machine:
    def __init__(self):
        self.wall, self.uptime = START, 50.0
        self.clock = ServerClock(lambda: self.wall, lambda: self.uptime)


def test_a_step_of_the_local_clock_changes_nothing():
    machine = Machine()
    machine.wall -= 3600
    machine.uptime += 5
    assert machine.clock() == START + 5


@pytest.mark.parametrize("skew", [-600, -5, 5, 600])
def test_a_clock_that_is_clearly_off_is_corrected_once(skew):
    clock = Machine().clock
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
    clock = Machine().clock
    clock.observe(date, round_trip)
    assert clock() == START
