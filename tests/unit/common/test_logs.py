import logging

import pytest

from exporter.common.logs import _Formatter
from tests.unit.kube.frozen_time import freeze_time


@pytest.mark.parametrize(
    ("log_format", "line"),
    [
        ("logfmt", r'time=2030-01-02T03:04:05.500+00:00 level=warn msg="two\nlines"'),
        ("json", r'{"time": "2030-01-02T03:04:05.500+00:00", "level": "warn", "msg": "two\nlines"}'),
    ],
)
def test_a_record_is_one_line_with_its_time_in_utc(log_format, line):
    with freeze_time("2030-01-02T03:04:05.5Z"):
        record = logging.makeLogRecord({"levelno": logging.WARNING, "msg": "two\nlines"})
    assert _Formatter(log_format).format(record) == line
