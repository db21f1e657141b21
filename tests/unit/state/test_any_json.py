"""No JSON value crashes the judge or leaks into a verdict."""

import random

import pytest

from exporter.state import reasons
from exporter.state.cache import MAX_ENTRIES, BoundedCache
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles
from exporter.state.workloads import READERS

KEYS = """conditions type status reason severity lastTransitionTime lastUpdateTime observedGeneration phase state health
ready failed error parents statuses lastOperation completionTime replicas readyReplicas updatedReplicas plan paused
availableReplicas desiredNumberScheduled updateStrategy strategy rollingUpdate partition maxUnavailable suspend running
lastTransitionGeneration operationState members message lastError lastBackupStatus unavailableReplicas readyWorkers
desiredWorkers stage approved queueName schedule targetURL terminationGracePeriod messages level desiredGeneration
forProvider enforced"""
TYPES = ["Ready", "Failed", "Progressing", "Available", "Succeeded", "ReconcileError", "ReconcileSuccess", "Finished"]
TIMES = ["2026-01-01T00:00:00Z", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "2026-13-45"]
SCALARS = [None, True, False, 0, 1, -1, 3, 10**400, 1.5, 1e308, float("nan"), float("inf"), "", "50%", "\ud800", "\0"]
SCALARS += [*TYPES, *TIMES, "True", "False", "Unknown", "Running", "secret value failed", "a." * 500]
SCALARS += ["Queued", "RequiresApproval", "NoTraffic", "NotFound", "OnDelete", "1h", "0/2"]
KINDS = [("example.com", "Widget"), ("example.com", "Backup"), ("", "Service"), ("", ""), *READERS]
KINDS += [(profile.group, profile.kinds[0]) for profile in load_profiles([])]
COLUMNS = [("Ready", '.status.conditions[?(@.type=="Ready")].status'), ("State", ".status.plan.type"), ("", "")]
NAMES = {*TYPES, "True", "False", "Unknown", "Running", "RequiresApproval", "NotFound", "OnDelete"}
ALLOWED_REASONS = NAMES | {value for name, value in vars(reasons).items() if name.isupper() and isinstance(value, str)}


def any_value(rng, depth):
    roll = rng.random()
    if depth == 0 or roll < 0.6:
        return rng.choice(SCALARS)
    if roll < 0.8:
        return [any_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return any_map(rng, depth - 1)


def any_map(rng, depth):
    return {key: any_value(rng, depth) for key in rng.sample(KEYS.split(), rng.randrange(8))}


def any_condition(rng):
    plausible = {"type": TYPES, "status": ["True", "False"], "lastTransitionTime": TIMES, "reason": SCALARS}
    return {key: rng.choice(values) for key, values in plausible.items()} | any_map(rng, 1)


@pytest.mark.parametrize(("group", "kind"), KINDS)
def test_any_object_gets_a_verdict(group, kind):
    rng = random.Random(f"{group}/{kind}")
    judge = Judge(load_profiles([])).for_kind(group, kind, COLUMNS)
    for _ in range(1000):
        spec = rng.choice([any_map(rng, 3), any_value(rng, 2)])
        intent = judge.read_intent({"spec": spec}, any_map(rng, 0), any_map(rng, 0))
        status = rng.choice(
            [any_value(rng, 2), any_map(rng, 3), {"conditions": [any_condition(rng) for _ in range(rng.randrange(5))]}]
        )
        generation = rng.randrange(4)
        found = judge.judge(intent, status, generation, rng.random() < 0.1, rng.random() < 0.8)
        # The keys of conditions given as a map are their types.
        assert found.reason in ALLOWED_REASONS or found.reason in KEYS.split()
        assert found.cause in {"", "Queued", "NoTraffic", *NAMES}
        assert "secret" not in repr(judge.clues(intent, status, generation))
        assert found.since is None or type(found.since) is str
        assert found.observed_generation is None or 0 <= found.observed_generation <= generation


@pytest.mark.parametrize("wrap", [lambda inner: {"status": inner}, lambda inner: [inner]])
def test_depth_is_no_harm(wrap):
    deep = None
    for _ in range(5000):
        deep = wrap(deep)
    judge = Judge([]).for_kind("example.com", "Widget")
    status = {"status": deep, "conditions": [{"type": "Ready", "status": deep, "reason": deep}], "phase": "Failed"}
    assert judge.judge(judge.read_intent({"spec": deep}, {}, {}), status, 1, False, True).state == "failing"


def test_a_cache_is_bounded_in_entries_and_in_key_size():
    cache = BoundedCache(len)
    assert cache["x" * 10_000] == 10_000
    assert not cache
    for number in range(MAX_ENTRIES * 3):
        assert cache[str(number)] == len(str(number))
    assert 0 < len(cache) <= MAX_ENTRIES
