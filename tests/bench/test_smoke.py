"""Runs each benchmark at a toy size, so that its own checks keep passing. No speed is asserted."""

import pytest

from exporter.signals.support.policy import Caps
from tests.bench import (
    big,
    churn,
    cluster,
    crds,
    dumps,
    history,
    live,
    memory,
    replay,
    scaling,
    scrape,
    series,
    upgrade,
)
from tests.bench.figures import Figure

TOY_SIZES = {
    live: {"objects": 20, "warm_up": 10, "events": 50},
    memory: {"objects": 60},
    cluster: {"kinds": 3, "resources": 60, "pods": 20, "applications": 1, "seconds": 2},
    replay: {"objects": 20, "events": 300},
    history: {"objects": 20, "events": 600, "loop_seconds": 50},
    scrape: {"objects": 20, "caps": Caps(per_kind=2, in_all=3)},
    series: {"objects": 5},
    crds: {"crds": 3},
    upgrade: {"kinds": 2, "each": 50},
    big: {"resources": (100,), "rounds": 2},
    churn: {"events": 400},
    dumps: {"size": 50_000, "applications": 1},
    scaling: {"sizes": (1000, 2000), "families": (2, 4)},
}


@pytest.mark.parametrize("benchmark", TOY_SIZES, ids=lambda module: module.__name__)
def test_a_benchmark_does_its_work_and_reports_against_a_target(benchmark):
    lines = [str(figure) for figure in benchmark.run(**TOY_SIZES[benchmark])]
    assert lines
    assert any(line.endswith(("met", "MISSED")) for line in lines) == (benchmark is not replay)


def test_a_figure_on_the_wrong_side_of_its_target_is_missed():
    assert [Figure("", value, at_most=2).missed for value in (2, 2.01)] == [False, True]
    assert [Figure("", value, at_least=3).missed for value in (3, 2.99)] == [False, True]
