"""Sets what fired against what should have."""

from dataclasses import dataclass, field

from tests.lab.incidents.row import describe

NO_ROW = "(no row)"


@dataclass
class Sighting:
    """One alert that fired at some time in the run."""

    labels: dict
    after: float  # seconds
    lapsed: bool = False


@dataclass
class Verdict:
    name: str
    expected: tuple = ()
    sightings: list = field(default_factory=list)
    problems: list = field(default_factory=list)


def judge(rows, sightings):
    """A verdict for each row by name, and one under NO_ROW for the alerts that are nobody's."""
    verdicts = {row.name: Verdict(row.name, row.expected) for row in rows} | {NO_ROW: Verdict(NO_ROW)}
    for sighting in sightings:
        verdicts[owner(rows, sighting.labels)].sightings.append(sighting)
    for verdict in verdicts.values():
        verdict.problems.extend(_problems(verdict))
    return verdicts


def owner(rows, alert):
    return next((row.name for row in rows if row.owns(alert)), NO_ROW)


def _problems(verdict):
    for expected in verdict.expected:
        matches = [sighting for sighting in verdict.sightings if expected.matches(sighting.labels)]
        directions = {sighting.labels.get("manager") for sighting in matches} if expected.between else {None}
        if not matches:
            yield f"missing: {expected}"
        elif len(matches) > len(directions):
            yield f"fired as {len(matches)} different alerts: {expected}"
        elif expected.steady and any(sighting.lapsed for sighting in matches):
            yield f"flapped: {expected}"
    for sighting in verdict.sightings:
        if not any(expected.matches(sighting.labels) for expected in verdict.expected):
            yield f"unexpected: {describe(sighting.labels)}"


def table(verdicts):
    """A line for each row, and under it the detail of whatever is wrong."""
    cells = [("ROW", "SHOULD FIRE", "DID FIRE", "RESULT", ())]
    for verdict in verdicts.values():
        should = _names(expected.labels for expected in verdict.expected)
        did = _names(sighting.labels for sighting in verdict.sightings)
        if verdict.sightings:
            did += f" at {min(sighting.after for sighting in verdict.sightings):.0f} s"
        cells.append((verdict.name, should, did, "WRONG" if verdict.problems else "ok", verdict.problems))
    widths = [max(len(line[column]) for line in cells) for column in range(3)]
    lines = []
    for *columns, result, problems in cells:
        lines.append("  ".join([*map(str.ljust, columns, widths), result]))
        lines.extend(f"    {problem}" for problem in problems)
    return "\n".join(lines)


def _names(alerts):
    return ", ".join(sorted({alert["alertname"] for alert in alerts})) or "-"
