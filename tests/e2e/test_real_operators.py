"""Traefik and oper8 as real processes, played once, with a test for each row. `make operators` adds Dask."""

import pytest

from tests.lab.incidents.verdict import NO_ROW
from tests.lab.real import play, rows_of

ROWS = rows_of(["traefik", "oper8"])


@pytest.fixture(scope="module")
def verdicts():
    return play(ROWS.values(), print)


@pytest.mark.parametrize("name", ROWS)
def test_the_row_fires_what_it_should_and_nothing_else(name, verdicts):
    assert verdicts[name].problems == []


def test_nothing_fires_that_belongs_to_no_row(verdicts):
    assert verdicts[NO_ROW].problems == []


def test_the_pages_show_as_faults_just_what_fired(verdicts):
    assert verdicts[NO_ROW].disagreements == []
