"""The order of events that came on different streams, and so may have overtaken one another."""

# How far one stream may run ahead of another.
SKEW = 5.0


def stored_later(version: str, other: str) -> bool:
    """A hint, asked only of near-simultaneous events on two streams: versions are opaque, but etcd's count up."""
    return version.isdecimal() and other.isdecimal() and (len(version), version) > (len(other), other)
