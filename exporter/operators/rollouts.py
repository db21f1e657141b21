"""Works out when a workload's Pod template last changed, which no field of the workload states."""

from msgspec import Struct, field

from exporter.kube.model import Item
from exporter.objects.managers import time_of_field
from exporter.objects.times import parse_time
from exporter.operators.parts import PartReader

# For a change seen as it happens, managedFields give the same time to every replica and after a restart. But a write
# that only removes something leaves no time there, so an older one than this is not that change's.
_LONGEST_DELIVERY = 5.0


class _Condition(Struct, frozen=True, rename="camel"):
    """One of a Deployment's `status.conditions`."""

    reason: str | None = None
    last_update_time: str | None = None


class _Status(Struct, frozen=True, rename="camel"):
    """A workload's `status`. A DaemonSet has its own names for the two counts."""

    observed_generation: int | None = None
    replicas: int | None = None
    updated_replicas: int | None = None
    current_number_scheduled: int | None = None
    updated_number_scheduled: int | None = None
    conditions: tuple[_Condition | None, ...] | None = None


class _Annotations(Struct, frozen=True):
    """A workload's `metadata.annotations`. The controllers count the templates that it has had."""

    of_deployment: str | None = field(name="deployment.kubernetes.io/revision", default=None)
    of_daemon_set: str | None = field(name="deprecated.daemonset.template.generation", default=None)


_STATUS = PartReader("a workload's status", _Status, _Status())
_ANNOTATIONS = PartReader("a workload's annotations", _Annotations, _Annotations())


class TemplateChange(Struct, gc=False):
    """When a Pod template last changed, or the earliest time that is known to be no earlier than that."""

    at: float
    # The time is an estimate and every Pod has this template, so an older Pod would correct it.
    pods_may_correct: bool = False


def witnessed_change(item: Item, now: float) -> TemplateChange:
    written = _template_written(item, now)
    return TemplateChange(written if written and now - written <= _LONGEST_DELIVERY else now)


def listed_change(item: Item, created: float, now: float) -> TemplateChange:
    """For a template that changed while nobody was watching."""
    generation, status = item.metadata.generation, _STATUS.read(item.parts.get("status"))
    observed = status.observed_generation == generation
    revisions = _ANNOTATIONS.read(item.metadata.annotations)
    if generation == 1 or (observed and "1" in (revisions.of_deployment, revisions.of_daemon_set)):
        return TemplateChange(created)
    # A manager has one time for all its fields, so this one also moves when the template's manager sets `replicas`.
    times = [_template_written(item, now)]
    pods = status.replicas or status.current_number_scheduled or 0
    rolled_out = observed and pods == (status.updated_replicas or status.updated_number_scheduled or 0)
    if rolled_out:
        finished = (each for each in status.conditions or () if each and each.reason == "NewReplicaSetAvailable")
        times += [parse_time(each.last_update_time, now) for each in finished]
    return TemplateChange(min(filter(None, times), default=created), rolled_out)


def _template_written(item: Item, now: float) -> float | None:
    return time_of_field(item.metadata.managed_fields, ("spec", "template"), now)
