import secrets
import time
from types import SimpleNamespace

import pytest

from tests.e2e.scene import Scene, ready, stamp
from tests.lab import ControlPlane


@pytest.fixture(scope="session")
def plane():
    """One control plane for all tests: keep to an API group of your own, and start another to stop or compact it."""
    with ControlPlane() as control_plane:
        yield control_plane


@pytest.fixture
def scene(plane):
    return Scene(plane.client(), f"scene-{secrets.token_hex(4)}")


@pytest.fixture
def widgets(scene):
    return scene.define("Widget", scale=True)


@pytest.fixture(scope="module")
def shop(plane):
    """A group whose Orders hold one object stuck for two hours, beside a healthy kind and an empty one."""
    group = f"shop-{secrets.token_hex(3)}.example.com"
    client = plane.client("shop-operator")
    orders, carts, _ = (client.define(name, group) for name in ("Order", "Cart", "Refund"))
    # Only etcd can be told that an object is old.
    metadata = {"creationTimestamp": stamp(time.time() - 86_400)}
    status = {"conditions": [ready("False", time.time() - 7200, message="planted-value")]}
    plane.etcd.load(
        orders.kind, [orders.manifest("stuck", metadata=metadata, spec={"card": "planted-value"}, status=status)]
    )
    carts.create("fine", spec={})
    carts.patch_status("fine", conditions=[ready()])
    return SimpleNamespace(group=group, orders=orders, carts=carts)
