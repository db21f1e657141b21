"""Fights in which managedFields do not name two sides, and their healthy twins."""

import itertools

from tests.lab import kinds
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.tiers import AUDIT
from tests.lab.waiting import wait_for


def _gateway_with_account(stage, manager="operator"):
    """The operator's handle on ServiceAccounts, among which `runner` is a child of the Gateway `edge`."""
    gateways = stage.define("Gateway")
    operator = stage.operator(gateways, manager)
    gateway = operator.ready(gateways.create("edge", spec={"port": 443}))
    operator.own(gateway, kinds.SERVICE_ACCOUNT, "runner")
    return operator.children(kinds.SERVICE_ACCOUNT)


def _set_tier(accounts, tier):
    accounts.patch("runner", metadata={"labels": {"tier": tier}})


@row(fires("OperatorFieldFight", "Gateway", "edge", between=("platform", "unknown"), needs_history=True))
def stripped_account(stage):
    """Each resync drops a ServiceAccount's pull secret, and the platform makes another. stacklok/toolhive#3622"""
    accounts, platform = _gateway_with_account(stage), stage.builtin(kinds.SERVICE_ACCOUNT, "platform")
    serials = itertools.count()

    def resync():
        accounts.patch("runner", imagePullSecrets=None)
        platform.patch("runner", imagePullSecrets=[{"name": f"pull-{next(serials)}"}])

    resync()
    stage.wait_for_exporter()
    stage.every(10, resync)


@row(
    fires("OperatorFieldFight", "Gateway", "edge", manager="manager", undone_manager="manager", cluster=AUDIT),
    operator="gateway-operator",
)
def same_name(stage):
    """Two operators, both `manager`, each put their own label back at every resync. fluxcd/kustomize-controller#778"""
    accounts = _gateway_with_account(stage, "manager")
    token = stage.plane.service_account_token("tagger", stage.namespace)
    stage.plane.grant(f"system:serviceaccount:{stage.namespace}:tagger", [""], ["serviceaccounts"], ["list", "patch"])
    rival = stage.plane.client("manager", token=token)
    wait_for(lambda: rival.serves(kinds.SERVICE_ACCOUNT.path()), what="the rights of the rival")
    stage.wait_for_exporter()
    turns = [(accounts, "gold"), (rival.resource(kinds.SERVICE_ACCOUNT, stage.namespace), "silver")]
    stage.in_turn(14, turns, lambda turn: _set_tier(*turn))


@row(operator="gateway-operator")
def own_mind(stage):
    """One operator moves a label of its child between two values, and switches another on and off."""
    accounts = _gateway_with_account(stage, "manager")
    stage.wait_for_exporter()

    def switch(labels):
        accounts.patch("runner", metadata={"labels": labels})
        # Not `in_turn`, which may shorten a pause after a stall: the switch would then pass for a reaction.
        stage.sleep(12)

    states = itertools.cycle([{"tier": "gold", "peak": "true"}, {"tier": "silver", "peak": None}])
    stage.every(0, lambda: switch(next(states)))
