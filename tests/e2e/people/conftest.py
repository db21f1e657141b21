import secrets
import time
from types import SimpleNamespace

import pytest

from tests.e2e.signals.scene import ready, stamp


@pytest.fixture(scope="package")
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
