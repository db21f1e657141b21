"""How long the I/O layer waits."""

from msgspec import Struct


class Timings(Struct, frozen=True, kw_only=True):
    """All in seconds."""

    first_retry: float = 0.8
    longest_retry: float = 30
    # A stream that was up for this long starts again from the first retry.
    stable_after: float = 10

    connect: float = 10
    # For a watch's headers, and for a whole page or any other answer.
    response: float = 30
    # A list that keeps others waiting for this long loses its slot, and carries on without one.
    slot_patience: float = 1

    watch_timeout: tuple[int, int] = (60, 90)
    watch_grace: float = 5
    # A watch that ends sooner with nothing delivered has failed.
    shortest_watch: float = 1
    # A new watch that is silent for this long has neither an error nor a backlog to send.
    settle: float = 0.5
    # How long a busy stream collects between reads; 0 reads at once.
    gather: float = 0.2

    discovery_interval: float = 30
    credentials_lifetime: float = 60
    plugin: float = 20


DEFAULT_TIMINGS = Timings()
