"""Logs the exceptions that the exporter survives, without flooding the log or quoting a user's object."""

import logging
import traceback

_MAX_REMEMBERED = 1000
_logged: set[tuple[str, type[BaseException]]] = set()


def describe_bug(error: BaseException) -> str:
    """An exception's type and place, without its message, which may quote an object."""
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    return f"{type(error).__name__} at " + ", from ".join(f"{each.filename}:{each.lineno}" for each in frames[::-1])


def log_once(log: logging.Logger, consequence: str, error: BaseException, level: int = logging.ERROR) -> None:
    """Logs a consequence once for each type of exception: what fails on one event usually fails on the next."""
    if (consequence, type(error)) not in _logged:
        if len(_logged) >= _MAX_REMEMBERED:
            _logged.clear()
        _logged.add((consequence, type(error)))
        log.log(level, "%s: %s", consequence, describe_bug(error))
