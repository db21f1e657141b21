"""All that is remembered of the past shares one budget, and shedding it hides no fight."""

import gc
import random
import tracemalloc

import pytest

from exporter.assembly import Assembly
from exporter.common.budget import Budget, Holding
from exporter.common.expiring_cache import ExpiringCache
from exporter.config import Config
from exporter.signals.fights import reverts
from exporter.state.judge import Judge
from tests.bench.rig import Rig, ready, widget
from tests.bench.upgrade import FIGHT, Upgrade
from tests.unit.objects.versions import KIND, Writes

SMALL_BUDGET = 100_000


def cache_of(entries):
    cache = ExpiringCache(60)
    for number in range(entries):
        cache.put(number, number, 0.0)
    return cache


def test_only_the_largest_shrink_and_they_lose_their_oldest():
    small, little, large, other = map(cache_of, (10, 20, 5000, 1000))
    budget = Budget()
    budget.limit = other.size
    budget.enforce({"modest": [small], "mixed": [little, large], "greedy": [other]})

    assert (len(small), len(little)) == (10, 20)
    assert len(little) + len(large) == len(other) == 470
    assert (large.get(0), large.get(4999)) == (None, 4999)
    assert budget.shed == {"mixed": 5000 - len(large), "greedy": 1000 - len(other)}
    assert sum(budget.sizes.values()) <= budget.limit


def test_a_caches_size_follows_its_entries():
    rng, cache = random.Random(1), ExpiringCache(20, 15, weigh=len)
    for now in range(500):
        key, value = rng.randrange(30), "x" * rng.randrange(100)
        rng.choice([cache.put, cache.put, cache.put_as_oldest, lambda key, *_: cache.pop(key)])(key, value, now)
        cache.expire(now)
        fresh = ExpiringCache(20, weigh=len)
        for key, value in cache.items():
            fresh.put(key, value, now)
        assert cache.size == fresh.size


def test_every_holding_of_every_signal_is_under_the_budget():
    def all_holdings():
        gc.collect()
        return {id(each): each for each in gc.get_objects() if issubclass(type(each), Holding)}

    before, enforced = all_holdings(), []
    index = Assembly(Config(), Judge(()), lambda: 0.0, audit=True).index
    index.budget.enforce = lambda holdings: enforced.extend(id(each) for held in holdings.values() for each in held)
    index.tick()
    assert sorted(enforced) == sorted(all_holdings().keys() - before.keys())


@pytest.mark.parametrize("status", [ready(), {"phase": "Ready"}], ids=["generation", "no generation"])
@pytest.mark.parametrize("waves", [1, 2])
def test_an_upgrade_stays_within_the_budget_and_a_fight_amid_it_is_counted(status, waves):
    upgrade = Upgrade(kinds=4, each=250, status=status, rate=50)
    upgrade.rig.assembly.index.budget.limit = SMALL_BUDGET
    for _ in range(waves):
        upgrade.edit_everything()
    scrape = upgrade.rig.scrape()

    assert scrape.value("reconcile_exporter_remembered_bytes") <= SMALL_BUDGET
    assert scrape.value("reconcile_exporter_shed_entries_total", signal="field_fights") > 500
    (fight,) = scrape.series("reconcile_fight_recent_reverts")
    assert (fight.labels["object_name"], fight.value) == (FIGHT, upgrade.reverts)


def test_a_known_fight_outlasts_a_flood_between_two_of_its_writes():
    upgrade = Upgrade(kinds=1, each=600, rate=1000)
    upgrade.rig.assembly.index.budget.limit = SMALL_BUDGET
    for _ in range(3):
        upgrade.fight()
        upgrade.fight()
        upgrade.edit_everything()
        upgrade.rig.wait(1)
    assert upgrade.rig.scrape().value("reconcile_fight_recent_reverts") == upgrade.reverts == 5


@pytest.mark.parametrize("waves", [1, 2])
def test_the_budget_knows_what_an_upgrade_really_takes(waves):
    upgrade = Upgrade(kinds=2, each=200, rate=1000)
    tracemalloc.start()
    try:
        for _ in range(waves):
            upgrade.edit_everything()
        upgrade.rig.wait(11)
        held = tracemalloc.get_traced_memory()[0]
        estimate = upgrade.rig.assembly.index.budget.sizes["field_fights"]
        upgrade.rig.now += reverts.MEMORY
        upgrade.rig.wait(1)
        freed = held - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.6 < freed / estimate < 1.3


def test_packing_a_first_edit_changes_no_revert():
    rng, found = random.Random(3), 0
    for _ in range(60):
        rig, writes = Rig(), Writes()
        rig.assembly.index.attach(writes)
        rig.list(KIND, [widget(KIND, "w")])
        for _ in range(6):
            rig.now += rng.choice([1, 2, 30])
            spec = {key: rng.randrange(2) for key in rng.sample(["size", "zone", "image"], rng.randint(1, 3))}
            rig.send(KIND, "MODIFIED", widget(KIND, "w", spec=spec, author=rng.choice(["a", "b", ""]), at=rig.now))
        packing, plain = reverts.RevertDetector(), reverts.RevertDetector()
        plain._edited_again.put(writes.seen[0].record, {}, 0.0)
        for write in writes.seen:
            expected = plain.undone_by(write)
            assert packing.undone_by(write) == expected
            found += len(expected)
    assert found > 50
