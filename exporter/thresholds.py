"""How much is too much. The alert rules are rendered from these; times are in seconds and rates are a second."""

from msgspec import Struct


class Thresholds(Struct, frozen=True):
    # How long a condition on an age or a size must hold, so that one odd scrape fires nothing.
    confirm_for: int = 120
    # How long a firing alert outlasts its series, to ride out a restart of the exporter.
    bridge: int = 300

    # Above a lock or a progress report every two seconds, below a loop that sleeps for one.
    loop_rate: float = 0.6
    loop_window: int = 300
    loop_for: int = 900
    fleet_objects: int = 10
    fleet_rate: float = 2.0

    unresponsive_after: int = 600
    rollout_after: int = 3600
    finalizer_after: int = 3600
    child_missing_after: int = 900

    fight_reverts: int = 3
    # Long enough for a restarted exporter to see three reverts that come ten minutes apart.
    fight_hold: int = 2700

    recreation_rate: float = 0.003
    growth_rate: float = 0.016
    thrash_window: int = 900
    # Longer than the window, so that one burst fires nothing.
    thrash_for: int = 2700

    size_bytes: int = 1024 * 1024

    # Requests that the API server accepts and that change nothing, or that it refuses.
    request_window: int = 300
    request_for: int = 900
    noop_rate: float = 0.5
    noop_share: float = 0.5
    # Three a minute: above an operator that sends an unchanged update or two at each minute's resync.
    noop_rate_per_object: float = 0.05
    # Above an informer that backs off.
    refusal_rate: float = 0.2

    operator_down_for: int = 600
    # Longer than `bridge`: the alerts that it holds back must end first, or a recovery would page.
    operator_down_hold: int = 600
    restarts: int = 3
    restart_window: int = 1800
    lease_stale_after: int = 300

    exporter_down_for: int = 600
    # How long an exporter that has vanished from service discovery is missed.
    exporter_memory: int = 86_400
    blind_for: int = 900
