"""Ties a field manager to the workloads that write under that name.

A field manager is a name that a client gives itself, usually that of its binary. It may match the workload's name, its
container's name, command or image, or the manager of its Lease.
"""

from exporter.kube.model import Resource
from exporter.objects.managers import is_general_tool
from exporter.operators.clues import Clues
from exporter.operators.names import (
    HELPER,
    group_words,
    is_named_after_product,
    kind_words,
    operator_likeness,
    resembles,
    telling_words,
    words,
)
from exporter.operators.ranking import best
from exporter.operators.workloads import Workload


def workloads_behind(manager: str, kind: Resource, clues: Clues) -> list[Workload]:
    """The workloads that are most likely to write under this name. None for a name that any program might have."""
    if not telling_words(manager):
        return []
    own_words = group_words(kind) | kind_words(kind)
    candidates = [workload for group in clues.candidates for workload in group.workloads]
    if operator_likeness(manager, own_words) != HELPER:
        # `acme-webhook` resembles the manager `acme` and may run its image, but it is not what reconciles.
        candidates = [each for each in candidates if operator_likeness(each.key.name, own_words) != HELPER]
    fitting = [each for each in candidates if is_called(each, manager) or resembles(manager, each.key.name)]
    if fitting := list(dict.fromkeys(fitting + _fitting_admins(manager, kind, clues))):
        shared = set(words(manager)).intersection
        return best(fitting, lambda each: (is_called(each, manager), len(shared(words(each.key.name)))))
    particular = telling_words(manager) - group_words(kind)
    return (
        _leaders(manager, clues)
        or [each for each in candidates if each.account[1] == manager]
        or [each for each in clues.namesakes.workloads if each.key.name == manager]
        or [each for each in candidates if particular & kind_words(kind) & telling_words(each.key.name)]
    )


def is_called(workload: Workload, manager: str) -> bool:
    """Whether the manager is exactly the workload's name, or its main container's name, image or command."""
    program = workload.template.program
    return words(manager) in map(words, (workload.key.name, program.container, program.image, program.command))


def _fitting_admins(manager: str, kind: Resource, clues: Clues) -> list[Workload]:
    """A cluster has many workloads with rights to everything, so a loose likeness is not enough for one of those."""
    if is_general_tool(manager):
        return []
    admins = clues.admins.workloads
    of_product = {each.account for each in admins if is_named_after_product(each.key.name, kind)}
    fitting = []
    for admin in admins:
        exact = is_called(admin, manager) or telling_words(admin.key.name) == telling_words(manager)
        if admin.account in of_product:
            fits = exact or resembles(manager, admin.key.name)
        else:
            # Without a status subresource, a tool that restores or applies an object owns its status too.
            fits = exact and kind.status_subresource
        if fits:
            fitting.append(admin)
    return fitting


def _leaders(manager: str, clues: Clues) -> list[Workload]:
    for group in (*clues.candidates, clues.admins):
        if leaders := [each for each in group.workloads if manager in clues.lease_managers.get(each.key, ())]:
            if group is clues.admins:
                return [] if is_general_tool(manager) else leaders
            # Copies with accounts of their own may take turns at one Lease, which must not move the name.
            accounts = {each.account for each in leaders}
            return leaders + [each for each in group.workloads if each.account not in accounts]
    return []
