"""The rows of the real operators, as cases. They need a cluster with controllers."""

from tests.lab.gate.case import Case
from tests.lab.real import dask, oper8, traefik


def _in_its_namespace(row, problem=None, **names):
    failure = {"problem": problem, **names} if problem else None
    return Case(row, 1 if problem else 0, failure, scope=("--namespaces", row.name))


OPERATORS = {
    "traefik": [
        _in_its_namespace(traefik.traefik_healthy),
        _in_its_namespace(traefik.traefik_no_parent),
        Case(traefik.traefik_foreign_class, 0, scope=("--include", "GatewayClass")),
        _in_its_namespace(traefik.traefik_frozen, "unanswered", object="orders"),
    ],
    "oper8": [
        _in_its_namespace(oper8.oper8_healthy),
        _in_its_namespace(oper8.oper8_revoked, "not_converged", object="shop"),
    ],
    "dask": [
        _in_its_namespace(dask.dask_healthy),
        _in_its_namespace(dask.dask_killed, "not_converged", object="etl"),
    ],
}
