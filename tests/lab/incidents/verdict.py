"""Sets what fired against what should have."""

from dataclasses import dataclass, field

from tests.lab.incidents.row import describe
from tests.lab.incidents.tiers import TIERS

NO_ROW = "(no row)"


@dataclass
class Sighting:
    """One alert that fired at some time in the run."""

    labels: dict
    after: float  # seconds
    lapsed: bool = False  # It stopped while its exporter had run throughout.
    lost_in_restart: bool = False


@dataclass
class Verdict:
    name: str
    expected: tuple = ()
    sightings: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    notes: list = field(default_factory=list)
    # Under NO_ROW: faults that only the exporters' pages had, or only the alerts.
    disagreements: list = field(default_factory=list)


def judge(rows, sightings, *, stored=False):
    """A verdict for each row by name, and one under NO_ROW for the alerts that are nobody's.

    `stored` says that the restarted exporter had a store, and so no excuse for losing an alert.
    """
    verdicts = {row.name: Verdict(row.name, row.expected) for row in rows} | {NO_ROW: Verdict(NO_ROW)}
    for sighting in sightings:
        verdicts[owner(rows, sighting.labels)].sightings.append(sighting)
    for verdict in verdicts.values():
        verdict.problems.extend(_problems(verdict, stored))
        if not verdict.problems:
            lost = {sighting.labels["alertname"] for sighting in verdict.sightings if sighting.lost_in_restart}
            verdict.notes += [f"{name} needs history, and stopped with the restart" for name in sorted(lost)]
    return verdicts


def owner(rows, alert):
    return next((row.name for row in rows if row.owns(alert)), NO_ROW)


def _problems(verdict, stored):
    for expected in verdict.expected:
        matches = [sighting for sighting in verdict.sightings if expected.matches(sighting.labels)]
        directions = {sighting.labels.get("manager") for sighting in matches} if expected.between else {None}
        if not matches:
            yield f"missing: {expected}"
        elif len(matches) > len(directions):
            yield f"fired as {len(matches)} different alerts: {expected}"
        elif any(sighting.lapsed for sighting in matches):
            yield f"flapped: {expected}"
        elif (stored or not expected.needs_history) and any(sighting.lost_in_restart for sighting in matches):
            yield f"stopped after the exporter's restart: {expected}"
    for sighting in verdict.sightings:
        if not any(expected.matches(sighting.labels) for expected in verdict.expected):
            yield f"unexpected: {describe(sighting.labels)}"


def table(verdicts):
    """A line for each alert of each row, with when it fired in each tier; under a row, its notes and problems."""
    heading = ("ROW", "SHOULD FIRE", "DID FIRE", *(tier.upper() for tier in TIERS), "OPERATOR", "RESULT")
    blocks = [([heading], [])]
    blocks += [(list(_cells(each)), each.notes + each.problems + each.disagreements) for each in verdicts.values()]
    widths = [max(map(len, column)) for column in zip(*(line for cells, _ in blocks for line in cells), strict=True)]
    lines = []
    for cells, details in blocks:
        lines.extend("  ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
        lines.extend(f"    {detail}" for detail in details)
    return "\n".join(lines)


def _cells(verdict):
    should = {expected.labels["alertname"] for expected in verdict.expected}
    did = {sighting.labels["alertname"] for sighting in verdict.sightings}
    name, result = verdict.name, "WRONG" if verdict.problems or verdict.disagreements else "ok"
    for alertname in sorted(should | did) or ["-"]:
        seen = [sighting for sighting in verdict.sightings if sighting.labels["alertname"] == alertname]
        operators = ", ".join(sorted({sighting.labels.get("operator", "") for sighting in seen} - {""}))
        names = (alertname if alertname in some else "-" for some in (should, did))
        yield (name, *names, *(_first(seen, tier) for tier in TIERS), operators or "-", result)
        name = result = ""


def _first(sightings, tier):
    times = [sighting.after for sighting in sightings if sighting.labels.get("cluster", tier) == tier]
    return f"{min(times):.0f} s" if times else "-"
