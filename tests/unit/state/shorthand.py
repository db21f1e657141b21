"""Objects in a line: `conditions("Ready=False/Creating@2")` is Ready, false, because of Creating, since second 2."""

import re

from exporter.state.judge import Judge
from exporter.state.profile import load_profiles

_CONDITION = re.compile(r"([^=]+)=([^/@]*)(?:/([^@]*))?(?:@(\d+))?")


def at(second):
    return f"2026-01-01T00:00:{int(second):02}Z"


def conditions(text, **status):
    listed = []
    for word in text.split():
        name, holds, reason, second = _CONDITION.fullmatch(word).groups()
        listed.append({"type": name, "status": holds})
        if reason:
            listed[-1]["reason"] = reason
        if second:
            listed[-1]["lastTransitionTime"] = at(second)
    return {"conditions": listed, **status}


def saying(text, message, **status):
    """Like `conditions`, where the first has a message."""
    status = conditions(text, **status)
    status["conditions"][0]["message"] = message
    return status


def verdict(
    status,
    kind="Widget.example.com",
    *,
    spec=None,
    labels=None,
    annotations=None,
    generation=1,
    terminating=False,
    lag_counts=True,
    profiles=None,
    columns=(),
):
    name, _, group = kind.partition(".")
    judge = Judge(load_profiles([]) if profiles is None else profiles).for_kind(group, name, columns)
    intent = judge.read_intent({"spec": spec or {}}, labels or {}, annotations or {})
    status = conditions(status) if isinstance(status, str) else status
    return judge.judge(intent, status, generation, terminating, lag_counts)


def outcome(*args, **kwargs):
    found = verdict(*args, **kwargs)
    return f"{found.state} {found.reason}"
