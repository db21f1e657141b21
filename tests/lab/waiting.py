"""Waiting for a condition, and the error that the lab gives up with."""

import inspect
import time


class LabError(Exception):
    """The lab could not do what was asked; the message says why."""


def wait_for(read, until=bool, *, timeout=60.0, interval=0.1, what=None):
    """Call `read` until `until` accepts its value, and return that value.

    `wait_for(lambda: count(), lambda n: n == 3)` shows the last count on timeout, where
    `wait_for(lambda: count() == 3)` can only show False.
    """
    deadline = time.monotonic() + timeout
    while True:
        value = read()
        if until(value):
            return value
        if time.monotonic() > deadline:
            raise LabError(f"waited {timeout:g} s for {what or _describe(read)}; the last value was {value!r}")
        time.sleep(interval)


def _describe(function):
    try:
        return inspect.getsource(function).strip()
    except (OSError, TypeError):
        return repr(function)
