"""Every timeout and interval of the API client, in one place."""

from msgspec import Struct


class Timings(Struct, frozen=True, kw_only=True):
    """The timeouts, retry delays and intervals for talking to the API server, all in seconds."""

    # The backoff after a failure doubles from the first of these to the second.
    first_retry: float = 0.8
    longest_retry: float = 30
    # A stream that was up for this long starts again from the first retry.
    stable_after: float = 10

    # The timeout for making a connection, and for the discovery of one API group.
    connect: float = 10
    # The timeout for a response's headers, and again for its body unless it is a watch.
    response: float = 30
    # A list request that is unanswered for this long loses its slot in `ListSlots`, and carries on without one.
    slot_patience: float = 1

    # The range from which each watch's `timeoutSeconds` is drawn.
    watch_timeout: tuple[int, int] = (60, 90)
    # A watch that is still open this long after its `timeoutSeconds` counts as a dead connection.
    watch_grace: float = 5
    # A watch that ends sooner with nothing delivered has failed.
    shortest_watch: float = 1
    # A new watch that is silent for this long has neither an error nor a backlog to send.
    settle: float = 0.5
    # The longest pause between reads of a busy watch, which lets events arrive in batches; 0 reads at once.
    gather: float = 0.2

    # How often the delay of a stream that is not silent is measured.
    delay_interval: float = 1
    # A stream that has not been known to be current for this long asks the server for its resourceVersion.
    checkpoint_after: float = 4
    # A stream that is later than this is behind, and counts as down. It must stay under the 30 s of a suspect.
    behind_after: float = 15
    # It is up again once it has kept within half of that for the first of these, or been silent for twice as long.
    # After a relapse or a relist it must keep up for the second, so that lasting overload does not flap.
    recovery: float = 5
    long_recovery: float = 90
    # How long a stream that is behind reads on before it may give up its backlog for a list.
    relist_after: float = 30

    # How often API discovery is polled while CRDs may not be watched.
    discovery_interval: float = 30
    # How long credentials from files are used before the files are read again.
    credentials_lifetime: float = 60
    # The timeout for an exec plugin that has no terminal, and for another process's OIDC refresh.
    plugin: float = 20
    # How long to wait for kubectl's lock on a kubeconfig.
    kubeconfig_lock: float = 2


DEFAULT_TIMINGS = Timings()
