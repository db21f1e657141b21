"""Puts together all of the exporter that does no I/O: the index, the operator directory and the signals."""

import logging
from collections.abc import Callable

from exporter.common.bugs import log_once
from exporter.config import Config
from exporter.objects.dispatch import name_of
from exporter.objects.index import Index
from exporter.operators.directory import OperatorDirectory
from exporter.operators.locks import LockTracker
from exporter.signals.abandoned_locks import AbandonedLocks
from exporter.signals.children.child_churn import ChildChurn
from exporter.signals.children.floods import Floods
from exporter.signals.children.lifetimes import ChildLifetimes
from exporter.signals.children.mass_deletions import MassDeletions
from exporter.signals.children.missing_children import MissingChildren
from exporter.signals.children.orphans import Orphans
from exporter.signals.children.owner_edits import OwnerEdits
from exporter.signals.children.scratch import ScratchChildren
from exporter.signals.children.template_rolls import TemplateRolls
from exporter.signals.exporter_health import ExporterHealth
from exporter.signals.fights.field_fights import FieldFights
from exporter.signals.fleet_loops import FleetLoops
from exporter.signals.freshness.canary import CanaryState
from exporter.signals.freshness.canary_health import CanaryHealth
from exporter.signals.freshness.watch_freshness import WatchFreshness
from exporter.signals.hot_objects import HotObjects
from exporter.signals.object_size import ObjectSize
from exporter.signals.operator_health import OperatorHealth
from exporter.signals.overdue.timed_work import TimedWork
from exporter.signals.reconcile_frequency import ReconcileFrequency
from exporter.signals.requests.api_requests import ApiRequests
from exporter.signals.requests.feed import AuditFeed
from exporter.signals.requests.lasting_refusals import LastingRefusals
from exporter.signals.requests.noop_writes import NoopWrites
from exporter.signals.rollouts.cycles import Cycles
from exporter.signals.rollouts.failing_parts import FailingParts
from exporter.signals.rollouts.relapses import Relapses
from exporter.signals.rollouts.rollout_age import RolloutAge
from exporter.signals.silences import Silences
from exporter.signals.support.metrics import Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.teams import Teams
from exporter.signals.write_rate import WriteRate
from exporter.state.judge import Judge

log = logging.getLogger(__name__)

# How long a signal counts as down after one of its hooks has raised.
_DOWN_AFTER_ERROR = 60.0


class Assembly:
    """The index with every signal attached. Feed its `index` with objects, and `collect` gives the metrics."""

    def __init__(self, config: Config, judge: Judge, clock: Callable[[], float], *, audit: bool = False) -> None:
        self.index = index = Index(judge, clock)
        self.policy = policy = Policy(config.suspects, config.silences, config.patience, config.thresholds)
        self.operators = operators = OperatorDirectory(index, config.operators)
        self.canaries = canaries = [CanaryState(canary) for canary in config.canaries]
        self.audit_feed = feed = AuditFeed(index)
        cycles = Cycles(clock, config.thresholds.relapse_after)
        index.attach(operators)
        index.attach(owner_edits := OwnerEdits(index))
        index.attach(scratch := ScratchChildren(index.clock))
        locks = LockTracker(operators)
        fights = FieldFights(index, policy)
        feed.on_request.add(name_of(fights), lambda request, _: fights.audited(request.write))
        # These stay last, since they report on the others.
        teams = [Teams(index, policy, operators, config.team_keys)] if config.team_keys else []
        self._last: list[Signal] = [*teams, ExporterHealth(index, policy)]
        self.signals = list(self._last)
        self.silences = Silences(index, policy)
        for each in teams:
            index.attach(each)

        # The list of signals. A new one needs a line here, and no other file needs to know of it.
        for signal in (
            self.silences,
            ReconcileFrequency(index, policy),
            WriteRate(index, policy),
            HotObjects(index, policy),
            FleetLoops(index, policy),
            WatchFreshness(index, policy, canaries, locks),
            CanaryHealth(index, policy, canaries),
            RolloutAge(index, policy, operators, cycles),
            Relapses(index, policy, cycles),
            FailingParts(index, policy),
            fights,
            AbandonedLocks(index, policy, operators, locks),
            ChildChurn(index, policy, scratch),
            MissingChildren(index, policy),
            TemplateRolls(index, policy, owner_edits),
            ChildLifetimes(index, policy, owner_edits),
            Orphans(index, policy),
            MassDeletions(index, policy, owner_edits, scratch),
            Floods(index, policy),
            ObjectSize(index, policy),
            TimedWork(index, policy),
            OperatorHealth(index, policy, operators),
        ):
            self.add(signal)
        if audit:
            self.add(ApiRequests(index, policy, operators, feed))
            self.add(LastingRefusals(index, policy, operators, feed))
            self.add(NoopWrites(index, policy, operators, feed))

    def add(self, signal: Signal) -> None:
        self.index.attach(signal)
        self.signals.insert(-len(self._last), signal)

    def reconfigure(self, config: Config) -> None:
        """Takes over the settings that need no restart, and keeps all state."""
        self.policy.configure(config.suspects, config.silences, config.patience, config.thresholds)
        self.policy.drop_expired(self.index.clock())
        self.operators.restate(config.operators)
        self.index.reconfigured()

    def collect(self) -> list[Sample]:
        """The current samples of every signal that works. It changes no state."""
        scrape = Scrape(self.index.clock(), self.policy)
        scrape.signals_up[name_of(self.operators)] = not self._raised_lately(name_of(self.operators), scrape.now)
        return [sample for signal in self.signals for sample in self._collect_one(signal, scrape)]

    def read(self) -> list[Sample]:
        """`tick` and then `collect`, for a program that has no timer of its own."""
        self.index.tick()
        return self.collect()

    def _collect_one(self, signal: Signal, scrape: Scrape) -> list[Sample]:
        """All of a signal's samples, or none: half of them could pass for a healthy cluster."""
        name = name_of(signal)
        try:
            samples = [] if name in self.index.observer_errors.not_ticking else list(signal.collect(scrape))
        except Exception as error:
            log_once(log, f"The signal {name} failed in collect, so its series are left out", error)
            scrape.signals_up[name] = False
            return []
        scrape.signals_up[name] = scrape.signals_up.get(name, True) and not self._raised_lately(name, scrape.now)
        return samples

    def _raised_lately(self, name: str, now: float) -> bool:
        latest = self.index.observer_errors.latest_at.get(name)
        return latest is not None and now - latest < _DOWN_AFTER_ERROR
