"""Who operates what. Events only take notes; the choice is made again when it is asked for and may have changed."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from exporter.common.globs import matches_kind
from exporter.config.model import StatedOperator
from exporter.kube.model import Item
from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.records import LEASE, POD, Kind, KindKey, Record, Stream
from exporter.operators.claims import Claims
from exporter.operators.election import Outcome, elect, spokesmen
from exporter.operators.grants import (
    CLUSTER_ROLE,
    CLUSTER_ROLE_BINDING,
    ROLE,
    ROLE_BINDING,
    USER_PREFIX,
    Grants,
)
from exporter.operators.leases import Leases
from exporter.operators.pods import Pods
from exporter.operators.rights import ANY
from exporter.operators.workloads import WORKLOAD_KINDS, Workload, Workloads

# An upgrade may delete a binding and make it again. For this long, a kind keeps an operator that lost its rights.
GRACE_SECONDS = 20.0
MAX_FOLLOWED = 1000


class Operator(Struct, frozen=True, order=True):
    """A workload."""

    namespace: str
    name: str


class OperatorDirectory(Observer):
    def __init__(self, index: Index, stated: Sequence[StatedOperator] = ()) -> None:
        self._index = index
        self._statements = stated
        self._grants = grants = Grants()
        self._workloads = workloads = Workloads()
        self.pods = pods = Pods(index.kinds)
        self.leases = leases = Leases(pods, workloads)
        self._keepers: dict[KindKey, tuple[Callable[[Record, Item], None], Callable[[Record], None]]] = {
            **dict.fromkeys(WORKLOAD_KINDS, (workloads.take, workloads.drop)),
            **dict.fromkeys((ROLE, CLUSTER_ROLE), (grants.take_role, grants.drop_role)),
            **dict.fromkeys((ROLE_BINDING, CLUSTER_ROLE_BINDING), (grants.take_binding, grants.drop_binding)),
            POD: (pods.take, pods.drop),
            LEASE: (lambda record, item: leases.take(record, item, index.clock()), leases.drop),
        }
        # The operators whose health is exported: the primaries and their peers.
        self.followed: dict[Operator, Workload] = {}

        self._stated: dict[Kind, Operator] = {}
        self._elected: dict[Kind, Workload] = {}
        self._claims = Claims(())
        self._outcomes: dict[Kind, Outcome] = {}
        self._grace_ends: dict[Kind, float] = {}
        self._users: dict[str, Workload] = {}
        self._kinds_known = 0
        self._election_due = True

    def primary(self, kind: Kind) -> Operator | None:
        """None where the evidence does not tell, or cannot be seen."""
        self._refresh()
        return self._primary(kind, self._sees_evidence())

    def primaries(self) -> Mapping[Kind, Operator]:
        self._refresh()
        sees_evidence = self._sees_evidence()
        found = {kind: self._primary(kind, sees_evidence) for kind in (*self._stated, *self._elected)}
        return {kind: operator for kind, operator in found.items() if operator}

    def of_user(self, username: str) -> Operator | None:
        """The operator that runs as this user, even if it has lost its rights or they cannot be seen just now."""
        self._refresh()
        workload = self._users.get(username)
        return _operator(workload) if workload and self._exists(workload) else None

    def current(self) -> set[Operator]:
        """Those followed whose workload, and the reason to follow it, are not in doubt."""
        known = self.followed.keys() if self._sees_evidence() else self.followed.keys() & self._stated.values()
        return {operator for operator in known if self.followed[operator].record.stream.live}

    def stream_of(self, key: KindKey, namespace: str) -> Stream | None:
        kind = self._index.kinds.get(key)
        return kind.streams.get(namespace) or kind.streams.get("") if kind else None

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if not record.kind.custom and (keeper := self._keepers.get(record.kind.key)):
            keeper[0](record, seen.item)

    def forgotten(self, record: Record) -> None:
        if not record.kind.custom and (keeper := self._keepers.get(record.kind.key)):
            keeper[1](record)

    def kind_closed(self, kind: Kind) -> None:
        self._kinds_known = -1
        self._elected.pop(kind, None)

    def tick(self, now: float) -> None:
        self._election_due |= any(end <= now for end in self._grace_ends.values())
        self._refresh()
        pod_kind = self._index.kinds.get(POD)
        if pod_kind is not None and pod_kind.live_streams():
            self.leases.settle()

    def _primary(self, kind: Kind, sees_evidence: bool) -> Operator | None:
        if stated := self._stated.get(kind):
            exists = self._workloads.named(stated.namespace, stated.name) is not None
            return stated if exists or self._cannot_look_in(stated.namespace) else None
        return _operator(self._elected[kind]) if sees_evidence and kind in self._elected else None

    def _cannot_look_in(self, namespace: str) -> bool:
        streams = [self.stream_of(key, namespace) for key in WORKLOAD_KINDS]
        return any(stream is None or (stream.failure and stream.last_contact is None) for stream in streams)

    def _sees_evidence(self) -> bool:
        kinds = self._index.kinds
        cluster_wide = () if self._is_confined() else (CLUSTER_ROLE, CLUSTER_ROLE_BINDING)
        return all(key in kinds and kinds[key].up for key in (ROLE, ROLE_BINDING, *cluster_wide, *WORKLOAD_KINDS))

    def _is_confined(self) -> bool:
        """Only some namespaces are watched, and so nothing cluster-scoped is."""
        return self.stream_of(ROLE, "") is None

    def _exists(self, workload: Workload) -> bool:
        return self._workloads.by_key.get(workload.key) is workload

    def _refresh(self) -> None:
        changed = False
        if self._kinds_known != len(self._index.kinds):
            self._kinds_known = len(self._index.kinds)
            self._match_statements()
            self._claims, self._outcomes = Claims(self._index.custom_kinds()), {}
            changed = self._election_due = True
        if accounts := self._workloads.changed:
            holders = self._claims.holders
            self._election_due |= bool(self._grace_ends)
            self._election_due |= any(account in holders or (account[0], ANY) in holders for account in accounts)
            accounts.clear()
            changed = True
        if (self._election_due or self._grants.changed) and self._sees_evidence():
            self._election_due = self._grants.changed = False
            self._hold_elections()
            changed = True
        if changed:
            self._follow()

    def _match_statements(self) -> None:
        known, self._stated = self._stated, {}
        for kind in self._index.custom_kinds():
            statements = (each for each in self._statements if matches_kind(each.kind, *kind.key))
            covering = (Operator(each.namespace, each.name) for each in statements)
            if operator := known.get(kind) or next(covering, None):
                self._stated[kind] = operator

    def _hold_elections(self) -> None:
        confined = self._is_confined()
        for kind in self._claims.update(self._grants, self._workloads) - self._stated.keys():
            # Unseen cluster roles may make another the operator, so a claim must be complete.
            claims = [claim for claim in self._claims.to(kind) if claim.evidence.watches or not confined]
            self._outcomes[kind] = elect(kind.resource, claims)
        before = self._elected
        self._elected = {kind: outcome.primary for kind, outcome in self._outcomes.items() if outcome.primary}
        self._keep_through_grace(before)

        claimants = self._claims.claimants()
        # An account that has lost its claims keeps its operator: that is when its refused requests matter.
        claiming = {workload.account for workload in claimants}
        self._users = {
            user: workload
            for user, workload in self._users.items()
            if workload.account not in claiming and self._exists(workload)
        }
        self._users |= {_username(workload): workload for workload in spokesmen(claimants).values()}

    def _keep_through_grace(self, before: Mapping[Kind, Workload]) -> None:
        now, ends, self._grace_ends = self._index.clock(), self._grace_ends, {}
        for kind, workload in before.items():
            if self._elected.get(kind) is workload or not self._exists(workload):
                continue
            end = ends.get(kind, now + GRACE_SECONDS)
            if now < end and not any(workload in claim.workloads for claim in self._claims.to(kind)):
                self._elected[kind], self._grace_ends[kind] = workload, end

    def _follow(self) -> None:
        stated = [self._workloads.named(each.namespace, each.name) for each in sorted(set(self._stated.values()))]
        peers = [peer for outcome in self._outcomes.values() for peer in outcome.peers]
        ranks = ([workload for workload in stated if workload], self._elected.values(), peers)
        self.followed = {}
        speaking: dict[str, Workload] = {}
        for rank in ranks:
            for workload in sorted(set(rank), key=lambda workload: workload.key):
                if self._exists(workload) and len(self.followed) < MAX_FOLLOWED:
                    self.followed.setdefault(_operator(workload), workload)
                    speaking.setdefault(_username(workload), workload)
        self._users |= speaking
        self.pods.follow({workload.key for workload in self.followed.values()})


def _operator(workload: Workload) -> Operator:
    return Operator(workload.key.namespace, workload.key.name)


def _username(workload: Workload) -> str:
    return USER_PREFIX + ":".join(workload.account)
