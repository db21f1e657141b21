"""The shipped thresholds with their times cut to seconds. Rates, counts and sizes stay as users get them."""

from msgspec.structs import replace

from exporter.config.thresholds import Thresholds

# For a scrape and an evaluation every two seconds. The exporter itself names a suspect after 30.
_AGE, _WINDOW = 34, 16
# What an exporter may take to restart on a loaded machine.
_RESTART = 44

FAST = replace(
    Thresholds(),
    confirm_for=4,
    bridge=_RESTART,
    loop_window=_WINDOW,
    loop_for=_WINDOW + 8,
    unresponsive_after=_AGE,
    rollout_after=_AGE + 6,
    finalizer_after=2 * _AGE,  # Leaves a healthy drain time to outlast `unresponsive_after`.
    child_missing_after=_AGE,
    relapse_after=2,
    flap_for=_WINDOW,
    flap_hold=2 * _RESTART,
    overdue_after=_AGE,
    fight_hold=2 * _WINDOW,
    thrash_window=_WINDOW,
    thrash_for=_WINDOW + 8,
    flood_for=_WINDOW + 8,
    request_window=_WINDOW,
    request_for=_WINDOW + 8,
    refusal_after=_AGE,
    refusal_pause=_WINDOW + 4,
    refusal_hold=2 * _RESTART,
    refusal_window=_WINDOW,
    operator_down_for=_WINDOW,
    operator_down_hold=2 * _RESTART,
    restart_window=2 * _WINDOW,
    lease_stale_after=_WINDOW + 8,
    exporter_down_for=_RESTART,
    blind_for=_RESTART,
)
