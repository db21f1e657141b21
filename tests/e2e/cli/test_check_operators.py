"""Every scripted operator under `check`, played once and side by side."""

import pytest

from tests.lab.gate import scripted
from tests.lab.gate.case import cases_in
from tests.lab.gate.play import audited_plane, play

CASES = cases_in(scripted)


@pytest.fixture(scope="module")
def results():
    with audited_plane() as plane:
        return play(plane, list(CASES.values()))


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_is_right_and_names_the_fault(name, results):
    assert CASES[name].problems(results[name]) == []


def test_what_nothing_runs_is_said_to_be_unchecked(results):
    notes = {each["object"]["name"]: each["note"] for each in results["textbook"]["objects"]}
    assert "nothing in this cluster runs its Deployment.apps textbook/honest" in notes["honest"]
