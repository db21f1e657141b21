"""A case: a script as in the incident suite, and the verdict that `check` must reach on it."""

from dataclasses import dataclass

from tests.lab.incidents.row import Row, row


@dataclass(frozen=True)
class Case:
    """The check starts at the script's `wait_for_exporter`, and its command lasts until the script returns.

    A script without that call gets a check with no command. `failure` holds what the one failure must name.
    """

    row: Row
    status: int
    failure: dict | None = None
    # The flags that say what to watch. None for the row's API group and namespace.
    scope: tuple | None = None
    reads_audit_log: bool = False

    def problems(self, result):
        """How the check's JSON differs from what is expected."""
        found = [_flat(failure) for failure in result["failures"]]
        is_named = [self.failure.items() <= each.items() for each in found] == [True] if self.failure else not found
        if result["exit_status"] == self.status and is_named:
            return []
        return [f"expected {self.status} {self.failure or ''}, got {result}"]


def _flat(failure):
    names = {key: failure[key] and failure[key]["name"] for key in ("object", "child")}
    return failure | names | {"managers": sorted(failure["managers"])}


def passes(script):
    return Case(row()(script), 0)


def fails(problem, *, reads_audit_log=False, **names):
    return lambda script: Case(row()(script), 1, {"problem": problem, **names}, reads_audit_log=reads_audit_log)


def cases_in(module):
    return {case.row.name: case for case in vars(module).values() if type(case) is Case}
