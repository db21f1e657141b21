"""Tells signals which workload operates a kind, and which operator made an API request.

Watch events only update the stores, because an install brings dozens of them at once. Operators are chosen again in
`tick` and `of_user`, if something relevant has changed. Every other query only reads, so a scrape may call it.
"""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from exporter.common.globs import matches_kind
from exporter.config.model import StatedOperator
from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.memory import Gap, KindMemory, Memory
from exporter.objects.records import LEASE, POD, Kind, KindKey, Record, Stream
from exporter.operators.inference import OperatorInference
from exporter.operators.leases import LeaseTracker
from exporter.operators.pods import PodTracker
from exporter.operators.ranking import main_workload_by_account
from exporter.operators.rbac import CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING, USER_PREFIX, RbacStore
from exporter.operators.succession import GRACE_SECONDS as GRACE_SECONDS
from exporter.operators.succession import IncumbentNote
from exporter.operators.workloads import DAEMON_SET, WORKLOAD_KINDS, Workload, WorkloadStore
from exporter.operators.writers import StatusWriters

MAX_TRACKED_OPERATORS = 1000


class Operator(Struct, frozen=True, order=True):
    """The namespace and name of an operator's Deployment, StatefulSet or DaemonSet, as metric labels give them."""

    namespace: str
    name: str


class OperatorDirectory(Observer):
    """Looks up the operator of a custom kind or of a username, from the config or else by inference."""

    def __init__(self, index: Index, stated: Sequence[StatedOperator] = ()) -> None:
        self._index = index
        self._config_entries = stated
        self._rbac = rbac = RbacStore()
        self._workloads = workloads = WorkloadStore()
        self.pods = pods = PodTracker(index.kinds)
        self.leases = leases = LeaseTracker(pods, workloads)
        self._writers = StatusWriters()
        self._inference = OperatorInference(rbac, workloads, leases, self._writers)
        # For each built-in kind, the event handlers for an update and for a deletion.
        self._handlers: dict[KindKey, tuple[Callable[[ObjectVersion], None], Callable[[Record], None]]] = {
            **dict.fromkeys(WORKLOAD_KINDS, (workloads.update, workloads.delete)),
            **dict.fromkeys((ROLE, CLUSTER_ROLE), (rbac.update_role, rbac.delete_role)),
            **dict.fromkeys((ROLE_BINDING, CLUSTER_ROLE_BINDING), (rbac.update_binding, rbac.delete_binding)),
            POD: (pods.update, pods.delete),
            LEASE: (leases.update, leases.delete),
        }
        # Called with each version of a built-in object, after the stores above have taken it in.
        self.on_built_in: list[Callable[[ObjectVersion], None]] = []
        # The operators whose Pods and Leases are tracked: the primaries and their peers.
        self.tracked: dict[Operator, Workload] = {}

        self._configured: dict[Kind, Operator] = {}
        # The kinds whose configured workload has been seen. If it is missing now, it was deleted, and is no typo.
        self._configured_seen: set[Kind] = set()
        self._by_username: dict[str, Workload] = {}
        # How many kinds the index had at the last refresh. A different number means that the kinds changed.
        self._kind_count = 0

    def primary(self, kind: Kind) -> Operator | None:
        """The kind's operator. None if nothing singles one out, or if RBAC or workloads cannot be watched."""
        return self._primary(kind, self._sees_rbac_and_workloads())

    def primaries(self) -> Mapping[Kind, Operator]:
        """The operator of every kind that has one."""
        can_infer = self._sees_rbac_and_workloads()
        found = {kind: self._primary(kind, can_infer) for kind in (*self._configured, *self._inference.incumbents)}
        return {kind: operator for kind, operator in found.items() if operator}

    def deleted_operators(self) -> set[Operator]:
        """The operators whose workload is gone while objects of their kinds remain."""
        return {operator for kind, operator in self.primaries().items() if self._is_deleted(kind, operator)}

    def is_down(self, kind: Kind) -> bool:
        """Whether the kind's operator is deleted or has no ready Pod. False whenever that cannot be seen."""
        operator = self.primary(kind)
        if operator is None:
            return False
        if self._is_deleted(kind, operator):
            return True
        workload, pod_stream = self.tracked.get(operator), self.stream_of(POD, operator.namespace)
        if not (workload and self._exists(workload) and workload.record.stream.live and pod_stream and pod_stream.live):
            return False
        return not self.pods.by_workload[workload.key].readiness()[True]

    def restate(self, stated: Sequence[StatedOperator]) -> None:
        """Takes the config's `operators` again. The next tick applies them."""
        if stated != self._config_entries:
            self._config_entries, self._configured, self._kind_count = stated, {}, -1
            self._configured_seen.clear()

    def status_written_by(self, username: str, kind: Kind, manager: str) -> None:
        """Takes in, from the audit log, which user writes the kind's status under this manager's name."""
        if username.startswith(USER_PREFIX):
            namespace, _, account = username.removeprefix(USER_PREFIX).partition(":")
            self._writers.audit(kind, manager, (namespace, account))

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
        return kind.stream_for(namespace) if kind else None

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if record.kind.custom:
            self._writers.update(record, first=seen.first)
            incumbent = self._inference.lost.get(record.kind)
            if incumbent and incumbent.saw_write(seen.item.metadata.managed_fields, seen.at):
                self._inference.due.add(record.kind)
            return
        if handlers := self._handlers.get(record.kind.key):
            on_update, _ = handlers
            on_update(seen)
        for listener in self.on_built_in:
            listener(seen)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._writers.delete(record)
        elif handlers := self._handlers.get(record.kind.key):
            _, on_delete = handlers
            on_delete(record)

    def kind_closed(self, kind: Kind) -> None:
        # Another kind may open before the next refresh, and bring the count back to what it was.
        self._kind_count = -1
        self._configured.pop(kind, None)
        self._configured_seen.discard(kind)
        self._writers.close(kind)
        self._inference.close(kind)

    def tick(self, now: float) -> None:
        self._inference.tick(now)
        self._refresh()
        pod_kind = self._index.kinds.get(POD)
        if pod_kind is not None and pod_kind.live_streams():
            self.leases.resolve_owners()
            if pod_kind.up:
                self._date_templates_by_pods()

    def _primary(self, kind: Kind, can_infer: bool) -> Operator | None:
        if configured := self._configured.get(kind):
            exists = self._workloads.named(configured.namespace, configured.name) is not None
            abandoned = kind in self._configured_seen and kind.size
            return configured if exists or abandoned or self._cannot_list_workloads(configured.namespace) else None
        incumbent = self._inference.incumbents.get(kind) if can_infer else None
        if incumbent and (incumbent.key in self._workloads.by_key or kind.size):
            return Operator(incumbent.key.namespace, incumbent.key.name)
        return None

    def _is_deleted(self, kind: Kind, operator: Operator) -> bool:
        if self._workloads.named(operator.namespace, operator.name) or not kind.has_current_objects:
            return False
        streams = (self.stream_of(key, operator.namespace) for key in WORKLOAD_KINDS)
        return all(stream and stream.live for stream in streams)

    def _date_templates_by_pods(self) -> None:
        """Once for each template, so that a Pod which is replaced later moves nothing."""
        for workload in self.tracked.values():
            change = workload.template_change
            if change.pods_may_correct:
                change.pods_may_correct = False
                change.at = min(change.at, self.pods.by_workload[workload.key].oldest_creation() or change.at)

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
        """Chooses operators again if any of the clues has changed. Otherwise it is cheap."""
        changed = False
        if self._kind_count != len(self._index.kinds):
            self._kind_count = len(self._index.kinds)
            self._match_config()
            self._inference.set_kinds(self._index.custom_kinds(), self._configured)
            changed = True
        if self._workloads.changed:
            self._inference.workloads_changed(self._workloads.changed)
            self._workloads.changed.clear()
            changed = True
        can_infer = self._inference.is_due and self._sees_rbac_and_workloads()
        if can_infer and self._inference.update(self._index.clock(), roles_only=self._is_namespace_scoped()):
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

    def _attribute_usernames(self) -> None:
        candidates = self._inference.candidates.all_workloads()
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
        named = {kind: self._workloads.named(each.namespace, each.name) for kind, each in self._configured.items()}
        self._configured_seen.update(kind for kind, workload in named.items() if workload)
        inferred = (incumbent.workload for incumbent in self._inference.incumbents.values())
        peers = (peer for choice in self._inference.choices.values() for peer in choice.ranking.peers)
        tiers = (filter(None, named.values()), filter(None, inferred), peers)
        self.tracked = {}
        sharing: dict[str, list[Workload]] = {}
        for tier in tiers:
            for workload in sorted(set(tier), key=lambda workload: (workload.key.kind == DAEMON_SET, workload.key)):
                if self._exists(workload) and len(self.tracked) < MAX_TRACKED_OPERATORS:
                    self.tracked.setdefault(_operator(workload), workload)
                    sharing.setdefault(_username(workload), []).append(workload)
        for username, members in sharing.items():
            # Operators that share an account, as a server and its node agent do, cannot be told apart by it.
            if self._by_username.get(username) not in members or members[0] in named.values():
                self._by_username[username] = members[0]
        self.pods.track_only({workload.key for workload in self.tracked.values()})

    def memories(self) -> Sequence[Memory]:
        return (
            KindMemory("operators", IncumbentNote, self._save_inferred, self._restore_inferred, every=5),
            KindMemory("configured_operators", Operator, self._save_configured, self._restore_configured),
        )

    def _save_inferred(self, kind: Kind) -> IncumbentNote | None:
        incumbent = self._inference.incumbents.get(kind)
        return IncumbentNote.of(incumbent) if incumbent and kind.size else None

    def _restore_inferred(self, kind: Kind, note: IncumbentNote, gap: Gap) -> None:
        # In a long gap, anything may have taken the operator's place.
        if gap.is_brief or note.lost_at is not None:
            self._inference.reinstate(kind, note.incumbent())

    def _save_configured(self, kind: Kind) -> Operator | None:
        return self._configured.get(kind) if kind in self._configured_seen else None

    def _restore_configured(self, kind: Kind, operator: Operator, _: Gap) -> None:
        if self._configured.get(kind) == operator:
            self._configured_seen.add(kind)


def _operator(workload: Workload) -> Operator:
    return Operator(workload.key.namespace, workload.key.name)


def _username(workload: Workload) -> str:
    return USER_PREFIX + ":".join(workload.account)
