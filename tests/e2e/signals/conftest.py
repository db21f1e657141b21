import secrets

import pytest

from tests.e2e.signals.scene import Scene


@pytest.fixture
def scene(plane):
    return Scene(plane.client(), f"scene-{secrets.token_hex(4)}")


@pytest.fixture
def widgets(scene):
    return scene.define("Widget", scale=True)
