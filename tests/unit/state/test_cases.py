"""States in which the objects of well-known operators rest or get stuck, model-labelled from their sources.

A file in cases/ names an operator's repository (`source`) and says what its observed generation means. A case has:

    files          where in that repository the state is written
    expect         quiet, stuck, or unanswered: an edit that the status never follows
    blame          for a stuck one, `object` if the words of its status point at its spec or at what it refers to
    columns        the printer columns of its CRD
    needs_profile  the generic rules get it wrong
    limit          no safe rule gets it right, as docs/states.md says
"""

from pathlib import Path

import pytest

from exporter.common.documents import load_documents
from exporter.state import reasons
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles
from exporter.state.values import moment
from exporter.state.verdict import UNCONVERGED, State

# The time at which the cases are seen.
NOW = moment("2026-01-01T12:00:00Z")
CASES = {
    f"{path.stem}-{number}": case
    for path in sorted((Path(__file__).parent / "cases").glob("*.yaml"))
    for number, case in enumerate(load_documents(path.read_bytes(), path.name)[0]["cases"])
}


def group_of(case):
    return case["object"]["apiVersion"].rpartition("/")[0]


def judged(case, profiles):
    """With the shipped profiles, or else under a made-up group."""
    found, metadata = case["object"], case["object"].get("metadata", {})
    columns = [(column["name"], column["jsonPath"]) for column in case.get("columns", ())]
    judge = Judge(load_profiles([])).for_kind(group_of(case) if profiles else "made-up.test", found["kind"], columns)
    intent = judge.read_intent({"spec": found.get("spec")}, metadata.get("labels", {}), metadata.get("annotations", {}))
    deleted = "deletionTimestamp" in metadata
    return intent, judge.judge(intent, found.get("status"), metadata.get("generation", 1), deleted, True)


def outcome_of(case, profiles):
    """Whether the object would set off an alert if it stayed as it is."""
    intent, verdict = judged(case, profiles)
    if verdict.state is State.TERMINATING:
        return moment(case["object"]["metadata"]["deletionTimestamp"]) + intent.deletion_grace < NOW
    return verdict.state in UNCONVERGED and verdict.reason != reasons.RUNNING


def is_right(case, profiles):
    return outcome_of(case, profiles) == (case["expect"] != "quiet")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case):
    assert is_right(case, profiles=True) is not case.get("limit", False), case["story"]
    if case.get("limit"):
        return
    assert is_right(case, profiles=False) is not case.get("needs_profile", False), case["story"]
    verdict = judged(case, profiles=True)[1]
    assert verdict.points_at_object is (case.get("blame") == "object")
    if case["expect"] == "unanswered":
        assert verdict.observed_generation < case["object"]["metadata"]["generation"]
