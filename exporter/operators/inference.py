"""Works out the operator of every custom kind that the config does not state, again only where a clue has changed."""

from collections.abc import Collection, Iterable, Mapping

from exporter.objects.managers import is_general_tool
from exporter.objects.records import Kind
from exporter.operators.candidates import NO_RIGHTS, CandidateGroup, CandidateIndex
from exporter.operators.choice import OperatorChoice, choose_operator
from exporter.operators.clues import Clues
from exporter.operators.leases import LeaseTracker
from exporter.operators.names import OPERATOR, operator_likeness, telling_words
from exporter.operators.permissions import ANY
from exporter.operators.rbac import RbacStore
from exporter.operators.succession import GRACE_SECONDS, MAX_BYSTANDERS, Incumbent, next_incumbent
from exporter.operators.workloads import Workload, WorkloadKey, WorkloadStore
from exporter.operators.writers import StatusWriters

# An operator that was deleted longer than this before the exporter started is old rubbish, and no reason to page.
RECENTLY_DELETED_SECONDS = 86400.0


class OperatorInference:
    """Gathers each kind's clues from the stores, and holds the operator that follows from them."""

    def __init__(self, rbac: RbacStore, workloads: WorkloadStore, leases: LeaseTracker, writers: StatusWriters) -> None:
        self._rbac = rbac
        self._workloads = workloads
        self._leases = leases
        self._writers = writers
        self.incumbents: dict[Kind, Incumbent] = {}
        # Those of them that are deleted or have lost rights.
        self.lost: dict[Kind, Incumbent] = {}
        self.choices: dict[Kind, OperatorChoice] = {}
        self.candidates = CandidateIndex(())
        # The kinds to choose for again.
        self.due: set[Kind] = set()
        self._kinds: set[Kind] = set()
        self._ever_named: set[Kind] = set()
        self._ticked_at = 0.0
        self._candidates_due = True
        self._lease_managers: Mapping[WorkloadKey, Collection[str]] = {}
        self._unused_accounts: set[str] = set()

    @property
    def is_due(self) -> bool:
        return bool(self.due) or self._candidates_due or self._rbac.changed or self._leases.holders_changed

    def set_kinds(self, custom: Iterable[Kind], stated: Collection[Kind]) -> None:
        kinds = set(custom)
        self._kinds = kinds.difference(stated)
        for kind in stated:
            self.close(kind)
        self.candidates, self._candidates_due = CandidateIndex(kinds), True
        self.due |= self._kinds

    def reinstate(self, kind: Kind, incumbent: Incumbent) -> None:
        """Takes back the operator from before a restart. The next update decides whether it stays."""
        if kind in self._kinds:
            self.incumbents[kind] = incumbent
            self.due.add(kind)

    def close(self, kind: Kind) -> None:
        for table in (self.incumbents, self.lost, self.choices):
            table.pop(kind, None)
        self._kinds.discard(kind)
        self._ever_named.discard(kind)

    def workloads_changed(self, changed: Collection[Workload]) -> None:
        """These came, went, or run another program. Most are some tenant's, and cost no new choice."""
        accounts, names = self.candidates.writer_accounts, {workload.key.name for workload in changed}
        if any(each.account in accounts or (each.key.namespace, ANY) in accounts for each in changed):
            self._candidates_due = True
            self.due |= self.candidates.kinds_of(changed)
        self.due.update(kind for kind, incumbent in self.incumbents.items() if incumbent.key.name in names)
        self._managers_changed(names)

    def tick(self, now: float) -> None:
        self.due |= self._writers.take_changed()
        for kind, incumbent in self.lost.items():
            # A deleted operator goes with its last object. One that lost rights may go when its grace period ends.
            deleted = incumbent.key not in self._workloads.by_key
            has_rival = self.choices[kind].ranking.primary is not None
            grace_ended = self._ticked_at < (incumbent.lost_at or now) + GRACE_SECONDS <= now
            if grace_ended or (not kind.size and (deleted or has_rival)):
                self.due.add(kind)
        self._ticked_at = now

    def update(self, now: float, *, roles_only: bool) -> bool:
        """Chooses again where that is due, and tells whether it was. `roles_only` says that ClusterRoles are unseen."""
        if candidates_due := self._candidates_due or self._rbac.changed:
            self._candidates_due = self._rbac.changed = False
            self.due |= self.candidates.update(self._rbac, self._workloads)
            before, accounts = self._unused_accounts, self.candidates.writer_accounts
            self._unused_accounts = {account[1] for account in accounts if not self._workloads.running_as(account)}
            self._managers_changed(before ^ self._unused_accounts)
        if self._leases.holders_changed:
            self._leases.holders_changed = False
            known, self._lease_managers = self._lease_managers, self._leases.managers_by_holder()
            for key in known.keys() | self._lease_managers.keys():
                if changed := set(known.get(key, ())).symmetric_difference(self._lease_managers.get(key, ())):
                    self._managers_changed(changed)
        due, self.due = self.due & self._kinds, set()
        for kind in due:
            self._choose(kind, now, roles_only)
        self.lost = {kind: incumbent for kind, incumbent in self.incumbents.items() if incumbent.lost_at is not None}
        return candidates_due or bool(due)

    def _managers_changed(self, names: set[str]) -> None:
        self.due.update(kind for kind in self._kinds if not names.isdisjoint(self._writers.managers(kind)))

    def _choose(self, kind: Kind, now: float, roles_only: bool) -> None:
        managers = self._writers.managers(kind)
        clues = Clues(
            # With ClusterRoles unseen, the real operator may be no candidate at all. So a workload that may write
            # status but not watch must not win for lack of a rival.
            [group for group in self.candidates.for_kind(kind) if group.evidence.may_watch or not roles_only],
            self.candidates.admins,
            CandidateGroup(NO_RIGHTS, self._namesakes(managers, self.incumbents.get(kind))),
            managers,
            self._lease_managers,
            self._writers.accounts(kind),
            self._unused_accounts,
        )
        choice = self.choices[kind] = choose_operator(kind.resource, clues)
        incumbent = next_incumbent(kind, self.incumbents.pop(kind, None), clues, choice, self._workloads, now)
        if incumbent is None and kind.size and not choice.ranking.finalists and kind not in self._ever_named:
            incumbent = self._deleted_before_start(kind, clues, now)
        if incumbent:
            self.incumbents[kind] = incumbent
            self._ever_named.add(kind)

    def _namesakes(self, managers: frozenset[str], incumbent: Incumbent | None) -> list[Workload]:
        """After a restart, only its name is left to show an operator whose binding has been deleted."""
        # Where an account of that name is left over, or another workload is known, a namesake is some other install.
        managers -= self._unused_accounts
        names = (each for each in managers if telling_words(each) and operator_likeness(each) == OPERATOR)
        found = (self._workloads.only_one_named(name) for name in names if not is_general_tool(name))
        return [each for each in found if each and (incumbent is None or each.key == incumbent.key)]

    def _deleted_before_start(self, kind: Kind, clues: Clues, now: float) -> Incumbent | None:
        """The workload that a leftover Lease names, if the Lease's manager and leftover rights tie it to the kind."""
        if not clues.managers:
            return None
        renewed = self._leases.last_renewals(clues.managers)
        gone = [
            key
            for key, at in renewed.items()
            if key not in self._workloads.by_key
            and now - at < RECENTLY_DELETED_SECONDS
            and any(
                account[0] == key.namespace
                and account[1] != ANY
                and not self._workloads.running_as(account)
                and permissions.specificity(kind.resource) is not None
                for account, permissions, _ in self._rbac.bound_roles(writing=True)
            )
        ]
        # A live workload beside it that leads under the same manager may be its successor.
        if len(gone) != 1 or any(key.namespace == gone[0].namespace and key != gone[0] for key in renewed):
            return None
        bystanders = frozenset(each.key for group in clues.candidates for each in group.workloads[:MAX_BYSTANDERS])
        return Incumbent(gone[0], None, NO_RIGHTS, clues.managers, clues.managers, bystanders, lost_at=now)
