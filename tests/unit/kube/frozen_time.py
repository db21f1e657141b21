"""freezegun, made safe for a process that has imported the official Kubernetes client."""

import freezegun


def freeze_time(moment=None):
    """Stops the wall clock and the monotonic one. The event loop keeps real time, so that its timeouts still work."""
    # freezegun reads every attribute of every module. That makes the client import its models, which fail on a fake
    # datetime. And pytest would time a test by the frozen clock.
    return freezegun.freeze_time(moment, ignore=["kubernetes", "_pytest.timing"], real_asyncio=True)
