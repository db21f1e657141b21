"""The one table of thresholds and waits. The Prometheus rules, the page and `report` all judge by it.

A new field here is at once a key of the config file's `thresholds` and, after `make generate`, a value of the chart.
A name that ends in `_for` is a wait: how long a condition must hold before it counts as a fault.
"""

from typing import Annotated

from msgspec import Meta, Struct

from exporter.config.validation import Seconds

Count = Annotated[int, Meta(ge=0)]
# Events a second, or a share of 1.
Rate = Annotated[float, Meta(ge=0)]


class Thresholds(Struct, frozen=True, forbid_unknown_fields=True):
    """The config file's section `thresholds`: how much is too much, and for how long."""

    # The wait of every alert on an age, a count or a size, so that one odd scrape fires nothing.
    confirm_for: Seconds = 120
    # How long a firing alert outlasts its series, to ride out a restart of the exporter.
    bridge: Seconds = 300

    # Changes of one field. Above a lock or a progress report every two seconds, below a loop that sleeps for one.
    loop_rate: Rate = 0.6
    loop_window: Seconds = 300
    loop_for: Seconds = 900
    # A loop that is spread over a kind: more objects than this, with more wasted writes than this between them.
    fleet_objects: Count = 10
    fleet_rate: Rate = 2.0

    unresponsive_after: Seconds = 600
    rollout_after: Seconds = 3600
    finalizer_after: Seconds = 3600
    child_missing_after: Seconds = 900

    # A kind has regressed when this many of its objects broke within an hour, unedited, and those that are broken are
    # this share of those that had converged, or ten times that many.
    regressed_objects: Count = 5
    regressed_share: Rate = 0.25
    # How long that alert can outlast what a restarted exporter has forgotten, while the objects stay broken.
    regressed_hold: Seconds = 86_400
    # An alert says so if its operator was rolled out at most this long before the fault began.
    rolled_out_within: Seconds = 3600

    # Relapses of one object within an hour, each of which lasted this long, and how many such objects make it a kind's.
    flap_relapses: Count = 5
    relapse_after: Seconds = 10
    flap_objects: Count = 5
    # Longer than an object stays a suspect after its last relapse, so that one burst fires nothing.
    flap_for: Seconds = 1800
    # How long that alert outlasts its series: a restarted exporter must see two relapses, twelve minutes apart.
    flap_hold: Seconds = 1800
    # How long timed work may be overdue. Longer than the 1,000 s to which a controller backs off.
    overdue_after: Seconds = 1800
    # A heartbeat has stopped once it has been still for this many of its periods.
    overdue_periods: Count = 10
    # One alert stands for a kind once this many of its objects are late, and they are most of those with timed work.
    overdue_objects: Count = 3

    # Reverts of one field within an hour.
    fight_reverts: Count = 3
    # How long a fight's alert outlasts its series: a restarted exporter must see three reverts, ten minutes apart.
    fight_hold: Seconds = 2700

    # Children that are made again under one name, and new children while none is deleted.
    recreation_rate: Rate = 0.003
    growth_rate: Rate = 0.016
    thrash_window: Seconds = 900
    # Longer than the window, so that one burst fires nothing.
    thrash_for: Seconds = 2700
    # Rolls that nobody asked for, and children that die younger than a profile allows: one in every window.
    replacement_rate: Rate = 0.001
    # More children than this, deleted at once and made again.
    mass_deletion_size: Count = 3
    # Objects that are added to a kind's pile, while fewer than this share are taken from it.
    flood_rate: Rate = 0.05
    flood_taken_share: Rate = 0.25
    flood_for: Seconds = 7200

    size_bytes: Count = 1024 * 1024

    # For requests that the API server refuses, and for no-op writes: those that it accepts and that change nothing.
    request_window: Seconds = 300
    request_for: Seconds = 900
    noop_rate: Rate = 0.5
    noop_share: Rate = 0.5
    # Three a minute: above an operator that sends an unchanged update or two at each minute's resync.
    noop_rate_per_object: Rate = 0.05
    # Above an informer that backs off.
    refusal_rate: Rate = 0.2
    # At any rate: how long one request must have been tried without success, before `request_for` starts.
    refusal_after: Seconds = 600
    # A pause in such tries that never counts as giving up. Above a ten-minute resync, and below `request_for`.
    refusal_pause: Seconds = 780
    # How long that alert waits for a restarted exporter to see four tries again, 1,000 s apart.
    refusal_hold: Seconds = 4200
    # Without the audit log, rare refusals must come in three such windows running. Above a back-off of 1,000 s.
    refusal_window: Seconds = 1200

    operator_down_for: Seconds = 600
    # How long OperatorDown outlasts a recovery. Longer than `bridge`: the alerts that it inhibits must end first.
    operator_down_hold: Seconds = 600
    restarts: Count = 3
    restart_window: Seconds = 1800
    lease_stale_after: Seconds = 300

    exporter_down_for: Seconds = 600
    # How long an exporter that has vanished from service discovery is missed.
    exporter_memory: Seconds = 86_400
    blind_for: Seconds = 900
