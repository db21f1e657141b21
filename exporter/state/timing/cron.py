"""How long a cron schedule can rightly go without a run. That needs no time zone, and no date to start from."""

import re
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise

_DAY = 86_400
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_NUMBERS = {
    **{name: n for n, name in enumerate(re.findall("...", "janfebmaraprmayjunjulaugsepoctnovdec"), 1)},
    **{name: n for n, name in enumerate(re.findall("...", "sunmontuewedthufrisat"))},
}
_ZONE = re.compile(r"^(cron_)?tz=\S+\s+")
_TERM = re.compile(r"(?:[*?]|(\w+)(?:-(\w+))?)(?:/(\d+))?")
# Two leap years are among them.
_FIRST_DAY, _DAYS = date(2024, 1, 1), 5 * 366


def longest_gap(expression: str) -> float | None:
    """In seconds. Of six fields the first is seconds. None for any other text, and for a day that never comes."""
    text = _ZONE.sub("", expression.strip().lower())
    fields = _SHORTHANDS.get(text, text).split()
    if len(fields) not in (5, 6):
        return None
    second, minute, hour, day, month, weekday = fields if len(fields) == 6 else ("0", *fields)
    try:
        seconds, minutes, hours = _values(second, 0, 59), _values(minute, 0, 59), _values(hour, 0, 23)
        days = _longest_gap_in_days(day, month, weekday)
    except ValueError:
        return None
    # From seconds up to hours: `span` is the time from the first run to the last within one unit of the next size.
    gap = span = 0
    for values, unit in ((seconds, 1), (minutes, 60), (hours, 3600)):
        gap = max([gap, *((later - earlier) * unit - span for earlier, later in pairwise(values))])
        span += (values[-1] - values[0]) * unit
    return max(gap, days * _DAY - span)


@lru_cache(maxsize=256)
def _longest_gap_in_days(day: str, month: str, weekday: str) -> int:
    days, months = _values(day, 1, 31), _values(month, 1, 12)
    weekdays = {each % 7 for each in _values(weekday, 0, 7)}
    # Where both the day and the weekday are given, cron runs on either.
    matches = all if day[0] in "*?" or weekday[0] in "*?" else any
    calendar = (_FIRST_DAY + timedelta(days=n) for n in range(_DAYS))
    runs = [at for at in calendar if at.month in months and matches((at.day in days, at.isoweekday() % 7 in weekdays))]
    if len(runs) < 2:
        raise ValueError("the day never comes")
    return max((later - earlier).days for earlier, later in pairwise(runs))


def _values(field: str, lowest: int, highest: int) -> list[int]:
    """The numbers that one field, such as `1-5` or `*/15`, stands for, in order."""
    values: set[int] = set()
    for term in field.split(","):
        match = _TERM.fullmatch(term)
        if match is None:
            raise ValueError("not a cron field")
        start, end, step = match.groups()
        first = _number(start) if start else lowest
        last = _number(end) if end else first if start and not step else highest
        if not lowest <= first <= last <= highest:
            raise ValueError("out of range")
        values.update(range(first, last + 1, int(step or 1)))
    return sorted(values)


def _number(text: str) -> int:
    return _NUMBERS[text] if text in _NUMBERS else int(text)
