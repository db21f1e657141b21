"""The report as text that is safe for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from exporter.common.durations import spell
from exporter.common.text import printable
from exporter.findings import wording
from exporter.findings.model import Overview, Standing, Suspect
from exporter.findings.sample_history import SHORTEST_SPAN
from exporter.kube.failures import Reason
from exporter.signals.hot_objects import WINDOW

_WIDTH = 110
_WIDEST_PADDING = 50
_LONGEST_CELL = 1000
_BLIND_KINDS_SHOWN = 60
# The signal takes three windows to name a loop's field.
_LONG_ENOUGH_FOR_LOOPS = 3 * WINDOW + SHORTEST_SPAN


def lines(overview: Overview, watched: float) -> Iterator[str]:
    yield from findings(overview, wording.headline(overview))
    yield f"Watched for {spell(watched)}: {wording.coverage(overview)}."
    if not overview.saw_nothing:
        yield wording.ABOUT_WAITS
        if watched < _LONG_ENOUGH_FOR_LOOPS:
            yield f"Rates need two readings: watch for {spell(_LONG_ENOUGH_FOR_LOOPS)} or more to find hot loops."


def findings(overview: Overview, headline: str) -> Iterator[str]:
    """The suspects, the blind spots and the line that sums them up."""
    if overview.suspects:
        yield from _suspects(overview.suspects)
        yield ""
    for reason, kinds in wording.by_reason(overview.blind).items():
        yield from _blind(reason, kinds)
        yield ""
    if overview.failed_signals:
        yield from (wording.failed_signals(overview), "")
    others = len(overview.suspects) - overview.faults
    yield headline + (f"; {wording.count(others, 'lesser suspect')}." if others else ".")
    if overview.suspects_dropped:
        yield wording.dropped(overview)
    if silenced := wording.silences(overview):
        yield f"{silenced} -o json lists them."


def _suspects(suspects: Sequence[Suspect]) -> Iterator[str]:
    rows = [("STANDING", "ALERT", "OPERATOR", "FIGURE", "THRESHOLD", "OBJECT"), *map(_cells, suspects)]
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*rows, strict=True)]
    header, *body = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    yield header
    for line, suspect in zip(body, suspects, strict=True):
        note = "" if suspect.standing in (Standing.FAULT, Standing.BELOW) else f". {wording.standing(suspect)}"
        note += f" (team {suspect.team})" if suspect.team else ""
        yield line
        yield f"{'':{widths[0]}}    {printable(suspect.detail + note, _LONGEST_CELL)}"


def _cells(suspect: Suspect) -> tuple[str, ...]:
    cells = (
        suspect.standing.upper() if suspect.standing is Standing.FAULT else suspect.standing.value,
        suspect.alert,
        suspect.operator or "-",
        wording.figure(suspect.value, suspect.unit),
        wording.figure(suspect.threshold, suspect.unit),
        suspect.subject,
    )
    return tuple(printable(cell, _LONGEST_CELL) for cell in cells)


def _blind(reason: str, kinds: Sequence[str]) -> Iterator[str]:
    yield f"Blind to {wording.count(len(kinds), 'kind')} ({reason}). {wording.cause(reason)}"
    if reason == Reason.FORBIDDEN:
        yield "  Pass --namespaces with those that you may read, or use a --context with more rights."
    names = ", ".join(map(printable, kinds[:_BLIND_KINDS_SHOWN]))
    if len(kinds) > _BLIND_KINDS_SHOWN:
        names += f" and {len(kinds) - _BLIND_KINDS_SHOWN:,} more, which -o json lists"
    yield from wrapped(names, "  ")


def wrapped(text: str, indent: str) -> list[str]:
    hanging = " " * len(indent)
    return textwrap.wrap(
        text, _WIDTH, initial_indent=indent, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
