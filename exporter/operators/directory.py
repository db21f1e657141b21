"""Tells signals which workload operates a kind, and which operator made an API request.

Watch events only update the stores, because an install brings dozens of them at once. Operators are chosen again in
`tick` and `of_user`, if something relevant has changed. Every other query only reads, so a scrape may call it.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from exporter.common.globs import matches_kind
from exporter.config.model import StatedOperator
from exporter.kube.model import Item
from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.records import LEASE, POD, Kind, KindKey, Record, Stream
from exporter.operators.candidates import CandidateIndex
from exporter.operators.leases import LeaseTracker
from exporter.operators.permissions import ANY
from exporter.operators.pods import PodTracker
from exporter.operators.ranking import OperatorChoice, choose_operator, main_workload_by_account
from exporter.operators.rbac import CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING, USER_PREFIX, RbacStore
from exporter.operators.workloads import WORKLOAD_KINDS, Workload, WorkloadStore

# An upgrade may delete and recreate a binding. For this long, a kind keeps an operator that lost its permissions.
GRACE_SECONDS = 20.0
MAX_TRACKED_OPERATORS = 1000


class Operator(Struct, frozen=True, order=True):
    """The namespace and name of an operator's Deployment, StatefulSet or DaemonSet, as metric labels give them."""

    namespace: str
    name: str


class OperatorDirectory(Observer):
    """Looks up the operator of a custom kind or of a username, from the config or else from RBAC."""

    def __init__(self, index: Index, stated: Sequence[StatedOperator] = ()) -> None:
        self._index = index
        self._config_entries = stated
        self._rbac = rbac = RbacStore()
        self._workloads = workloads = WorkloadStore()
        self.pods = pods = PodTracker(index.kinds)
        self.leases = leases = LeaseTracker(pods, workloads)
        # For each built-in kind, the event handlers for an update and for a deletion.
        self._handlers: dict[KindKey, tuple[Callable[[Record, Item], None], Callable[[Record], None]]] = {
            **dict.fromkeys(WORKLOAD_KINDS, (workloads.update, workloads.delete)),
            **dict.fromkeys((ROLE, CLUSTER_ROLE), (rbac.update_role, rbac.delete_role)),
            **dict.fromkeys((ROLE_BINDING, CLUSTER_ROLE_BINDING), (rbac.update_binding, rbac.delete_binding)),
            POD: (pods.update, pods.delete),
            LEASE: (lambda record, item: leases.update(record, item, index.clock()), leases.delete),
        }
        # The operators whose Pods and Leases are tracked: the primaries and their peers.
        self.tracked: dict[Operator, Workload] = {}

        # A kind's primary operator is either named in the config or inferred from RBAC.
        self._configured: dict[Kind, Operator] = {}
        self._inferred: dict[Kind, Workload] = {}
        self._candidates = CandidateIndex(())
        self._choices: dict[Kind, OperatorChoice] = {}
        self._grace_ends: dict[Kind, float] = {}
        self._by_username: dict[str, Workload] = {}
        # How many kinds the index had at the last refresh. A different number means that the kinds changed.
        self._kind_count = 0
        self._inference_due = True

    def primary(self, kind: Kind) -> Operator | None:
        """The kind's operator. None if RBAC does not single one out, or if RBAC or workloads cannot be watched."""
        return self._primary(kind, self._sees_rbac_and_workloads())

    def primaries(self) -> Mapping[Kind, Operator]:
        """The operator of every kind that has one."""
        can_infer = self._sees_rbac_and_workloads()
        found = {kind: self._primary(kind, can_infer) for kind in (*self._configured, *self._inferred)}
        return {kind: operator for kind, operator in found.items() if operator}

    def is_down(self, kind: Kind) -> bool:
        return False

    def of_user(self, username: str) -> Operator | None:
        """The operator that runs as this user, given every event so far. It changes state: not for use in a scrape."""
        self._refresh()
        return self.known_operator_of(username)

    def known_operator_of(self, username: str) -> Operator | None:
        """The operator that ran as this user at the last refresh, unless its workload has been deleted since.

        It is found even if it has lost its permissions, or RBAC cannot be watched just now.
        """
        workload = self._by_username.get(username)
        return _operator(workload) if workload and self._exists(workload) else None

    def confirmed(self) -> set[Operator]:
        """The tracked operators that still exist, and for which the watches that identified them are all up."""
        operators = set(self.tracked)
        if not self._sees_rbac_and_workloads():
            operators.intersection_update(self._configured.values())
        # A workload that was deleted since the last tick is still tracked. As its Pods go, it would look down.
        return {
            each for each in operators if self._exists(self.tracked[each]) and self.tracked[each].record.stream.live
        }

    def stream_of(self, key: KindKey, namespace: str) -> Stream | None:
        """The watch that covers this kind in this namespace, if there is one."""
        kind = self._index.kinds.get(key)
        return kind.streams.get(namespace) or kind.streams.get("") if kind else None

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if not record.kind.custom and (handlers := self._handlers.get(record.kind.key)):
            on_update, _ = handlers
            on_update(record, seen.item)

    def forgotten(self, record: Record) -> None:
        if not record.kind.custom and (handlers := self._handlers.get(record.kind.key)):
            _, on_delete = handlers
            on_delete(record)

    def kind_closed(self, kind: Kind) -> None:
        # Another kind may open before the next refresh, and bring the count back to what it was.
        self._kind_count = -1
        self._configured.pop(kind, None)
        self._inferred.pop(kind, None)

    def tick(self, now: float) -> None:
        self._inference_due |= any(end <= now for end in self._grace_ends.values())
        self._refresh()
        pod_kind = self._index.kinds.get(POD)
        if pod_kind is not None and pod_kind.live_streams():
            self.leases.resolve_owners()

    def _primary(self, kind: Kind, can_infer: bool) -> Operator | None:
        if configured := self._configured.get(kind):
            exists = self._workloads.named(configured.namespace, configured.name) is not None
            return configured if exists or self._cannot_list_workloads(configured.namespace) else None
        workload = self._inferred.get(kind) if can_infer else None
        # The workload may have been deleted since the last tick. One that only changed its account keeps the name.
        return _operator(workload) if workload and workload.key in self._workloads.by_key else None

    def _cannot_list_workloads(self, namespace: str) -> bool:
        streams = [self.stream_of(key, namespace) for key in WORKLOAD_KINDS]
        return any(stream is None or (stream.failure and stream.last_contact is None) for stream in streams)

    def _sees_rbac_and_workloads(self) -> bool:
        kinds = self._index.kinds
        cluster_wide = () if self._is_namespace_scoped() else (CLUSTER_ROLE, CLUSTER_ROLE_BINDING)
        return all(key in kinds and kinds[key].up for key in (ROLE, ROLE_BINDING, *cluster_wide, *WORKLOAD_KINDS))

    def _is_namespace_scoped(self) -> bool:
        """Whether the exporter watches only some namespaces, and therefore no ClusterRoles."""
        return self.stream_of(ROLE, "") is None

    def _exists(self, workload: Workload) -> bool:
        """False once the workload is deleted, or replaced by one of its name that runs as another account."""
        return self._workloads.by_key.get(workload.key) is workload

    def _refresh(self) -> None:
        """Chooses operators again if kinds, RBAC or relevant workloads have changed. Otherwise it is cheap."""
        changed = False
        if self._kind_count != len(self._index.kinds):
            self._kind_count = len(self._index.kinds)
            self._match_config()
            self._candidates, self._choices = CandidateIndex(self._index.custom_kinds()), {}
            changed = self._inference_due = True
        if accounts := self._workloads.changed_accounts:
            writers = self._candidates.writer_accounts
            # An operator in its grace period is no longer among the writers, yet its deletion matters.
            self._inference_due |= bool(self._grace_ends)
            self._inference_due |= any(account in writers or (account[0], ANY) in writers for account in accounts)
            accounts.clear()
            changed = True
        if (self._inference_due or self._rbac.changed) and self._sees_rbac_and_workloads():
            self._inference_due = self._rbac.changed = False
            self._infer_primaries()
            self._attribute_usernames()
            changed = True
        if changed:
            self._update_tracked()

    def _match_config(self) -> None:
        known, self._configured = self._configured, {}
        for kind in self._index.custom_kinds():
            entries = (each for each in self._config_entries if matches_kind(each.kind, *kind.key))
            matching = (Operator(each.namespace, each.name) for each in entries)
            if operator := known.get(kind) or next(matching, None):
                self._configured[kind] = operator

    def _infer_primaries(self) -> None:
        roles_only = self._is_namespace_scoped()
        for kind in self._candidates.update(self._rbac, self._workloads) - self._configured.keys():
            # With ClusterRoles unseen, the real operator may be no candidate at all. So a workload that may write
            # status but not watch must not win for lack of a rival.
            groups = [group for group in self._candidates.for_kind(kind) if group.evidence.may_watch or not roles_only]
            self._choices[kind] = choose_operator(kind.resource, groups)
        before = self._inferred
        self._inferred = {kind: choice.primary for kind, choice in self._choices.items() if choice.primary}
        self._apply_grace_periods(before)

    def _apply_grace_periods(self, before: Mapping[Kind, Workload]) -> None:
        """Keeps, for a while, a primary that lost its permissions. One that was outranked or deleted goes at once."""
        now, ends, self._grace_ends = self._index.clock(), self._grace_ends, {}
        for kind, workload in before.items():
            if self._inferred.get(kind) is workload or not self._exists(workload):
                continue
            end = ends.get(kind, now + GRACE_SECONDS)
            if now < end and not any(workload in group.workloads for group in self._candidates.for_kind(kind)):
                self._inferred[kind], self._grace_ends[kind] = workload, end

    def _attribute_usernames(self) -> None:
        candidates = self._candidates.all_workloads()
        # An account that has lost its permissions keeps its operator: that is when its 403s most need a name.
        candidate_accounts = {workload.account for workload in candidates}
        self._by_username = {
            username: workload
            for username, workload in self._by_username.items()
            if workload.account not in candidate_accounts and self._exists(workload)
        }
        self._by_username |= {_username(each): each for each in main_workload_by_account(candidates).values()}

    def _update_tracked(self) -> None:
        """Configured operators come first, then inferred ones, then peers: for the cap, and for a shared account."""
        named = [self._workloads.named(each.namespace, each.name) for each in sorted(set(self._configured.values()))]
        peers = [peer for choice in self._choices.values() for peer in choice.peers]
        tiers = ([workload for workload in named if workload], self._inferred.values(), peers)
        self.tracked = {}
        by_username: dict[str, Workload] = {}
        for tier in tiers:
            for workload in sorted(set(tier), key=lambda workload: workload.key):
                if self._exists(workload) and len(self.tracked) < MAX_TRACKED_OPERATORS:
                    self.tracked.setdefault(_operator(workload), workload)
                    by_username.setdefault(_username(workload), workload)
        self._by_username |= by_username
        self.pods.track_only({workload.key for workload in self.tracked.values()})


def _operator(workload: Workload) -> Operator:
    return Operator(workload.key.namespace, workload.key.name)


def _username(workload: Workload) -> str:
    return USER_PREFIX + ":".join(workload.account)
